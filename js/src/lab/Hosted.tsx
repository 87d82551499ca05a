import { NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";
import { Widget } from "@lumino/widgets";
import { useEffect, useRef } from "preact/hooks";
import { Action } from "./Action";
import type { View } from "./kernel";
import { createLiveView } from "./live";
import { Message } from "./Message";
import type { Workspace } from "./workspace";

function LiveView({ notebook, modelId }: { notebook: NotebookPanel; modelId: string }) {
  const host = useRef<HTMLDivElement>(null);
  // Any view of the notebook gives the same widget, so a change of `notebook` draws nothing anew.
  useEffect(() => {
    let abandoned = false;
    const view = createLiveView(notebook.content.rendermime, modelId, () => abandoned);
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
  }, [modelId]);
  return <div class="pw-lab-view" ref={host} />;
}

async function insertCode(workspace: Workspace, key: string): Promise<void> {
  const code = (await workspace.request({ action: "code", key }))?.code;
  const notebook = workspace.notebook?.content;
  if (!code || !notebook) return;
  // After a double click, or a second click on a slow kernel, the cell is there already.
  if (notebook.activeCell?.model.sharedModel.getSource() !== code) {
    NotebookActions.insertBelow(notebook);
    if (notebook.activeCell?.model.type !== "code")
      NotebookActions.changeCellType(notebook, "code");
    notebook.activeCell?.model.sharedModel.setSource(code);
  }
  workspace.reveal();
}

interface Props {
  workspace: Workspace;
  viewKey: string;
  view: View;
  /** Given in the sidebar, which can hand its view to a tab and go back to the list. */
  onMoveToTab?: () => void;
}

/** An open widget, under the buttons that act on it. */
export function Hosted({ workspace, viewKey, view, onMoveToTab }: Props) {
  const { name, modelId, failure } = view;
  const { notebook } = workspace;
  return (
    <>
      <div class="pw-lab-bar">
        {onMoveToTab && (
          <Action label="Back to the list" onClick={() => workspace.close(viewKey)}>
            ←
          </Action>
        )}
        <div class="pw-lab-title" title={`${name} in ${workspace.context.localPath}`}>
          <strong>{name}</strong>
          <span>{workspace.name}</span>
        </div>
        {modelId && <Action onClick={() => insertCode(workspace, viewKey)}>Insert code</Action>}
        {onMoveToTab && <Action onClick={onMoveToTab}>Open in tab</Action>}
      </div>
      {modelId && workspace.busy && (
        <p class="pw-lab-note pw-lab-busy">
          The kernel is busy, so changes here may wait for the cell.
        </p>
      )}
      {modelId && notebook && <LiveView key={modelId} notebook={notebook} modelId={modelId} />}
      {!modelId && (
        <Message state={failure ? "failed" : "fitting"} advice={failure}>
          <Action onClick={() => workspace.close(viewKey)}>{failure ? "Close" : "Cancel"}</Action>
        </Message>
      )}
    </>
  );
}
