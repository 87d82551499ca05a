import { useContext } from "preact/hooks";
import { onPaper, type Spec } from "../runtime/Chart";
import { useAction } from "../runtime/model";
import { ThemeContext } from "../runtime/theme";
import { saveFile } from "./exports";
import { Button } from "./inputs";

/** Saves the chart that a Python action returns, as SVG on white whatever the theme. */
export function DownloadChart(props: { label: string; action: string; file: string }) {
  const act = useAction();
  const { palette } = useContext(ThemeContext);
  const download = async () => {
    const spec = await act<Spec>(props.action);
    if (!spec) return;
    saveFile(props.file, await onPaper(spec, palette, (view) => view.toSVG()), "image/svg+xml");
  };
  return <Button look="tool" icon="image" label={props.label} onClick={download} />;
}
