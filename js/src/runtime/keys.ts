import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** Keeps Jupyter's shortcuts, all but Save, from taking a control's keys: x would cut the cell.
 *
 * Those shortcuts match the focused element itself, so a mark on an ancestor does not stop them.
 * Notebook 7 reads keys before they reach the control, and only the window hears them sooner. */
export function useOwnKeys(root: RefObject<HTMLElement | null>): void {
  useLayoutEffect(() => {
    const mark = ({ target, key, ctrlKey, metaKey }: KeyboardEvent) => {
      if (!(target instanceof Element && root.current?.contains(target))) return;
      const saves = (ctrlKey || metaKey) && key.toLowerCase() === "s";
      target.toggleAttribute("data-lm-suppress-shortcuts", !saves);
    };
    addEventListener("keydown", mark, true);
    return () => removeEventListener("keydown", mark, true);
  }, [root]);
}
