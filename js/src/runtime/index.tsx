import type { AnyModel } from "@anywidget/types";
import { render } from "preact";
import { Root } from "./Root";

export function mount(model: AnyModel, element: HTMLElement): () => void {
  element.style.width = "100%";
  element.style.margin = "0";
  render(<Root model={model} />, element);
  return () => render(null, element);
}
