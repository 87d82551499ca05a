/** Keeps each widget's output equal to its latest snapshot, so that a save holds what is on screen.
 * It goes by the widget's id, which unlike a display id outlasts a reload of the page. */
import type { ICodeCellModel } from "@jupyterlab/cells";
import type { INotebookModel, INotebookTracker } from "@jupyterlab/notebook";
import type { IOutputModel } from "@jupyterlab/rendermime";
import { JSONExt, type ReadonlyPartialJSONObject } from "@lumino/coreutils";
import { type Bundle, htmlOf, modelIdOf, SNAPSHOT_EVENT } from "../snapshot/bundle";
import { drawPictures, type Pictures, picturesIn, withPictures } from "./pictures";

/** Pictures are drawn once the user has paused. */
const PAUSE_MS = 500;

function* outputsOf(notebook: INotebookModel, modelId: string): Generator<IOutputModel> {
  for (const cell of notebook.cells) {
    const outputs = cell.type === "code" ? (cell as ICodeCellModel).outputs : null;
    for (let at = 0; outputs && at < outputs.length; at++) {
      if (modelIdOf(outputs.get(at).data) === modelId) yield outputs.get(at);
    }
  }
}

function write(output: IOutputModel, bundle: Bundle, pictures: Pictures): void {
  const html = withPictures(htmlOf(bundle), pictures);
  const data = { ...bundle, "text/html": html } as ReadonlyPartialJSONObject;
  if (!JSONExt.deepEqual(data, output.data)) output.setData({ data });
}

async function addPictures(notebook: INotebookModel, output: IOutputModel): Promise<void> {
  const pictures = await drawPictures(htmlOf(output.data));
  if (notebook.isDisposed) return;
  // The user has changed nothing, and should not be asked to save again.
  const { dirty } = notebook;
  write(output, output.data, pictures);
  notebook.dirty = dirty;
}

export function saveSnapshots(notebooks: INotebookTracker): void {
  const timers = new Map<string, number>();
  const forEachOutput = (id: string, visit: (model: INotebookModel, one: IOutputModel) => void) =>
    notebooks.forEach(({ model }) => {
      if (model) for (const output of outputsOf(model, id)) visit(model, output);
    });

  document.addEventListener(SNAPSHOT_EVENT, (event) => {
    const bundle = (event as CustomEvent<Bundle>).detail;
    const id = modelIdOf(bundle);
    if (!id) return;
    forEachOutput(id, (_, output) => write(output, bundle, picturesIn(htmlOf(output.data))));
    clearTimeout(timers.get(id));
    const afterPause = () => {
      timers.delete(id);
      forEachOutput(id, addPictures);
    };
    timers.set(id, window.setTimeout(afterPause, PAUSE_MS));
  });
}
