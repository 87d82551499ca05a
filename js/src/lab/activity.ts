import { type Kernel, KernelAPI, type KernelMessage } from "@jupyterlab/services";
import { isOurs } from "./kernel";

/** Whether a kernel is running a cell, which its status alone does not tell.
 *
 * The status is busy during the sidebar's own requests too, and unknown after a page reload.
 * Before JupyterLab 4.7 it turns idle as soon as any request is answered beside the cell. */
export class Activity {
  private ownRequests = new Set<string>();
  /** Executions that are under way and not silent. */
  private cells = new Set<string>();
  private execution: string | null = null;
  private busyBeforeConnecting = false;

  constructor(
    private readonly kernel: Kernel.IKernelConnection,
    private readonly onChange: (variablesMayHaveChanged: boolean) => void,
  ) {
    kernel.anyMessage.connect(this.onMessage, this);
    kernel.iopubMessage.connect(this.onBroadcast, this);
    kernel.connectionStatusChanged.connect(this.onConnection, this);
    void this.askServer();
  }

  get busy(): boolean {
    const busyOtherwise = this.kernel.status === "busy" && !this.ownRequests.size;
    return this.execution !== null || this.busyBeforeConnecting || busyOtherwise;
  }

  /** A busy kernel does not answer a new page until its cell ends, but the server knows. */
  private async askServer(): Promise<void> {
    const { id, serverSettings, info } = this.kernel;
    const answered = info.then(() => undefined);
    const asked = KernelAPI.getKernelModel(id, serverSettings).catch(() => undefined);
    if ((await Promise.race([answered, asked]))?.execution_state !== "busy") return;
    this.busyBeforeConnecting = true;
    this.onChange(false);
    await answered;
    this.busyBeforeConnecting = false;
    this.onChange(false);
  }

  /** The end of a cell may have been missed meanwhile. */
  private onConnection(): void {
    if (this.execution === null) return;
    this.execution = null;
    this.onChange(true);
  }

  private onMessage(_sender: unknown, { msg }: Kernel.IAnyMessageArgs): void {
    if (isOurs(msg) && msg.header.msg_type === "execute_request") {
      this.ownRequests.add(msg.header.msg_id);
    }
  }

  private onBroadcast(_sender: unknown, message: KernelMessage.IMessage): void {
    const parent = message.parent_header as KernelMessage.IHeader;
    const state = (message.content as { execution_state?: string }).execution_state;
    if (message.header.msg_type === "execute_input") {
      this.cells.add(parent.msg_id);
      if (!parent.subshell_id) this.execution = parent.msg_id;
    }
    if (state !== "idle") return;
    this.ownRequests.delete(parent.msg_id);
    if (this.execution === parent.msg_id) this.execution = null;
    if (this.execution !== null && this.kernel.status === "idle") this.showBusyAgain();
    this.onChange(this.cells.delete(parent.msg_id));
  }

  /** Only needed before JupyterLab 4.7, which has no public way to do it. */
  private showBusyAgain(): void {
    (this.kernel as { _updateStatus?: (status: Kernel.Status) => void })._updateStatus?.("busy");
  }
}
