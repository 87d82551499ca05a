import { useContext, useMemo } from "preact/hooks";
import { Button } from "../controls/inputs";
import { count, matches } from "../controls/text";
import { useTrait } from "../runtime/model";
import { SearchContext } from "./Control";
import { IntervalRows } from "./Intervals";
import { ON_SCALE, tally } from "./numbers";
import { type Blocks, type Scale, type Standing, useRows } from "./state";

const MOST_SHOWN = 1000;
const TOPS = [10, 20, 50, 100, 250, MOST_SHOWN];
const ORDERS: Record<string, (a: Standing, b: Standing) => number> = {
  // Python sends them by rank, one separate group after another.
  rank: () => 0,
  entity: (a, b) => {
    const [first, second] = [a.name.toLowerCase(), b.name.toLowerCase()];
    return Number(first > second) - Number(first < second);
  },
  comparisons: (a, b) => (b.comparisons ?? 0) - (a.comparisons ?? 0),
};

function Row({ row, scale, opensTier }: { row: Standing; scale: Scale; opensTier: boolean }) {
  const [selected, select] = useTrait<string | null>("selected");
  const write = ON_SCALE[scale];
  const marks = row.marks.split("\n").filter(Boolean);
  const range = [...new Set([row.rank_best, row.rank_worst])].join("–");
  const details = [
    `${row.name}: ${write(row.at)}`,
    row.from !== null && row.to !== null && `95% interval ${write(row.from)} to ${write(row.to)}`,
    `rank ${row.rank}, could be ${range}`,
    `tier ${row.tier}`,
    row.comparisons !== null && count(row.comparisons, "comparison"),
    ...marks,
  ];
  return (
    <button
      type="button"
      class="pw-row"
      data-tier={opensTier ? "" : undefined}
      title={details.filter(Boolean).join("\n")}
      aria-label={details.filter(Boolean).join(", ")}
      aria-pressed={selected === row.name}
      onClick={() => select(selected === row.name ? null : row.name)}
    >
      <span class="pw-muted">{row.rank}</span>
      <span class="pw-name">
        <span class="pw-clip">{row.name}</span>
        {marks.map((mark) => (
          <span key={mark} class="pw-tag" data-tone={mark.startsWith("nest") ? "" : "warning"}>
            {mark}
          </span>
        ))}
        {opensTier && <span class="pw-tier">Tier {row.tier}</span>}
      </span>
      <span />
      <b>{write(row.at)}</b>
      <span class="pw-muted">{range}</span>
      <span class="pw-muted">{row.comparisons !== null && tally(row.comparisons)}</span>
    </button>
  );
}

/** A leaderboard, which is searched and sorted here without waiting for Python. */
export function Standings({ block }: { block: Blocks["standings"] }) {
  const all = useRows(block.rows);
  const [text] = useContext(SearchContext);
  const [sort] = useTrait<string>("sort");
  const [top, setTop] = useTrait<number>("top");
  const found = useMemo(
    () => all.filter((row) => matches(row.name, text)).sort(ORDERS[sort]),
    [all, text, sort],
  );
  const shown = useMemo(() => found.slice(0, Math.min(top, MOST_SHOWN)), [found, top]);
  const hasTiers = sort === "rank" && all.some((row) => row.tier > 1);
  const next = TOPS.find((n) => n > top);
  const headings = ["", "Entity", "", block.heading, "Ranks", "Comparisons"];
  return (
    <>
      {!shown.length && <p class="pw-empty">No entity matches the search.</p>}
      {shown.length > 0 && (
        <IntervalRows kind="standings" spec={block.spec} rows={shown} headings={headings}>
          {shown.map((row, at) => (
            <Row
              key={row.name}
              row={row}
              scale={block.scale}
              opensTier={hasTiers && row.tier !== shown[at - 1]?.tier}
            />
          ))}
        </IntervalRows>
      )}
      <p class="pw-small">
        {block.caption && `${block.caption} “Ranks” are the places that the data allow. `}
        Click a row for its record.{" "}
        {found.length > shown.length && `Showing ${shown.length} of ${tally(found.length)}. `}
        {found.length > shown.length && next && (
          <Button look="link" label="Show more" onClick={() => setTop(next)} />
        )}
      </p>
    </>
  );
}
