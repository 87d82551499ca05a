import { Section } from "../controls/layout";
import { useTrait } from "../runtime/model";
import { Pending } from "./Pending";
import type { Drift } from "./state";

/** The columns that tell the two tables of a difference apart. */
export function DriftList() {
  const [drift] = useTrait<Drift[] | null>("_drift");
  return (
    <Section
      title="Drift"
      testId="drift"
      aside={<span class="pw-muted">{drift?.length || ""}</span>}
    >
      {!drift && <Pending doing="Comparing the columns" />}
      {drift?.length === 0 && <p class="pw-muted">No column tells the two tables apart.</p>}
      <ul class="pw-drift">
        {drift?.map(({ name, score, text, note }) => (
          <li key={name + note}>
            <strong title={name}>{name}</strong>
            <b title="How well it tells the two tables apart, from 0 to 1">{score ? text : ""}</b>
            <p class="pw-muted">{note}</p>
          </li>
        ))}
      </ul>
    </Section>
  );
}
