import type { AnyModel } from "@anywidget/types";
import { render } from "preact";
import { Root, ViewsContext } from "./Root";
import { VIEWS } from "./views";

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
