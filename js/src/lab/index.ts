/** The JupyterLab extension. */
import { ILayoutRestorer, type JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette } from "@jupyterlab/apputils";
import { INotebookTracker } from "@jupyterlab/notebook";
import { IRenderMimeRegistry } from "@jupyterlab/rendermime";
import { icon } from "./icon";
import css from "./lab.css";
import { setApplicationRegistry } from "./live";
import { addOutputRenderer } from "./output";
import { Sidebar } from "./panes";
import { Workspace } from "./workspace";

const OPEN_SIDEBAR = "pref-widgets:open-sidebar";

const outputs: JupyterFrontEndPlugin<void> = {
  id: "pref-widgets:outputs",
  description: "Shows a widget's still view wherever its kernel is gone.",
  autoStart: true,
  requires: [IRenderMimeRegistry],
  activate(_app, registry: IRenderMimeRegistry) {
    document.head.append(Object.assign(document.createElement("style"), { textContent: css }));
    setApplicationRegistry(registry);
    addOutputRenderer(registry);
  },
};

const sidebar: JupyterFrontEndPlugin<void> = {
  id: "pref-widgets:sidebar",
  description: "Lists a notebook's DataFrames, tasks and models, and opens widgets on them.",
  autoStart: true,
  requires: [INotebookTracker],
  optional: [ICommandPalette, ILayoutRestorer],
  activate(
    { shell, commands },
    notebooks: INotebookTracker,
    palette: ICommandPalette | null,
    restorer: ILayoutRestorer | null,
  ) {
    const panel = new Sidebar(shell);
    const follow = () => {
      const notebook = notebooks.currentWidget;
      panel.follow(notebook && !notebook.isDisposed ? Workspace.of(notebook, shell) : null);
    };
    notebooks.currentChanged.connect(follow);
    follow();
    shell.add(panel, "left", { rank: 450 });
    restorer?.add(panel, panel.id);
    commands.addCommand(OPEN_SIDEBAR, {
      label: "Open the Predictive Power and Preferences Sidebar",
      icon,
      describedBy: { args: { type: "object", properties: {} } },
      execute: () => shell.activateById(panel.id),
    });
    palette?.addItem({ command: OPEN_SIDEBAR, category: "pref_widgets" });
  },
};

export default [outputs, sidebar];
