import type { AnyModel } from "@anywidget/types";
import { useEffect, useMemo, useRef } from "preact/hooks";
import controlsCss from "../controls/controls.css";
import { ModelContext } from "./model";
import { cssVariables, FONT, ThemeContext, useDark } from "./theme";
import { VIEWS } from "./views";

/** One widget: its view, with the model, theme and styles that the view draws on. */
export function Root({ model }: { model: AnyModel }) {
  const root = useRef<HTMLDivElement>(null);
  const dark = useDark(root);
  const theme = useMemo(() => ({ dark, palette: model.get("_palette") }), [dark, model]);
  const kind: string = model.get("_kind");
  const { View, css } = VIEWS[kind];
  useEffect(() => {
    if (!root.current?.closest(".pw-output") || model.get("_output_is_ours")) return;
    model.set("_output_is_ours", true);
    model.save_changes();
  }, [model]);
  return (
    <div
      ref={root}
      class="pw-root"
      data-testid={kind}
      data-theme={dark ? "dark" : "light"}
      data-lm-suppress-shortcuts="true"
      style={{ ...cssVariables(theme), fontFamily: FONT }}
    >
      <style>{controlsCss + css}</style>
      <ModelContext.Provider value={model}>
        <ThemeContext.Provider value={theme}>
          <View />
        </ThemeContext.Provider>
      </ModelContext.Provider>
    </div>
  );
}
