import { useContext } from "preact/hooks";
import { parse, View } from "vega";
import { compile } from "vega-lite";
import type { Spec } from "../runtime/Chart";
import { useAction } from "../runtime/model";
import { chartConfig, ThemeContext } from "../runtime/theme";
import { saveFile } from "./exports";
import { Button } from "./inputs";

/** Saves the chart that a Python action returns, as SVG on white whatever the theme. */
export function DownloadChart(props: { label: string; action: string; file: string }) {
  const act = useAction();
  const { palette } = useContext(ThemeContext);
  const download = async () => {
    const spec = await act<Spec>(props.action);
    if (!spec) return;
    const config = { ...chartConfig({ dark: false, palette }), background: "white", padding: 12 };
    const view = new View(parse(compile(spec, { config }).spec), { renderer: "none" });
    saveFile(props.file, await view.toSVG(), "image/svg+xml");
    view.finalize();
  };
  return <Button look="tool" icon="image" label={props.label} onClick={download} />;
}
