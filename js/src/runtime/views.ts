import type { FunctionComponent } from "preact";
import { Explorer } from "../explorer/Explorer";
import explorerCss from "../explorer/explorer.css";

/** Each view, by the `_kind` of its Python widget, which is also its root's test id. */
export const VIEWS: Record<string, { View: FunctionComponent; css: string }> = {
  "pps-explorer": { View: Explorer, css: explorerCss },
};
