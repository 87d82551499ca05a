/** A widget's snapshot, as `widgets/core/widget.py` keeps it in the trait `_saved`. */
import type { AnyModel } from "@anywidget/types";

export const WIDGET_MIME = "application/vnd.jupyter.widget-view+json";
/** Its `detail` is a `Bundle`. The JupyterLab extension writes that into the notebook. */
export const SNAPSHOT_EVENT = "pref-widgets:snapshot";

/** The data of a notebook's output, by MIME type. */
export type Bundle = Readonly<Record<string, unknown>>;

export const modelIdOf = (bundle: Bundle | null) =>
  (bundle?.[WIDGET_MIME] as { model_id?: string } | undefined)?.model_id;

/** A notebook file holds long text as a list of lines. */
export const htmlOf = (bundle: Bundle | null) => [bundle?.["text/html"] ?? ""].flat().join("");

export function announceSnapshot(model: AnyModel): void {
  const detail = model.get("_saved");
  if (detail) document.dispatchEvent(new CustomEvent(SNAPSHOT_EVENT, { detail }));
}
