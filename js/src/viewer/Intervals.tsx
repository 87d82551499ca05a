import type { ComponentChildren } from "preact";
import { Chart, type Spec } from "../runtime/Chart";
import { type Blocks, useRows, useSteady } from "./state";

const ROW_HEIGHT = 28;

interface Props {
  kind: "standings" | "terms";
  spec: Spec;
  rows: object[];
  headings: string[];
  style?: Record<string, string>;
  children: ComponentChildren;
}

/** Rows of text, with a chart of dots and intervals laid over the column that they leave blank. */
export function IntervalRows({ kind, spec, rows, headings, style, children }: Props) {
  return (
    <div class="pw-intervals" data-testid={kind} style={{ "--row": `${ROW_HEIGHT}px` }}>
      <div class={`pw-${kind}`} style={style}>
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

export function Intervals({ block }: { block: Blocks["intervals"] }) {
  const rows = useRows(block.rows);
  const [name, ...headings] = block.headings;
  const widths = headings.map((heading, column) => {
    const longest = Math.max(0.85 * heading.length, ...block.cells.map((c) => c[column].length));
    return `${longest + 1}ch`;
  });
  const style = {
    "--numbers": widths.join(" "),
    "--number": widths[0],
    paddingBottom: block.axis ? "20px" : "0",
  };
  return (
    <IntervalRows
      kind="terms"
      spec={block.spec}
      rows={rows}
      headings={[name, "", ...headings]}
      style={style}
    >
      {rows.map((row, at) => (
        <div key={at} class="pw-row" title={`${row.name}: ${block.cells[at].join(", ")}`}>
          <span class="pw-name">
            <span class="pw-clip">{row.name}</span>
            {row.tag && (
              <span class="pw-tag" data-tone={row.tone}>
                {row.tag}
              </span>
            )}
          </span>
          <span class="pw-name pw-centred">
            {row.at === null && (
              <span class="pw-tag" data-tone="warning">
                not identified
              </span>
            )}
          </span>
          {block.cells[at].map((text, column) =>
            column ? (
              <span key={column} class="pw-muted">
                {row.at !== null && text}
              </span>
            ) : (
              <b key={column}>{text}</b>
            ),
          )}
        </div>
      ))}
    </IntervalRows>
  );
}
