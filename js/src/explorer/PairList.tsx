import { useTrait } from "../runtime/model";
import { PairName } from "./PairCard";
import { type Cell, CHANCE, type Pair, pairKey } from "./state";

/** Pairs to open, each with its score if it has a cell on view. `reach` is that of a full bar. */
export function PairList({ pairs, reach }: { pairs: [Pair, Cell | undefined][]; reach: number }) {
  const [, select] = useTrait<Pair | null>("selected");
  return (
    <ul class="pw-pair-list">
      {pairs.map(([pair, cell]) => (
        <li key={pairKey(...pair)} data-chance={cell?.chance ? "" : undefined}>
          <button type="button" onClick={() => select(pair)}>
            <PairName pair={pair} />
            {cell?.state === "scored" && (
              <>
                <i style={{ "--share": `${(100 * Math.abs(cell.value)) / reach}%` }} />
                <b title={cell.chance ? CHANCE : undefined}>{cell.text}</b>
              </>
            )}
          </button>
        </li>
      ))}
    </ul>
  );
}
