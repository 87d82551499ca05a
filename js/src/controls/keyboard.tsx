import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { clamp } from "../runtime/size";

export type Position = [column: number, row: number];

const STEPS: Record<string, Position> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  PageUp: [0, -10],
  PageDown: [0, 10],
  Home: [-Infinity, -Infinity],
  End: [Infinity, Infinity],
};

interface Props {
  label: string;
  size: Position;
  /** Where the cursor appears at the first key. */
  start: Position;
  read: (at: Position) => string;
  onOpen: (at: Position) => void;
  onMove?: (at: Position) => void;
  children: (cursor: Position | null) => ComponentChildren;
}

/** Makes a chart one tab stop: arrows move a cursor that is read aloud, and Enter opens it. */
export function KeyboardGrid({ label, size, start, read, onOpen, onMove, children }: Props) {
  const [moved, setMoved] = useState<Position | null>(null);
  const inside = ([column, row]: Position): Position => [
    clamp(column, 0, size[0] - 1),
    clamp(row, 0, size[1] - 1),
  ];
  const cursor = moved && size[0] && size[1] ? inside(moved) : null;
  const onKeyDown = (event: KeyboardEvent) => {
    const step = STEPS[event.key];
    const from = cursor ?? inside(start);
    if (step) {
      const to = inside([from[0] + step[0], from[1] + step[1]]);
      setMoved(to);
      onMove?.(to);
    } else if ((event.key === "Enter" || event.key === " ") && size[0] && size[1]) onOpen(from);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (
    <div
      class="pw-keyboard"
      role="application"
      aria-label={`${label}. Move with the arrow keys, and open with Enter.`}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the chart is operated by these keys
      tabIndex={0}
      onKeyDown={onKeyDown}
      onKeyUp={(event) => event.key === "Tab" && setMoved(start)}
      onBlur={() => setMoved(null)}
    >
      {children(cursor)}
      <span class="pw-spoken" aria-live="polite">
        {cursor && read(cursor)}
      </span>
    </div>
  );
}
