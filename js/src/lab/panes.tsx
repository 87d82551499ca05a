/** The two places that show a workspace: the sidebar, and a main-area tab. */
import type { JupyterFrontEnd } from "@jupyterlab/application";
import { UUID } from "@lumino/coreutils";
import type { Message as LuminoMessage } from "@lumino/messaging";
import { Widget } from "@lumino/widgets";
import { type ComponentChildren, render } from "preact";
import { Hosted } from "./Hosted";
import { icon } from "./icon";
import { Listing } from "./Listing";
import { Message } from "./Message";
import { PANEL, type Workspace } from "./workspace";

abstract class Pane extends Widget {
  protected workspace: Workspace | null = null;

  constructor(testId: string) {
    super();
    this.addClass("pw-lab");
    this.node.dataset.testid = testId;
    this.title.icon = icon;
  }

  follow(workspace: Workspace | null): void {
    this.workspace?.changed.disconnect(this.update, this);
    this.workspace?.setWatching(this, false);
    this.workspace = workspace;
    workspace?.changed.connect(this.update, this);
    this.watch(this.isVisible);
  }

  protected abstract content(): ComponentChildren;

  protected onUpdateRequest(): void {
    // Even drawing a widget's view can send the kernel messages.
    if (!this.isVisible) return;
    const error = this.workspace?.error;
    render(
      <>
        {error && (
          <div class="pw-lab-banner pw-lab-error" role="alert">
            {error}
          </div>
        )}
        {this.content()}
      </>,
      this.node,
    );
  }

  protected onAfterAttach(): void {
    this.watch(this.isVisible);
  }

  protected onAfterShow(): void {
    this.watch(true);
  }

  protected onBeforeHide(): void {
    this.watch(false);
  }

  private watch(visible: boolean): void {
    this.workspace?.setWatching(this, visible);
    this.update();
  }
}

class Tab extends Pane {
  constructor(workspace: Workspace, name: string) {
    super("pref-tab");
    this.id = `pref-widgets-${UUID.uuid4()}`;
    this.title.label = name;
    this.title.closable = true;
    this.follow(workspace);
    workspace.notebook.disposed.connect(this.close, this);
  }

  protected content(): ComponentChildren {
    const opened = this.workspace?.answer?.opened[this.id];
    if (!this.workspace || !opened) return <Message state="closed" />;
    return <Hosted workspace={this.workspace} slot={this.id} opened={opened} />;
  }

  protected onCloseRequest(message: LuminoMessage): void {
    this.workspace?.tabs.delete(this.id);
    if (this.workspace?.answer?.opened[this.id]) {
      void this.workspace.request({ action: "close", slot: this.id });
    }
    this.follow(null);
    render(null, this.node);
    super.onCloseRequest(message);
    this.dispose();
  }
}

export class Sidebar extends Pane {
  constructor(private readonly shell: JupyterFrontEnd.IShell) {
    super("pref-sidebar");
    this.id = "pref-widgets-sidebar";
    this.title.caption = "Predictive power and preferences";
    this.addClass("pw-lab-sidebar");
  }

  protected content(): ComponentChildren {
    const { workspace } = this;
    if (!workspace) return <Message state="no-notebook" />;
    const { phase, answer } = workspace;
    const opened = phase === "ready" && answer?.opened[PANEL];
    if (opened) {
      const move = () => void this.moveToTab(workspace, opened.name);
      return <Hosted workspace={workspace} slot={PANEL} opened={opened} onMoveToTab={move} />;
    }
    return (
      <>
        <div class="pw-lab-bar">
          <strong>{workspace.notebook.title.label}</strong>
          {workspace.busy && <span class="pw-lab-busy">kernel busy</span>}
        </div>
        {phase !== "ready" && <Message state={phase} />}
        {phase === "ready" && !answer?.variables.length && <Message state="empty" />}
        {phase === "ready" && <Listing workspace={workspace} />}
      </>
    );
  }

  private async moveToTab(workspace: Workspace, name: string): Promise<void> {
    const tab = new Tab(workspace, name);
    workspace.tabs.add(tab.id);
    const answer = await workspace.request({ action: "move", slot: PANEL, to: tab.id });
    if (!answer?.opened[tab.id]) return tab.close();
    this.shell.add(tab, "main");
    this.shell.activateById(tab.id);
  }
}
