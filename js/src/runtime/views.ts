import { Builder } from "../builder/Builder";
import builderCss from "../builder/builder.css";
import preferencesCss from "../controls/preferences.css";
import { Explorer } from "../explorer/Explorer";
import explorerCss from "../explorer/explorer.css";
import { Viewer } from "../viewer/Viewer";
import viewerCss from "../viewer/viewer.css";
import type { Views } from "./Root";

/** Each view, by the `_kind` of its Python widget, which is also its root's test id. */
export const VIEWS: Views = {
  "pps-explorer": { View: Explorer, css: explorerCss },
  "task-builder": { View: Builder, css: preferencesCss + builderCss },
  "ranking-viewer": { View: Viewer, css: preferencesCss + viewerCss },
};
