import { useMemo, useRef } from "preact/hooks";
import { Button } from "../controls/inputs";
import { KeyboardGrid } from "../controls/keyboard";
import { matches } from "../controls/text";
import { Chart, type Spec } from "../runtime/Chart";
import { useTrait } from "../runtime/model";
import { clamp, useWidth } from "../runtime/size";
import { byStrength, type Cell, describe, type Pair, pairOf, reachOf } from "./state";

const ROW_HEIGHT = 26;

/** One target's features, strongest first. */
export function Bars(props: { cells: Cell[]; search: string; threshold: number }) {
  const { cells, search, threshold } = props;
  const [specs] = useTrait<Record<string, Spec>>("_specs");
  const [selected, select] = useTrait<Pair | null>("selected");
  const [limit, setLimit] = useTrait<number>("_bars_shown");
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const ranked = useMemo(
    () =>
      cells
        .filter((cell) => Math.abs(cell.value) >= threshold && matches(cell.feature, search))
        .sort((a, b) => byStrength(a, b) || Number(!!a.note) - Number(!!b.note)),
    [cells, search, threshold],
  );
  const shown = useMemo(() => ranked.slice(0, limit), [ranked, limit]);
  const features = useMemo(() => shown.map((cell) => cell.feature), [shown]);
  const reach = useMemo(() => reachOf(cells), [cells]);
  const more = Math.min(ranked.length - shown.length, 2 * limit);

  return (
    <div class="pw-bars" ref={frame} data-testid="bars">
      {cells.length > 0 && !shown.length && (
        <p class="pw-empty">No feature matches the search and reaches the threshold.</p>
      )}
      {shown.length > 0 && (
        <KeyboardGrid
          label="Features, strongest first"
          size={[1, shown.length]}
          start={[0, selected ? features.indexOf(selected[0]) : 0]}
          read={([, row]) => describe(shown[row])}
          onOpen={([, row]) => select(pairOf(shown[row]))}
        >
          {(cursor) => (
            <Chart<Cell>
              spec={specs.bars}
              data={{ cells: shown }}
              params={{
                features,
                reach,
                label_room: clamp(width * 0.3, 70, 200),
                picked: selected ?? [],
                cursor_at: cursor ? pairOf(shown[cursor[1]]) : [],
              }}
              height={ROW_HEIGHT * shown.length}
              onPick={(cell) => select(pairOf(cell))}
            />
          )}
        </KeyboardGrid>
      )}
      {more > 0 && (
        <Button
          look="link"
          label={`Show ${more} more of ${ranked.length.toLocaleString("en-US")} features`}
          onClick={() => setLimit(limit + more)}
        />
      )}
    </div>
  );
}
