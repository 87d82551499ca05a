import { useRef } from "preact/hooks";
import { Notice, Section } from "../controls/layout";
import { count } from "../controls/text";
import { Chart, type Spec } from "../runtime/Chart";
import { useWidth } from "../runtime/size";
import { fixed, percent, pValue } from "./numbers";
import { type Metric, type Pages, type Scores, useRows } from "./state";

type Row = Scores & { model: string; p_value: number | null };
type Page = Pages["evaluation"];

const three = (value: number) => fixed(value, 3);
const METRICS: [Metric, string, (value: number) => string, string][] = [
  ["log_loss", "Log loss", (value) => fixed(value, 4), "Lower is better"],
  ["accuracy", "Accuracy", percent, "How often the favourite won, draws aside"],
  ["kendall_tau", "Kendall’s τ", three, "Agreement of the predicted and the true order"],
  ["f1", "F1", three, "Of the predicted subsets"],
  ["draws", "Draws", percent, "The predicted share of draws"],
];
const OVERLAPS: Record<Page["overlap"], string> = {
  none: "Held out: the fit saw none of these %.",
  all: "Not held out: the fit saw these %, so the scores flatter it.",
  some: "Not wholly held out: the fit saw some of these %.",
  unknown: "These % may not be held out: each has a double among those that were fitted.",
};

function Metrics({ page }: { page: Page }) {
  const rows = useRows<Row>(page.rows);
  const metrics = METRICS.filter(([metric]) => metric in page.rows);
  const several = rows.length > 1;
  const lowest = Math.min(...rows.map((row) => row.log_loss ?? Infinity));
  const cells = (scores: Scores) =>
    metrics.map(([metric, , write]) => {
      const value = scores[metric];
      return <td key={metric}>{typeof value === "number" ? write(value) : ""}</td>;
    });
  const { draws, ...baseline } = page.baseline;
  return (
    <>
      <div class="pw-scroll">
        <table class="pw-metrics">
          <thead>
            <tr>
              <th>Model</th>
              {metrics.map(([metric, title, , hint]) => (
                <th key={metric} title={hint}>
                  {title}
                </th>
              ))}
              {several && <th>p</th>}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row.model}>
                <th>{row.model}</th>
                {cells(row)}
                {several && (
                  <td>
                    {row.log_loss === lowest && row.p_value === null ? (
                      <span class="pw-tag" data-tone="accent">
                        best
                      </span>
                    ) : (
                      pValue(row.p_value)
                    )}
                  </td>
                )}
              </tr>
            ))}
            <tr class="pw-muted">
              <th>Blind guess</th>
              {cells(baseline)}
              {several && <td />}
            </tr>
          </tbody>
        </table>
      </div>
      <p class="pw-small">
        {several &&
          `p is from a paired t-test of log losses against the best model, ${page.grouped ? "group by group" : "decision by decision"}. `}
        {typeof draws === "number" && `In fact ${percent(draws)} of the games were drawn. `}
        {page.unseen > 0 &&
          `${count(page.unseen, "entity", "entities")} that the fit never saw count as average.`}
      </p>
    </>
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
        <Notice tone={page.overlap === "none" ? "info" : "warning"}>
          {OVERLAPS[page.overlap].replace("%", count(page.decisions, "decision"))}
        </Notice>
        <Metrics page={page} />
      </div>
      {page.calibration && (
        <div class="pw-panes pw-halves">
          <Section title="Calibration" testId="calibration">
            <div class="pw-plot">
              <Chart spec={page.calibration} />
            </div>
            <p class="pw-small">On the diagonal, what is given 70% wins 70% of the time.</p>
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
