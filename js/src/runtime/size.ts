import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

/** The element's width. It keeps its last value while the host hides or detaches the element. */
export function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const node = element.current;
    if (!node) return;
    const measure = () => node.clientWidth && setWidth(node.clientWidth);
    // Redrawing inside the observer's own callback would raise a "resize loop" error.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(node);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return width;
}

export const clamp = (value: number, low: number, high: number) =>
  Math.max(low, Math.min(high, value));
