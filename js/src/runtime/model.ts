/** Hooks over the widget's traits, which are the only store of shared state. */
import type { AnyModel } from "@anywidget/types";
import { createContext } from "preact";
import { useCallback, useContext, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { call } from "./call";

export const ModelContext = createContext<AnyModel>(null as never);

/** Set several traits in one message, so that Python refreshes once. */
export function useSetTraits(): (traits: Record<string, unknown>) => void {
  const model = useContext(ModelContext);
  return useCallback(
    (traits) => {
      for (const [name, value] of Object.entries(traits)) model.set(name, value);
      model.save_changes();
    },
    [model],
  );
}

export function useTrait<T>(name: string): [T, (value: T) => void] {
  const model = useContext(ModelContext);
  const setTraits = useSetTraits();
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    const onChange = () => redraw({});
    model.on(`change:${name}`, onChange);
    return () => model.off(`change:${name}`, onChange);
  }, [model, name]);
  return [model.get(name), (value) => setTraits({ [name]: value })];
}

/** Calls a Python action, after every change of a trait that came before it. If it fails, the
 * widget shows the error and the result is undefined. */
export function useAction(): <T = void>(action: string, args?: object) => Promise<T | undefined> {
  const model = useContext(ModelContext);
  return useCallback(
    async <T>(action: string, args?: object) => {
      // ipywidgets holds changes back until the kernel has answered the last, but not actions.
      await call(model, "ping");
      return call<T>(model, action, args).catch(() => undefined);
    },
    [model],
  );
}

/** The model of another widget, from its "anywidget:<model_id>" reference, once it has arrived. */
export function useChildModel(reference: string | null): AnyModel | null {
  const model = useContext(ModelContext);
  const [found, setFound] = useState<{ reference: string; child: AnyModel } | null>(null);
  useEffect(() => {
    if (!reference) return;
    let wanted = true;
    void model.widget_manager
      .get_model(reference.replace("anywidget:", ""))
      .then((child) => wanted && setFound({ reference, child }));
    return () => {
      wanted = false;
    };
  }, [model, reference]);
  return found?.reference === reference ? found.child : null;
}
