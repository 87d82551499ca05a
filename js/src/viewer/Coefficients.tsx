import { Intervals } from "./Intervals";
import { pValue, significant } from "./numbers";
import { type Pages, type Term, useRows } from "./state";

function Row({ term }: { term: Term }) {
  const { lower, upper } = term;
  const known = lower !== null && upper !== null;
  const interval = known ? `${significant(lower)} to ${significant(upper)}` : "";
  return (
    <div class="pw-row" title={`${term.name}: ${interval || "not identified"}`}>
      <span class="pw-name">
        <span class="pw-clip">{term.name}</span>
        {term.kind !== "effect" && <span class="pw-tag">{term.kind}</span>}
      </span>
      <span class="pw-name pw-centred">
        {!known && (
          <span class="pw-tag" data-tone="warning">
            not identified
          </span>
        )}
      </span>
      <b>{known ? significant(term.estimate) : ""}</b>
      <span class="pw-muted">{interval}</span>
      <span class="pw-muted">{pValue(term.p_value)}</span>
    </div>
  );
}

export function Coefficients({ page }: { page: Pages["coefficients"] }) {
  const terms = useRows<Term>(page.rows);
  const explained = terms.filter((term) => term.note && term.lower !== null);
  return (
    <div class="pw-section">
      <Intervals
        kind="terms"
        spec={page.spec}
        rows={terms}
        headings={["Term", "", "Estimate", "95% interval", "p"]}
      >
        {terms.map((term) => (
          <Row key={term.name} term={term} />
        ))}
      </Intervals>
      {explained.map(({ name, note }) => (
        <p key={name} class="pw-explained">
          <b>{name}</b> {note}
        </p>
      ))}
      <p class="pw-small">{page.caption}</p>
    </div>
  );
}
