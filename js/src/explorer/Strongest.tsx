import { useMemo } from "preact/hooks";
import { Section } from "../controls/layout";
import { PairList } from "./PairList";
import { byStrength, type Cell, pairOf, reachOf } from "./state";

const LISTED = 6;

/** Where to start in a matrix, until a pair is open. */
export function Strongest({ cells }: { cells: Cell[] }) {
  const strongest = useMemo(
    () =>
      cells
        .filter((cell) => cell.value)
        .sort(byStrength)
        .slice(0, LISTED),
    [cells],
  );
  return (
    <Section title="Strongest pairs" testId="strongest">
      <PairList pairs={strongest.map((cell) => [pairOf(cell), cell])} reach={reachOf(strongest)} />
      {!strongest.length && <p class="pw-muted">No pair scores above zero.</p>}
    </Section>
  );
}
