import type { AnyModel } from "@anywidget/types";
import { createContext, type FunctionComponent } from "preact";
import { useContext, useMemo, useRef } from "preact/hooks";
import controlsCss from "../controls/controls.css";
import { Still, useKernelIsGone } from "../snapshot/Still";
import { useOwnKeys } from "./keys";
import { ModelContext } from "./model";
import { cssVariables, FONT, ThemeContext, useDark } from "./theme";

export type Views = Record<string, { View: FunctionComponent; css: string }>;

/** Given by `index.tsx`, so that a view can hold another widget without importing its view. */
export const ViewsContext = createContext<Views>({});

/** One widget: its view, or its snapshot once its kernel is gone. */
export function Root({ model }: { model: AnyModel }) {
  return useKernelIsGone(model) ? <Still model={model} /> : <Live model={model} />;
}

/** The view, with the model, theme and styles that it draws on. */
function Live({ model }: { model: AnyModel }) {
  const root = useRef<HTMLDivElement>(null);
  useOwnKeys(root);
  const dark = useDark(root);
  const theme = useMemo(() => ({ dark, palette: model.get("_palette") }), [dark, model]);
  const kind: string = model.get("_kind");
  const { View, css } = useContext(ViewsContext)[kind];
  return (
    <div
      ref={root}
      class="pw-root"
      data-testid={kind}
      data-theme={dark ? "dark" : "light"}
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
