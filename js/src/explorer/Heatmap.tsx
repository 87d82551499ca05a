import { useMemo, useRef, useState } from "preact/hooks";
import { KeyboardGrid, type Position } from "../controls/keyboard";
import { count } from "../controls/text";
import { Chart, type Spec } from "../runtime/Chart";
import { useTrait } from "../runtime/model";
import { clamp, useWidth } from "../runtime/size";
import { fitHeatmap, longestLabel, outerHeight } from "./geometry";
import { Legend } from "./Legend";
import { Overview } from "./Overview";
import { type Cell, describe, type Measure, type Pair, pairOf } from "./state";

interface Props {
  cells: Cell[];
  features: string[];
  targets: string[];
  threshold: number;
  measure: Measure;
}

/** A matrix that is too large to label whole scrolls under its labels, drawing only what shows. */
export function Heatmap({ cells, features, targets, threshold, measure }: Props) {
  const [specs] = useTrait<Record<string, Spec>>("_specs");
  const [selected, select] = useTrait<Pair | null>("selected");
  const frame = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const label = useMemo(() => longestLabel(features), [features]);
  const geometry = fitHeatmap(width, label, features.length, targets.length);
  const { side, columns, rows } = geometry;
  const hidden: Position = [features.length - columns, targets.length - rows];
  const scrolls = hidden[0] > 0 || hidden[1] > 0;

  const [scrolled, setScrolled] = useState<Position>([0, 0]);
  const [left, top] = scrolled.map((offset, axis) => clamp(offset, 0, hidden[axis]));
  const scrollTo = ([column, row]: Position) =>
    scroller.current?.scrollTo(column * side, row * side);

  const byTarget = useMemo(() => {
    const index = new Map<string, Map<string, Cell>>();
    for (const cell of cells) {
      if (!index.has(cell.target)) index.set(cell.target, new Map());
      index.get(cell.target)?.set(cell.feature, cell);
    }
    return index;
  }, [cells]);
  const shown = useMemo(() => {
    const [across, down] = [features.slice(left, left + columns), targets.slice(top, top + rows)];
    const visible = down.flatMap((y) => across.flatMap((x) => byTarget.get(y)?.get(x) ?? []));
    return { across, down, visible };
  }, [byTarget, features, targets, left, top, columns, rows]);
  const pairAt = ([column, row]: Position): Pair => [features[column], targets[row]];

  const chart = (cursor: Position | null) => (
    <Chart<Cell>
      spec={specs.heatmap}
      data={{ cells: shown.visible }}
      params={{
        features: shown.across,
        targets: shown.down,
        threshold,
        label_room: geometry.labelRoom,
        label_angle: geometry.labelAngle,
        picked: selected ?? [],
        cursor_at: cursor ? pairAt(cursor) : [],
      }}
      width={side * columns}
      height={side * rows}
      onPick={(cell) => select(pairOf(cell))}
    />
  );

  const scrolling = (cursor: Position | null) => (
    <div
      class="pw-scroller"
      ref={scroller}
      tabIndex={-1}
      style={{ height: `${outerHeight(geometry)}px` }}
      onScroll={({ currentTarget: box }) =>
        setScrolled([Math.round(box.scrollLeft / side), Math.round(box.scrollTop / side)])
      }
    >
      <div
        style={{
          width: `calc(100% + ${hidden[0] * side}px)`,
          height: `calc(100% + ${hidden[1] * side}px)`,
        }}
      >
        <div class="pw-pinned">{chart(cursor)}</div>
      </div>
    </div>
  );

  return (
    <div class="pw-heatmap" ref={frame} data-testid="heatmap">
      {width > 0 && (
        <KeyboardGrid
          label="Heatmap of features against targets"
          size={[features.length, targets.length]}
          start={
            selected ? [features.indexOf(selected[0]), targets.indexOf(selected[1])] : [left, top]
          }
          read={(at) => describe(byTarget.get(targets[at[1]])?.get(features[at[0]]))}
          onOpen={(at) => select(pairAt(at))}
          onMove={([column, row]) =>
            scrollTo([clamp(left, column - columns + 1, column), clamp(top, row - rows + 1, row)])
          }
        >
          {scrolls ? scrolling : chart}
        </KeyboardGrid>
      )}
      <div class="pw-heatmap-foot">
        {scrolls && width > 0 && (
          <Overview
            {...{ cells, features, targets, threshold, measure }}
            spec={specs.overview}
            corner={[left, top]}
            size={[columns, rows]}
            onMove={scrollTo}
          />
        )}
        <div>
          {scrolls && (
            <p class="pw-muted">
              {`Showing ${columns} of ${count(features.length, "feature")} and ${rows} of `}
              {`${count(targets.length, "target")}. Scroll, or drag on the map.`}
            </p>
          )}
          <Legend cells={cells} measure={measure} />
        </div>
      </div>
    </div>
  );
}
