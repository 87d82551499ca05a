import { useRef } from "preact/hooks";
import { Notice, Section } from "../controls/layout";
import { Chart, type Spec } from "../runtime/Chart";
import { useWidth } from "../runtime/size";
import type { Pages } from "./state";

type Page = Pages["evaluation"];

function Score({ text }: { text: string }) {
  if (text !== "best") return <td>{text}</td>;
  return (
    <td>
      <span class="pw-tag" data-tone="accent">
        best
      </span>
    </td>
  );
}

/** The last row is that of a blind guess. */
function Metrics({ page: { headings, cells } }: { page: Page }) {
  return (
    <div class="pw-scroll">
      <table class="pw-metrics">
        <thead>
          <tr>
            {headings.map(([heading, hint]) => (
              <th key={heading} title={hint}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {cells.map(([model, ...scores], row) => (
            <tr key={row} class={row === cells.length - 1 ? "pw-muted" : undefined}>
              <th>{model}</th>
              {scores.map((text, column) => (
                <Score key={column} text={text} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Moves({ spec }: { spec: Spec }) {
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  return (
    <div ref={frame}>
      <Chart spec={spec} params={{ label_room: Math.min(150, width * 0.3) }} />
    </div>
  );
}

export function Evaluation({ page }: { page: Page }) {
  return (
    <div class="pw-stack">
      <div class="pw-section" data-testid="metrics">
        <Notice tone={page.overlap === "none" ? "info" : "warning"}>{page.basis}</Notice>
        <Metrics page={page} />
        <p class="pw-small">{page.caption}</p>
      </div>
      {page.calibration && (
        <div class="pw-panes pw-halves">
          <Section title="Calibration" testId="calibration">
            <div class="pw-plot">
              <Chart spec={page.calibration} />
            </div>
            <p class="pw-small">{page.calibrationCaption}</p>
          </Section>
          {page.moves && (
            <Section title="Ranks under each model" testId="moves">
              <Moves spec={page.moves} />
            </Section>
          )}
        </div>
      )}
    </div>
  );
}
