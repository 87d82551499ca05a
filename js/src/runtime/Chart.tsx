import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Error as ERROR_LEVEL, logger, parse, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import { DEFAULT_OPTIONS, Handler } from "vega-tooltip";
import { useWidth } from "./size";
import { chartConfig, type Palette, recolour, type Theme, ThemeContext } from "./theme";

export type Spec = TopLevelSpec;

interface Props<Datum> {
  /** A chart of `pref_widgets/charts`. A new object redraws from scratch. */
  spec: Spec;
  /** Rows for the spec's named data sets. Keep an array's identity to skip its update. */
  data?: Record<string, object[]>;
  /** Values for the spec's parameters. */
  params?: Record<string, unknown>;
  /** The plot area's size. With no width, the whole chart fits its container. */
  width?: number;
  height?: number;
  /** Canvas is for thousands of marks. SVG keeps text selectable and readable by a screen reader. */
  renderer?: "svg" | "canvas";
  onPick?: (datum: Datum) => void;
  onView?: (view: View) => void;
}

interface Drawing {
  view: View;
  fed: Record<string, object[]>;
}

function createView(spec: Spec, theme: Theme, fit: boolean, sized: boolean): View {
  const sizing = {
    ...(sized ? { height: 1 } : {}),
    width: 1,
    autosize: { type: fit ? "fit-x" : "pad", contains: fit ? "padding" : "content", resize: true },
  };
  const themed = { ...recolour(spec, theme), ...sizing } as Spec;
  const options = { config: chartConfig(theme), logger: logger(ERROR_LEVEL) };
  const tooltip = new Handler({ theme: theme.dark ? "dark" : "light" });
  return new View(parse(compile(themed, options).spec), { hover: true }).tooltip(tooltip.call);
}

/** Draws a chart off the page, at its own size and on white, for `take` to make a file of it. */
export async function onPaper<T>(spec: Spec, palette: Palette, take: (view: View) => Promise<T>) {
  const config = { ...chartConfig({ dark: false, palette }), background: "white", padding: 12 };
  const compiled = compile(spec, { config, logger: logger(ERROR_LEVEL) }).spec;
  const view = new View(parse(compiled), { renderer: "none" });
  return take(view).finally(() => view.finalize());
}

/** Draws a single or layered chart in the widget's theme, and updates it in place. */
export function Chart<Datum>(props: Props<Datum>) {
  const { spec, data = {}, params = {}, height, renderer = "svg" } = props;
  const theme = useContext(ThemeContext);
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLDivElement>(null);
  const drawing = useRef<Drawing>(null);
  const latest = useRef(props);
  latest.current = props;
  const [failure, setFailure] = useState("");
  const [, retry] = useState({});
  const available = useWidth(frame);
  const width = props.width ?? available;
  const [fit, sized] = [props.width === undefined, height !== undefined];

  useLayoutEffect(() => {
    try {
      const view = createView(spec, theme, fit, sized).renderer(renderer);
      view.initialize(canvas.current as HTMLElement);
      view.addEventListener("click", (_, item) => {
        if (item?.datum && item.mark.role === "mark") latest.current.onPick?.(item.datum);
      });
      drawing.current = { view, fed: {} };
      latest.current.onView?.(view);
      setFailure("");
      return () => {
        drawing.current = null;
        // The tooltip belongs to the page, and would outlive the mark under the pointer.
        document.getElementById(DEFAULT_OPTIONS.id)?.classList.remove("visible");
        view.finalize();
      };
    } catch (error) {
      setFailure(`This chart could not be drawn: ${error}`);
    }
  }, [spec, theme, fit, sized, renderer]);

  useLayoutEffect(() => {
    if (!drawing.current || !width) return;
    // New rows replace every mark, and a click is lost if its mark goes while the button is down.
    if (props.onPick && frame.current?.matches(":active")) {
      const request = requestAnimationFrame(() => retry({}));
      return () => cancelAnimationFrame(request);
    }
    const { view, fed } = drawing.current;
    for (const [name, rows] of Object.entries(data)) {
      // Vega writes on the rows that it is given.
      if (fed[name] !== rows) view.data(name, structuredClone(rows));
      fed[name] = rows;
    }
    for (const [name, value] of Object.entries(params)) view.signal(name, value);
    view.width(width);
    if (height !== undefined) view.height(height);
    view.runAsync();
  });

  return (
    <div class="pw-chart" ref={frame} data-pickable={props.onPick ? "" : undefined}>
      <div ref={canvas} />
      {failure && <p role="alert">{failure}</p>}
    </div>
  );
}
