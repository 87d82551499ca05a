import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { INotebookTracker, NotebookPanel } from "@jupyterlab/notebook";
import type { KernelMessage } from "@jupyterlab/services";
import { UUID } from "@lumino/coreutils";
import { Signal } from "@lumino/signaling";
import { Activity } from "./activity";
import { type Answer, ask, askWhileBusy, type Kind, PackageMissing, type Request } from "./kernel";

/** Long enough for the next cell of a "Run all" to start first. */
const SETTLE_MS = 120;
const FIT_POLL_MS = 500;

export type Phase =
  "no-kernel" | "starting" | "dead" | "not-python" | "missing" | "busy" | "loading" | "ready";

/** What one notebook's kernel holds. It talks to the kernel only while something shows it. */
export class Workspace {
  /** Every view of a notebook has the same workspace. */
  static of(
    { context }: NotebookPanel,
    notebooks: INotebookTracker,
    shell: JupyterFrontEnd.IShell,
  ): Workspace {
    const workspace = Workspace.all.get(context) ?? new Workspace(context, notebooks, shell);
    Workspace.all.set(context, workspace);
    return workspace;
  }

  private static all = new WeakMap<object, Workspace>();

  readonly changed = new Signal<this, void>(this);
  answer: Answer | null = null;
  error = "";
  /** The variable that is being opened. */
  opening: string | null = null;
  filter = "";

  private activity: Activity | null = null;
  private watchers = new Set<object>();
  private isPython: boolean | null = null;
  private missing = false;
  private outdated = true;
  private listing = false;
  /** Counts kernel starts, so that answers from an earlier one are dropped. */
  private life = 0;
  private timer = 0;

  private constructor(
    readonly context: NotebookPanel["context"],
    private readonly notebooks: INotebookTracker,
    private readonly shell: JupyterFrontEnd.IShell,
  ) {
    const session = context.sessionContext;
    session.kernelChanged.connect(this.reset, this);
    session.statusChanged.connect(this.onStatus, this);
    session.connectionStatusChanged.connect(this.onStatus, this);
    session.iopubMessage.connect(this.onBroadcast, this);
    context.pathChanged.connect(() => this.changed.emit());
    this.reset();
  }

  get phase(): Phase {
    const session = this.context.sessionContext;
    const status = session.kernelDisplayStatus;
    if (status === "dead" || status === "disconnected") return "dead";
    if (!this.kernel) return session.isReady || status === "unknown" ? "no-kernel" : "starting";
    if (this.isPython === false) return "not-python";
    if (this.missing) return "missing";
    if (this.answer) return "ready";
    if (this.busy) return "busy";
    return this.listing || this.error ? "loading" : "starting";
  }

  /** Whether a cell is running. */
  get busy(): boolean {
    return this.activity?.busy ?? false;
  }

  get name(): string {
    return this.context.localPath.split("/").at(-1) ?? "";
  }

  /** Of this notebook's views, the one in use. */
  get notebook(): NotebookPanel | undefined {
    const isOurs = (panel: NotebookPanel) => panel.context === this.context && !panel.isDisposed;
    const current = this.notebooks.currentWidget;
    return current && isOurs(current) ? current : this.notebooks.find(isOurs);
  }

  /** The key of the view in this window's sidebar. It outlasts a reload. */
  get inSidebar(): string | null {
    return sessionStorage.getItem(this.storageKey);
  }

  set inSidebar(key: string | null) {
    if (key === null) sessionStorage.removeItem(this.storageKey);
    else sessionStorage.setItem(this.storageKey, key);
    this.error = "";
    this.changed.emit();
  }

  setWatching(watcher: object, watching: boolean): void {
    watching ? this.watchers.add(watcher) : this.watchers.delete(watcher);
    this.listSoon(0);
  }

  /** Bring the notebook to the front. */
  reveal(): void {
    if (this.notebook) this.shell.activateById(this.notebook.id);
  }

  async open(kind: Kind, name: string): Promise<void> {
    if (this.opening !== null) return;
    this.opening = name;
    const key = UUID.uuid4();
    const answer = await this.request({ action: "open", key, kind, name });
    this.opening = null;
    if (answer?.views[key]) this.inSidebar = key;
    this.changed.emit();
  }

  close(key: string): void {
    // The kernel may be slow to answer, and the view is gone for the user already.
    delete this.answer?.views[key];
    if (this.inSidebar === key) this.inSidebar = null;
    void this.request({ action: "close", key });
  }

  async request(request: Request): Promise<Answer | null> {
    const { kernel, life } = this;
    if (!kernel) return null;
    if (request.action !== "list") this.error = "";
    this.changed.emit();
    try {
      const send = this.busy && this.answer?.listening ? askWhileBusy : ask;
      const answer = await send(kernel, request);
      if (life !== this.life) return null;
      this.error = answer.error ?? (this.answer ? this.error : "");
      this.missing = false;
      this.answer = answer;
      if (Object.values(answer.views).some((view) => !view.modelId && !view.failure)) {
        this.outdated = true;
        this.listSoon(FIT_POLL_MS);
      }
      return answer;
    } catch (error) {
      if (life !== this.life) return null;
      if (error instanceof PackageMissing) this.missing = true;
      else this.error = (error as Error).message;
      return null;
    } finally {
      this.changed.emit();
    }
  }

  private get kernel() {
    return this.context.sessionContext.session?.kernel ?? null;
  }

  private get storageKey(): string {
    return `pref-widgets:${this.kernel?.id}`;
  }

  private reset(): void {
    const life = ++this.life;
    Object.assign(this, { answer: null, error: "", missing: false, isPython: null, opening: null });
    this.outdated = true;
    this.listing = false;
    if (this.activity) Signal.disconnectReceiver(this.activity);
    this.activity = this.kernel && new Activity(this.kernel, (ran) => this.onActivity(ran));
    void this.kernel?.info.then((info) => {
      if (life !== this.life) return;
      this.isPython = info.language_info.name.toLowerCase() === "python";
      this.onActivity(false);
    });
    this.changed.emit();
  }

  private onStatus(_sender: unknown, status: string): void {
    if (status === "restarting" || status === "autorestarting" || status === "dead") this.reset();
    this.onActivity(false);
  }

  private onActivity(outdated: boolean): void {
    this.outdated ||= outdated;
    this.listSoon(SETTLE_MS);
    this.changed.emit();
  }

  /** Another window may close a view that this one shows. */
  private onBroadcast(_sender: unknown, message: KernelMessage.IMessage): void {
    if (message.header.msg_type !== "comm_close") return;
    const { comm_id } = (message as KernelMessage.ICommCloseMsg).content;
    const views = Object.values(this.answer?.views ?? {});
    if (views.some((view) => view.modelId === comm_id)) this.onActivity(true);
  }

  private listSoon(delay: number): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.list(), delay);
  }

  private async list(): Promise<void> {
    const status = this.context.sessionContext.kernelDisplayStatus;
    const reachable = this.busy ? this.answer?.listening : status === "idle";
    if (!this.watchers.size || !this.outdated || this.listing || !this.isPython || !reachable)
      return;
    const life = this.life;
    [this.outdated, this.listing] = [false, true];
    await this.request({ action: "list" });
    if (life !== this.life) return;
    this.listing = false;
    this.listSoon(SETTLE_MS);
  }
}
