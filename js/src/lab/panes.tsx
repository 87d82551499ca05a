/** The two places that show a workspace: the sidebar, and a main-area tab. */
import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { Message as LuminoMessage } from "@lumino/messaging";
import { Widget } from "@lumino/widgets";
import { type ComponentChildren, render } from "preact";
import { Hosted } from "./Hosted";
import { icon } from "./icon";
import { KIND_TITLES, type View } from "./kernel";
import { Listing } from "./Listing";
import { Message } from "./Message";
import type { Workspace } from "./workspace";

abstract class Pane extends Widget {
  protected workspace: Workspace | null = null;

  constructor(testId: string) {
    super();
    this.addClass("pw-lab");
    this.node.dataset.testid = testId;
    this.node.tabIndex = -1;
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
    const hadFocus = this.node.contains(document.activeElement);
    render(
      <>
        {error && (
          <div class="pw-lab-error" role="alert">
            {error}
          </div>
        )}
        {this.content()}
      </>,
      this.node,
    );
    if (hadFocus && !this.node.contains(document.activeElement)) this.focusTarget().focus();
  }

  /** Where the keyboard goes on from, once the control that had the focus has gone. */
  protected focusTarget(): HTMLElement {
    return this.node;
  }

  protected onActivateRequest(): void {
    if (!this.node.contains(document.activeElement)) this.node.focus();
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
  constructor(
    workspace: Workspace,
    private readonly key: string,
    private readonly view: View,
  ) {
    super("pref-tab");
    this.id = Tab.idOf(key);
    this.title.closable = true;
    this.follow(workspace);
    this.retitle(workspace);
    workspace.changed.connect(this.retitle, this);
    workspace.context.disposed.connect(this.dispose, this);
  }

  static idOf(key: string): string {
    return `pref-widgets-${key}`;
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.follow(null);
    render(null, this.node);
    super.dispose();
  }

  protected content(): ComponentChildren {
    const { workspace, key } = this;
    const view = workspace?.answer?.views[key];
    if (!workspace || !view) return <Message state="closed" />;
    return <Hosted workspace={workspace} viewKey={key} view={view} />;
  }

  protected onCloseRequest(message: LuminoMessage): void {
    if (this.workspace?.answer?.views[this.key]) this.workspace.close(this.key);
    super.onCloseRequest(message);
    this.dispose();
  }

  private retitle({ name, context }: Workspace): void {
    const { view } = this;
    this.title.label = `${view.name} · ${name}`;
    this.title.caption = `The ${KIND_TITLES[view.kind]} of ${view.name} in ${context.localPath}`;
  }
}

export class Sidebar extends Pane {
  private lastShown = "";

  constructor(private readonly shell: JupyterFrontEnd.IShell) {
    super("pref-sidebar");
    this.id = "pref-widgets-sidebar";
    this.title.caption = "Predictive power and preferences";
    this.addClass("pw-lab-sidebar");
  }

  protected content(): ComponentChildren {
    const { workspace } = this;
    if (!workspace) return <Message state="no-notebook" />;
    const { phase, answer, inSidebar: key } = workspace;
    const view = phase === "ready" && key && answer?.views[key];
    if (view) {
      this.lastShown = view.name;
      const move = () => this.showInTab(workspace, key);
      return <Hosted workspace={workspace} viewKey={key} view={view} onMoveToTab={move} />;
    }
    return (
      <>
        <div class="pw-lab-bar">
          <div class="pw-lab-title">
            <strong>{workspace.name}</strong>
          </div>
          {workspace.busy && <span class="pw-lab-busy">kernel busy</span>}
        </div>
        {phase !== "ready" && <Message state={phase} />}
        {phase === "ready" && !answer?.variables.length && <Message state="empty" />}
        {phase === "ready" && (
          <Listing workspace={workspace} onShow={(shown) => this.showInTab(workspace, shown)} />
        )}
      </>
    );
  }

  protected focusTarget(): HTMLElement {
    const row = `li[data-name="${CSS.escape(this.lastShown)}"] button`;
    return this.node.querySelector<HTMLElement>(row) ?? this.node;
  }

  private showInTab(workspace: Workspace, key: string): void {
    const view = workspace.answer?.views[key];
    if (!view) return;
    const id = Tab.idOf(key);
    if (![...this.shell.widgets("main")].some((widget) => widget.id === id)) {
      this.shell.add(new Tab(workspace, key, view), "main");
    }
    workspace.inSidebar = null;
    this.shell.activateById(id);
  }
}
