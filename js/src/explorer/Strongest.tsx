import { useMemo } from "preact/hooks";
import { Section } from "../controls/layout";
import { useTrait } from "../runtime/model";
import { PairName } from "./PairCard";
import { byStrength, type Cell, type Pair, pairKey, pairOf } from "./state";

const LISTED = 6;

/** Where to start in a matrix, until a pair is open. */
export function Strongest({ cells }: { cells: Cell[] }) {
  const [, select] = useTrait<Pair | null>("selected");
  const strongest = useMemo(
    () =>
      cells
        .filter((cell) => Math.abs(cell.value) >= 0.005)
        .sort(byStrength)
        .slice(0, LISTED),
    [cells],
  );
  return (
    <Section title="Strongest pairs" testId="strongest">
      <ul class="pw-strongest">
        {strongest.map((cell) => (
          <li key={pairKey(...pairOf(cell))}>
            <button type="button" onClick={() => select(pairOf(cell))}>
              <PairName pair={pairOf(cell)} />
              <i style={{ "--share": `${100 * Math.abs(cell.value)}%` }} />
              <b>{cell.value.toFixed(2)}</b>
            </button>
          </li>
        ))}
      </ul>
      {!strongest.length && <p class="pw-muted">No pair scores above zero.</p>}
    </Section>
  );
}
