import { useMemo } from "preact/hooks";
import { Button, type Options, Search, Segmented, Select, useSettling } from "../controls/inputs";
import { Notice } from "../controls/layout";
import { count, matches } from "../controls/text";
import { useTrait } from "../runtime/model";
import { Intervals } from "./Intervals";
import { ON_SCALE, tally } from "./numbers";
import { RecordCard } from "./RecordCard";
import { type Pages, type Scale, type Standing, useRows } from "./state";

const MOST_SHOWN = 1000;
const TOPS = [10, 20, 50, 100, 250, MOST_SHOWN];
const SCALES: Options<Scale> = [
  ["strength", "Strength"],
  ["elo", "Elo"],
  ["probability", "Win chance"],
];
const SORTS: Options<string> = [
  ["rank", "By rank"],
  ["entity", "By name"],
  ["comparisons", "By comparisons"],
];
const ORDERS: Record<string, (a: Standing, b: Standing) => number> = {
  rank: (a, b) => a.rank - b.rank,
  entity: (a, b) => {
    const [first, second] = [a.name.toLowerCase(), b.name.toLowerCase()];
    return Number(first > second) - Number(first < second);
  },
  comparisons: (a, b) => b.comparisons - a.comparisons,
};

function Row({ row, scale }: { row: Standing; scale: Scale }) {
  const [selected, select] = useTrait<string | null>("selected");
  const write = ON_SCALE[scale];
  const marks = row.marks.split("\n").filter(Boolean);
  const range = [...new Set([row.rank_best, row.rank_worst])].join("–");
  const details = [
    `${row.name}: ${write(row.at)}`,
    row.from !== null && row.to !== null && `95% interval ${write(row.from)} to ${write(row.to)}`,
    `rank ${row.rank}, could be ${range}`,
    count(row.comparisons, "comparison"),
    ...marks,
  ];
  return (
    <button
      type="button"
      class="pw-row"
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
      </span>
      <span />
      <b>{write(row.at)}</b>
      <span class="pw-muted">{range}</span>
      <span class="pw-muted">{tally(row.comparisons)}</span>
    </button>
  );
}

export function Leaderboard({ page }: { page: Pages["leaderboard"] }) {
  const all = useRows<Standing>(page.rows);
  const search = useSettling(useTrait<string>("search"));
  const [sort, setSort] = useTrait<string>("sort");
  const [top, setTop] = useTrait<number>("top");
  const [text] = search;
  const found = useMemo(
    () => all.filter((row) => matches(row.name, text)).sort(ORDERS[sort]),
    [all, text, sort],
  );
  const shown = useMemo(() => found.slice(0, Math.min(top, MOST_SHOWN)), [found, top]);
  const tops = [...new Set([...TOPS, top])].sort((a, b) => a - b);
  const useful = tops.filter((n, at) => n === top || !at || tops[at - 1] < all.length);
  const next = TOPS.find((n) => n > top);
  return (
    <>
      <div class="pw-toolbar">
        <Segmented label="Scale" options={SCALES} bind={useTrait("scale")} />
        <Select label="Sort" options={SORTS} bind={[sort, setSort]} />
        {all.length > TOPS[0] && (
          <Select
            label="Show"
            options={useful.map((n) => [
              n,
              n >= all.length && n === useful.at(-1) ? "All" : `Top ${n}`,
            ])}
            bind={[top, setTop]}
          />
        )}
        <Search label="Search entities" bind={search} />
      </div>
      <div class="pw-panes">
        <div class="pw-section">
          {page.heldOut && <Notice tone="info">{page.heldOut}</Notice>}
          {!shown.length && <p class="pw-empty">No entity matches the search.</p>}
          {shown.length > 0 && (
            <Intervals
              kind="standings"
              spec={page.spec}
              rows={shown}
              headings={["", "Entity", "", page.heading, "Ranks", "Comparisons"]}
            >
              {shown.map((row) => (
                <Row key={row.name} row={row} scale={page.scale} />
              ))}
            </Intervals>
          )}
          <p class="pw-small">
            {page.caption} “Ranks” are the places that they allow. Click a row for its record.{" "}
            {found.length > shown.length && `Showing ${shown.length} of ${tally(found.length)}. `}
            {found.length > shown.length && next && (
              <Button look="link" label="Show more" onClick={() => setTop(next)} />
            )}
          </p>
        </div>
        <RecordCard />
      </div>
    </>
  );
}
