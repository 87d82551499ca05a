import { useMemo } from "preact/hooks";
import type { Cell, Measure } from "./state";

const ENDS: Record<Measure, [string, string]> = {
  ppscore: ["0 no power", "1 perfect"],
  pearson: ["−1", "+1"],
  spearman: ["−1", "+1"],
  difference: ["−1", "+1"],
};

/** The colour scale, and those marks that the matrix holds. */
export function Legend({ cells, measure }: { cells: Cell[]; measure: Measure }) {
  const marks = useMemo(
    () =>
      [
        ["special", "zero by definition", cells.some((cell) => cell.state === "special")],
        ["invalid", "no score", cells.some((cell) => cell.state === "invalid")],
        ["flagged", "has a finding", cells.some((cell) => cell.flag)],
      ].filter(([, , present]) => present),
    [cells],
  );
  return (
    <div class="pw-legend">
      <span>
        {ENDS[measure][0]}
        <i class={measure === "ppscore" ? "pw-ramp" : "pw-ramp pw-signed"} />
        {ENDS[measure][1]}
      </span>
      {marks.map(([mark, meaning]) => (
        <span key={mark}>
          <i class={`pw-swatch pw-${mark}`} />
          {meaning}
        </span>
      ))}
    </div>
  );
}
