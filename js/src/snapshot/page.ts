import { drawCharts } from "./charts";

/** All that the script of a report, or of a notebook that was run for export, has to do. */
export function drawPage(): void {
  drawCharts(document);
  // The table of a chart that is too tall for a page is printed in its place.
  for (const table of document.querySelectorAll<HTMLDetailsElement>(".pw-still-tall details")) {
    addEventListener("beforeprint", () => table.toggleAttribute("open", true));
  }
}
