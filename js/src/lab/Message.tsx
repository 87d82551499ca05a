import type { ComponentChildren } from "preact";
import type { Phase } from "./workspace";

type State = Exclude<Phase, "ready"> | "no-notebook" | "empty" | "closed" | "fitting" | "failed";

const MESSAGES: Record<State, [title: string, advice: string]> = {
  "no-notebook": ["No notebook", "Open a notebook to explore its DataFrames here."],
  "no-kernel": [
    "No kernel",
    "It was shut down, has died or was never chosen. Start one from the Kernel menu.",
  ],
  starting: ["The kernel is starting", "Its DataFrames will be listed here."],
  loading: ["Looking for DataFrames", "This reads only names, types and shapes."],
  busy: ["The kernel is busy", "Its DataFrames will be listed when the running cell ends."],
  dead: ["The kernel is not running", "Restart it, or reconnect, from the Kernel menu."],
  "not-python": ["This kernel is not Python", "Switch the notebook to a Python kernel."],
  missing: [
    "pref_widgets is not installed in this kernel",
    "The kernel uses another environment than JupyterLab. Install the package there too, " +
      "with %pip install and the path of its folder or wheel.",
  ],
  empty: ["No DataFrames yet", "Run a cell that makes a pandas or Polars DataFrame."],
  closed: [
    "This view has ended",
    "It was closed, or its kernel was restarted. Open it again from the sidebar.",
  ],
  fitting: ["Fitting a model", "The notebook stays free meanwhile."],
  failed: ["This task cannot be ranked", ""],
};

interface Props {
  state: State;
  advice?: string;
  children?: ComponentChildren;
}

export function Message({ state, advice, children }: Props) {
  const [title, usualAdvice] = MESSAGES[state];
  return (
    <div class="pw-lab-message" role="status" data-state={state}>
      <strong>{title}</strong>
      <p>{advice || usualAdvice}</p>
      {children}
    </div>
  );
}
