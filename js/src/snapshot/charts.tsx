/** Draws the charts that `widgets/snapshot/markup.py` writes into a snapshot's HTML. */
import { render } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { Chart, onPaper, type Spec } from "../runtime/Chart";
import { useWidth } from "../runtime/size";
import { type Palette, ThemeContext, useDark } from "../runtime/theme";
import { fitted, type Saved, widest } from "./fitting";

function SavedChart({ spec, palette }: { spec: Saved; palette: Palette }) {
  const frame = useRef<HTMLDivElement>(null);
  const dark = useDark(frame);
  const theme = useMemo(() => ({ dark, palette }), [dark, palette]);
  const room = useWidth(frame);
  return (
    <div ref={frame} style={{ maxWidth: `${widest(spec)}px` }}>
      <ThemeContext.Provider value={theme}>
        <Chart spec={spec} {...fitted(spec, room)} />
      </ThemeContext.Provider>
    </div>
  );
}

/** Replaces each chart's picture with the chart, and folds its table. Returns the undoing. */
export function drawCharts(within: ParentNode): () => void {
  const places = [...within.querySelectorAll<HTMLElement>(".pw-still [data-chart]")];
  for (const place of places) {
    const palette = JSON.parse(place.closest<HTMLElement>(".pw-still")?.dataset.palette ?? "");
    place.replaceChildren();
    render(<SavedChart spec={JSON.parse(place.dataset.chart ?? "")} palette={palette} />, place);
    place.parentElement?.querySelector("details")?.removeAttribute("open");
  }
  return () => {
    for (const place of places) render(null, place);
  };
}

/** A PNG of a chart, as a URL, for wherever no script runs. */
export function picture(spec: Spec, palette: Palette): Promise<string> {
  return onPaper(spec, palette, (view) => view.toImageURL("png"));
}
