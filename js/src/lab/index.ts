/** The JupyterLab extension. */
import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { INotebookTracker } from "@jupyterlab/notebook";
import { IRenderMimeRegistry } from "@jupyterlab/rendermime";
import css from "./lab.css";
import { setApplicationRegistry } from "./live";
import { addOutputRenderer } from "./output";
import { saveSnapshots } from "./saving";
import { sidebar } from "./sidebar";

const outputs: JupyterFrontEndPlugin<void> = {
  id: "pref-widgets:outputs",
  description: "Saves each widget's snapshot, and shows it wherever the kernel is gone.",
  autoStart: true,
  requires: [IRenderMimeRegistry],
  optional: [INotebookTracker],
  activate(_app, registry: IRenderMimeRegistry, notebooks: INotebookTracker | null) {
    // Voilà loads Lab extensions too, but has no notebook and draws widgets its own way.
    if (!notebooks) return;
    document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
    setApplicationRegistry(registry);
    addOutputRenderer(registry, notebooks);
    saveSnapshots(notebooks);
  },
};

export default [outputs, sidebar];
