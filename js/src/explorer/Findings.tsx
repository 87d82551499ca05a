import { useMemo, useState } from "preact/hooks";
import { Button } from "../controls/inputs";
import { Section } from "../controls/layout";
import { count } from "../controls/text";
import { useAction, useTrait } from "../runtime/model";
import { PairList } from "./PairList";
import { type Cell, type Finding, type Pair, pairKey, pairOf, reachOf } from "./state";

const FIRST_PAGE = 50;

function AllPairs({ pairs, cells }: { pairs: Pair[]; cells: Cell[] }) {
  const [limit, setLimit] = useState(FIRST_PAGE);
  const byPair = useMemo(
    () => new Map(cells.map((one) => [pairKey(...pairOf(one)), one])),
    [cells],
  );
  const reach = useMemo(() => reachOf(cells), [cells]);
  const more = Math.min(pairs.length - limit, 2 * limit);
  return (
    <>
      <PairList
        pairs={pairs.slice(0, limit).map((pair) => [pair, byPair.get(pairKey(...pair))])}
        reach={reach}
      />
      {more > 0 && (
        <Button look="link" label={`Show ${more} more`} onClick={() => setLimit(limit + more)} />
      )}
    </>
  );
}

function Card({ finding, cells }: { finding: Finding; cells: Cell[] }) {
  const { kind, title, sentence, pairs, fix } = finding;
  const [, select] = useTrait<Pair | null>("selected");
  const [listing, setListing] = useState(false);
  const act = useAction();
  return (
    <li data-kind={kind}>
      <strong>{title}</strong>
      <p>{sentence}</p>
      <div>
        {pairs.length > 0 && (
          <Button look="link" label="See the pair" onClick={() => select(pairs[0])} />
        )}
        {pairs.length > 1 && (
          <Button
            look="link"
            label={`All ${count(pairs.length, "pair")}`}
            expanded={listing}
            onClick={() => setListing(!listing)}
          />
        )}
        {fix && <Button look="link" label={fix} onClick={() => act("fix", { sentence })} />}
      </div>
      {listing && <AllPairs pairs={pairs} cells={cells} />}
    </li>
  );
}

export function Findings({ cells }: { cells: Cell[] }) {
  const [findings] = useTrait<Finding[] | null>("_findings");
  const [error] = useTrait<string>("error");
  if (!findings && error) return null;
  return (
    <Section
      title="Findings"
      testId="findings"
      aside={<span class="pw-muted">{findings?.length || ""}</span>}
    >
      {!findings && <p class="pw-muted">Checking what the scores may hide…</p>}
      {findings?.length === 0 && <p class="pw-muted">The checks found nothing that misleads.</p>}
      <ul class="pw-findings">
        {findings?.map((finding) => (
          <Card key={finding.sentence} finding={finding} cells={cells} />
        ))}
      </ul>
    </Section>
  );
}
