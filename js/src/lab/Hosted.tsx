import { NotebookActions } from "@jupyterlab/notebook";
import { Widget } from "@lumino/widgets";
import { useEffect, useRef } from "preact/hooks";
import type { Opened } from "./kernel";
import { createLiveView } from "./live";
import type { Workspace } from "./workspace";

function LiveView({ workspace, modelId }: { workspace: Workspace; modelId: string }) {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    let abandoned = false;
    const view = createLiveView(workspace.notebook.content.rendermime, modelId, () => abandoned);
    void view.then((live) => live && host.current && Widget.attach(live, host.current));
    return () => {
      abandoned = true;
      void view.then((live) => {
        // Lumino refuses to detach a widget whose node has left the page.
        live?.clearFlag(Widget.Flag.IsAttached);
        live?.node.remove();
        live?.dispose();
      });
    };
  }, [workspace, modelId]);
  return <div class="pw-lab-view" ref={host} />;
}

async function insertCode(workspace: Workspace, slot: string): Promise<void> {
  const code = (await workspace.request({ action: "code", slot }))?.code;
  if (!code) return;
  const notebook = workspace.notebook.content;
  NotebookActions.insertBelow(notebook);
  if (notebook.activeCell?.model.type !== "code") NotebookActions.changeCellType(notebook, "code");
  notebook.activeCell?.model.sharedModel.setSource(code);
  workspace.reveal();
}

interface Props {
  workspace: Workspace;
  slot: string;
  opened: Opened;
  /** Given in the panel, which can hand its view to a tab and go back to the list. */
  onMoveToTab?: () => void;
}

/** An open widget, under the buttons that act on it. */
export function Hosted({ workspace, slot, opened, onMoveToTab }: Props) {
  const { name, view, modelId, stale, gone } = opened;
  return (
    <>
      <div class="pw-lab-bar">
        {onMoveToTab && (
          <button
            type="button"
            class="pw-lab-action"
            aria-label="Back to the list"
            title="Back to the list"
            onClick={() => workspace.request({ action: "close", slot })}
          >
            ←
          </button>
        )}
        <strong title={name}>{name}</strong>
        <button type="button" class="pw-lab-action" onClick={() => insertCode(workspace, slot)}>
          Insert code
        </button>
        {onMoveToTab && (
          <button type="button" class="pw-lab-action" onClick={onMoveToTab}>
            Open in tab
          </button>
        )}
      </div>
      {stale && (
        <div class="pw-lab-banner" role="status" data-testid="stale">
          <span>{`This view is stale: ${name} has ${gone ? "been removed" : "changed"}.`}</span>
          {!gone && (
            <button
              type="button"
              class="pw-lab-action"
              onClick={() => workspace.request({ action: "open", slot, view, name })}
            >
              Refresh
            </button>
          )}
        </div>
      )}
      {workspace.busy && (
        <p class="pw-lab-note pw-lab-busy">
          The kernel is busy, so changes here wait for the cell.
        </p>
      )}
      <LiveView key={modelId} workspace={workspace} modelId={modelId} />
    </>
  );
}
