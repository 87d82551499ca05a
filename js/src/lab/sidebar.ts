/** The plugin that adds the sidebar, and the command that opens it. */
import { ILayoutRestorer, type JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette } from "@jupyterlab/apputils";
import { INotebookTracker } from "@jupyterlab/notebook";
import { icon } from "./icon";
import { Sidebar } from "./panes";
import { Workspace } from "./workspace";

const OPEN_SIDEBAR = "pref-widgets:open-sidebar";

export const sidebar: JupyterFrontEndPlugin<void> = {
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
      panel.follow(
        notebook && !notebook.isDisposed ? Workspace.of(notebook, notebooks, shell) : null,
      );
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
