import { useRef } from "preact/hooks";
import { KeyboardGrid } from "../controls/keyboard";
import { Chart } from "../runtime/Chart";
import { useTrait } from "../runtime/model";
import { clamp, useWidth } from "../runtime/size";
import { percent } from "./numbers";
import { type Blocks, type Meeting, useRows, useSteady } from "./state";

function describe(cell: Meeting | undefined): string {
  const share = (value: number | null) => (value === null ? "none" : percent(value, 0));
  if (!cell) return "";
  const shares = `predicted ${share(cell.predicted)}, observed ${share(cell.observed)}`;
  return `${cell.entity} against ${cell.opponent}: ${shares}`;
}

export function Matrix({ block }: { block: Blocks["matrix"] }) {
  const rows = useRows(block.rows);
  const [selected, select] = useTrait<string | null>("selected");
  const spec = useSteady(block.spec);
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const { names } = block;
  const labelRoom = clamp(width * 0.2, 56, 150);
  // The slanted names of the last columns lean out to the right.
  const size = clamp(
    width - 1.55 * labelRoom - 14,
    100,
    names.length * (names.length > 6 ? 40 : 60),
  );
  return (
    <>
      <div class="pw-matrix" ref={frame} data-testid="matrix">
        <KeyboardGrid
          label="Head to head"
          size={[names.length, names.length]}
          start={[0, 0]}
          read={([column, row]) =>
            describe(rows.find((c) => c.entity === names[row] && c.opponent === names[column]))
          }
          onOpen={([, row]) => select(names[row])}
        >
          {(cursor) => (
            <Chart<Meeting>
              spec={spec}
              data={{ rows }}
              params={{ label_room: labelRoom, picked: cursor ? names[cursor[1]] : selected }}
              width={size}
              height={size}
              onPick={(cell) => select(cell.entity)}
            />
          )}
        </KeyboardGrid>
      </div>
      <div class="pw-key pw-small">
        <span>
          row loses <i class="pw-ramp pw-signed" /> row wins
        </span>
        <span>
          <i class="pw-key-square" /> predicted
        </span>
        <span>
          <i class="pw-key-dot" /> observed, larger for more meetings
        </span>
        <span>Click a row for its record.</span>
      </div>
    </>
  );
}
