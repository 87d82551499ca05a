import { useMemo } from "preact/hooks";
import { type Cell, CHANCE, isCorrelation, type Measure } from "./state";

/** Scores are shaded by their square roots, so a ramp says where its values lie. */
function Ramp({ negative, ticks }: { negative?: boolean; ticks: number[] }) {
  return (
    <span class="pw-shades" data-negative={negative ? "" : undefined}>
      {ticks.map((tick) => (
        <b key={tick} style={{ [negative ? "right" : "left"]: `${100 * Math.sqrt(tick)}%` }}>
          {negative ? `−${tick}` : tick}
        </b>
      ))}
    </span>
  );
}

function Scale({ measure }: { measure: Measure }) {
  if (isCorrelation(measure)) {
    return (
      <span>
        −1
        <i class="pw-ramp pw-signed" />
        +1
      </span>
    );
  }
  const ticks = measure === "ppscore" ? [0.01, 0.1, 0.25, 0.5, 1] : [0.03, 0.25, 1];
  return (
    <span class="pw-scale" data-testid="scale">
      {measure === "difference" && <Ramp negative ticks={ticks} />}
      <span class="pw-zero">
        <b>0</b>
      </span>
      <Ramp ticks={ticks} />
    </span>
  );
}

/** The colour scale, and those marks that the matrix holds. */
export function Legend({ cells, measure }: { cells: Cell[]; measure: Measure }) {
  const marks = useMemo(
    () =>
      [
        ["chance", CHANCE, cells.some((cell) => cell.chance)],
        ["special", "zero by definition", cells.some((cell) => cell.state === "special")],
        ["invalid", "no score", cells.some((cell) => cell.state === "invalid")],
        ["flagged", "has a finding", cells.some((cell) => cell.flag)],
      ].filter(([, , present]) => present),
    [cells],
  );
  return (
    <div class="pw-legend">
      <Scale measure={measure} />
      {marks.map(([mark, meaning]) => (
        <span key={mark}>
          <i class={`pw-swatch pw-${mark}`} />
          {meaning}
        </span>
      ))}
    </div>
  );
}
