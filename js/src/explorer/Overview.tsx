import { useMemo } from "preact/hooks";
import type { Position } from "../controls/keyboard";
import { Chart, type Spec } from "../runtime/Chart";
import { clamp } from "../runtime/size";
import { type Cell, isCorrelation, type Measure } from "./state";

/** Fainter ones cannot be told from the background, and are most of a wide table. */
const FAINTEST_CORRELATION = 0.03;

interface Props {
  measure: Measure;
  spec: Spec;
  cells: Cell[];
  features: string[];
  targets: string[];
  threshold: number;
  corner: Position;
  size: Position;
  onMove: (corner: Position) => void;
}

/** The whole matrix as a map, with a frame around the part that the heatmap shows. */
export function Overview({ spec, cells, features, targets, threshold, measure, ...window }: Props) {
  const side = clamp(features.length, 110, 220);
  const visible = useMemo(() => {
    const rows = new Set(targets);
    const least = Math.max(threshold, isCorrelation(measure) ? FAINTEST_CORRELATION : 0);
    return cells.filter(
      ({ value, chance, target }) =>
        value && !chance && Math.abs(value) >= least && rows.has(target),
    );
  }, [cells, targets, threshold, measure]);
  const map = useMemo(
    () => (
      <Chart
        spec={spec}
        data={{ cells: visible }}
        params={{ features, targets }}
        width={side}
        height={side}
        renderer="canvas"
      />
    ),
    [spec, visible, features, targets, side],
  );
  const [across, down] = [side / features.length, side / targets.length];
  const drag = (event: PointerEvent) => {
    if (!event.buttons) return;
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    window.onMove([
      (event.clientX - box.left) / across - window.size[0] / 2,
      (event.clientY - box.top) / down - window.size[1] / 2,
    ]);
  };
  return (
    <div class="pw-overview" data-testid="overview" onPointerDown={drag} onPointerMove={drag}>
      {map}
      <div
        class="pw-overview-window"
        style={{
          left: `${window.corner[0] * across}px`,
          top: `${window.corner[1] * down}px`,
          width: `${window.size[0] * across + 4}px`,
          height: `${window.size[1] * down + 4}px`,
        }}
      />
    </div>
  );
}
