import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { NotebookPanel } from "@jupyterlab/notebook";
import type { KernelMessage } from "@jupyterlab/services";
import { Signal } from "@lumino/signaling";
import { type Answer, ask, askWhileBusy, isOurs, PackageMissing, type Request } from "./kernel";

export const PANEL = "panel";
/** Long enough for the next cell of a "Run all" to start first. */
const SETTLE_MS = 120;

export type Phase =
  "no-kernel" | "starting" | "dead" | "not-python" | "missing" | "busy" | "loading" | "ready";

/** What one notebook's kernel holds. It talks to the kernel only while something shows it. */
export class Workspace {
  static of(notebook: NotebookPanel, shell: JupyterFrontEnd.IShell): Workspace {
    const workspace = Workspace.all.get(notebook) ?? new Workspace(notebook, shell);
    Workspace.all.set(notebook, workspace);
    return workspace;
  }

  private static all = new WeakMap<NotebookPanel, Workspace>();

  readonly changed = new Signal<this, void>(this);
  /** The slots of this page's main-area tabs. */
  readonly tabs = new Set<string>();
  answer: Answer | null = null;
  error = "";
  /** The variable that is being opened. */
  opening: string | null = null;

  private watchers = new Set<object>();
  private ownRequests = new Set<string>();
  /** Executions that are under way and not silent. */
  private cells = new Set<string>();
  private isPython: boolean | null = null;
  private missing = false;
  private outdated = true;
  private listing = false;
  /** Counts kernel starts, so that answers from an earlier one are dropped. */
  private life = 0;
  private timer = 0;

  private constructor(
    readonly notebook: NotebookPanel,
    private readonly shell: JupyterFrontEnd.IShell,
  ) {
    const session = notebook.sessionContext;
    session.kernelChanged.connect(this.reset, this);
    session.statusChanged.connect(this.onStatus, this);
    session.connectionStatusChanged.connect(this.onStatus, this);
    session.iopubMessage.connect(this.onBroadcast, this);
    this.reset();
  }

  get phase(): Phase {
    const session = this.notebook.sessionContext;
    const status = session.kernelDisplayStatus;
    if (status === "dead" || status === "disconnected") return "dead";
    if (!this.kernel) return session.isReady || status === "unknown" ? "no-kernel" : "starting";
    if (this.isPython === false) return "not-python";
    if (this.missing) return "missing";
    if (this.answer) return "ready";
    if (status === "busy" && !this.ownRequests.size) return "busy";
    return this.listing || this.error ? "loading" : "starting";
  }

  /** Whether a cell is running. */
  get busy(): boolean {
    return this.kernel?.status === "busy" && !this.ownRequests.size;
  }

  setWatching(watcher: object, watching: boolean): void {
    watching ? this.watchers.add(watcher) : this.watchers.delete(watcher);
    this.listSoon(0);
  }

  /** Bring the notebook to the front. */
  reveal(): void {
    this.shell.activateById(this.notebook.id);
  }

  async request(request: Request): Promise<Answer | null> {
    const { kernel, life } = this;
    if (!kernel) return null;
    if (request.action !== "list") this.error = "";
    if (request.action === "open") this.opening = request.name;
    this.changed.emit();
    try {
      const send = this.busy && this.answer?.listening ? askWhileBusy : ask;
      const answer = await send(kernel, request);
      if (life !== this.life) return null;
      this.error = answer.error ?? (this.answer ? this.error : "");
      this.missing = false;
      this.answer = answer;
      return answer;
    } catch (error) {
      if (life !== this.life) return null;
      if (error instanceof PackageMissing) this.missing = true;
      else this.error = (error as Error).message;
      return null;
    } finally {
      if (request.action === "open") this.opening = null;
      this.changed.emit();
    }
  }

  private get kernel() {
    return this.notebook.sessionContext.session?.kernel ?? null;
  }

  private reset(): void {
    const life = ++this.life;
    Object.assign(this, { answer: null, error: "", missing: false, isPython: null });
    this.outdated = true;
    this.listing = false;
    this.ownRequests.clear();
    this.kernel?.anyMessage.connect(this.onMessage, this);
    void this.kernel?.info.then((info) => {
      if (life !== this.life) return;
      this.isPython = info.language_info.name.toLowerCase() === "python";
      this.onStatus();
    });
    this.changed.emit();
  }

  private onStatus(_sender?: unknown, status?: string): void {
    if (status === "restarting" || status === "autorestarting" || status === "dead") this.reset();
    this.listSoon(SETTLE_MS);
    this.changed.emit();
  }

  private onMessage(_sender: unknown, { msg }: { msg: KernelMessage.IMessage }): void {
    if (isOurs(msg) && msg.header.msg_type === "execute_request") {
      this.ownRequests.add(msg.header.msg_id);
    }
  }

  /** Any execution but ours, from this page or another, may have changed the variables. */
  private onBroadcast(_sender: unknown, message: KernelMessage.IMessage): void {
    const parent = message.parent_header as KernelMessage.IHeader;
    if (message.header.msg_type === "execute_input") this.cells.add(parent.msg_id);
    if ((message.content as { execution_state?: string }).execution_state !== "idle") return;
    this.ownRequests.delete(parent.msg_id);
    if (!this.cells.delete(parent.msg_id)) return;
    this.outdated = true;
    this.listSoon(SETTLE_MS);
  }

  private listSoon(delay: number): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.list(), delay);
  }

  private async list(): Promise<void> {
    const status = this.notebook.sessionContext.kernelDisplayStatus;
    const reachable = status === "idle" || (status === "busy" && this.answer?.listening);
    if (!this.watchers.size || !this.outdated || this.listing || !this.isPython || !reachable)
      return;
    const life = this.life;
    [this.outdated, this.listing] = [false, true];
    await this.request({ action: "list", slots: [...this.tabs] });
    if (life !== this.life) return;
    this.listing = false;
    this.listSoon(0);
  }
}
