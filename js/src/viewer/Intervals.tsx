import type { ComponentChildren } from "preact";
import { Chart, type Spec } from "../runtime/Chart";
import { useSteady } from "./state";

const ROW_HEIGHT = 28;

interface Props {
  kind: "standings" | "terms";
  spec: Spec;
  rows: object[];
  headings: string[];
  children: ComponentChildren;
}

/** Rows of text, with a chart of dots and intervals laid over the column that they leave blank. */
export function Intervals({ kind, spec, rows, headings, children }: Props) {
  return (
    <div class="pw-intervals" data-testid={kind} style={{ "--row": `${ROW_HEIGHT}px` }}>
      <div class={`pw-${kind}`}>
        <div class="pw-row pw-headings" aria-hidden="true">
          {headings.map((heading, column) => (
            <span key={column}>{heading}</span>
          ))}
        </div>
        {children}
        <div class="pw-row pw-overlay" aria-hidden="true">
          <Chart spec={useSteady(spec)} data={{ rows }} height={ROW_HEIGHT * rows.length} />
        </div>
      </div>
    </div>
  );
}
