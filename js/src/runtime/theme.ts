import { createContext, type RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Config } from "vega-lite";

/** `charts/palette.py`: each named colour, as [light, dark]. */
export type Palette = Record<string, [string, string]>;

export interface Theme {
  dark: boolean;
  palette: Palette;
}

export const ThemeContext = createContext<Theme>({ dark: false, palette: {} });
export const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif';

/** Hosts announce their theme in different ways, but all of them paint a background. */
function sitsOnDark(element: Element): boolean {
  const parentOf = (node: Element) => node.parentElement ?? (node.parentNode as ShadowRoot)?.host;
  for (let node = parentOf(element); node; node = parentOf(node)) {
    const channels = getComputedStyle(node).backgroundColor.match(/[\d.]+/g) ?? [];
    const [red, green, blue, alpha = 1] = channels.map(Number);
    if (channels.length && alpha > 0.5) return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
  }
  return false;
}

export function useDark(element: RefObject<HTMLElement | null>): boolean {
  const [dark, setDark] = useState(false);
  useLayoutEffect(() => {
    const node = element.current;
    if (!node) return;
    const check = () => node.isConnected && setDark(sitsOnDark(node));
    const restyled = new MutationObserver(check);
    restyled.observe(document.body, { attributes: true });
    restyled.observe(document.documentElement, { attributes: true });
    const attached = new ResizeObserver(check);
    attached.observe(node);
    check();
    return () => {
      restyled.disconnect();
      attached.disconnect();
    };
  }, [element]);
  return dark;
}

const colour = ({ palette, dark }: Theme, name: string) => palette[name][dark ? 1 : 0];

/** The palette as CSS variables: `ink` becomes `--pw-ink`. */
export function cssVariables(theme: Theme): Record<string, string> {
  return Object.fromEntries(
    Object.keys(theme.palette).map((name) => [`--pw-${name}`, colour(theme, name)]),
  );
}

const HOLDS_USER_TEXT = new Set([
  "datasets",
  "domain",
  "params",
  "sort",
  "text",
  "title",
  "values",
]);

/** Charts are written in the light palette; this swaps each colour for its dark twin. */
export function recolour<Spec>(spec: Spec, { dark, palette }: Theme): Spec {
  const twins = new Map(dark ? Object.values(palette) : []);
  const swap = (node: unknown): unknown => {
    if (typeof node === "string") return twins.get(node) ?? node;
    if (Array.isArray(node)) return node.map(swap);
    if (node === null || typeof node !== "object") return node;
    return Object.fromEntries(
      Object.entries(node).map(([key, v]) => [key, HOLDS_USER_TEXT.has(key) ? v : swap(v)]),
    );
  };
  return swap(spec) as Spec;
}

export function chartConfig(theme: Theme): Config {
  const [ink, muted, line] = ["ink", "muted", "line"].map((name) => colour(theme, name));
  const labels = { labelColor: muted, labelFontSize: 11, titleColor: muted, titleFontSize: 11 };
  return {
    font: FONT,
    background: "transparent",
    padding: 2,
    view: { stroke: null },
    text: { color: ink },
    title: { color: ink, fontSize: 12, fontWeight: 600, anchor: "start" },
    axis: {
      ...labels,
      titleFontWeight: 600,
      titlePadding: 8,
      domainColor: line,
      gridColor: line,
      gridOpacity: 0.6,
      tickColor: line,
    },
    axisBand: { labelColor: ink },
    legend: { ...labels, titleFontWeight: 600 },
    header: labels,
  };
}
