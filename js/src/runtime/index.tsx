import type { AnyModel } from "@anywidget/types";
import { render } from "preact";
import { drawPage } from "../snapshot/page";
import { Root, ViewsContext } from "./Root";
import { VIEWS } from "./views";

// `page_script` in widgets/runtime.py declares it, so that the wheel needs no second copy of Vega.
declare const PREF_WIDGETS_PAGE: true | undefined;
if (typeof PREF_WIDGETS_PAGE !== "undefined") drawPage();

export function mount(model: AnyModel, element: HTMLElement): () => void {
  element.style.width = "100%";
  element.style.margin = "0";
  render(
    <ViewsContext.Provider value={VIEWS}>
      <Root model={model} />
    </ViewsContext.Provider>,
    element,
  );
  return () => render(null, element);
}
