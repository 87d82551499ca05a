import { Button } from "../controls/inputs";
import { Section } from "../controls/layout";
import { useAction, useTrait } from "../runtime/model";
import type { Finding, Pair } from "./state";

export function Findings() {
  const [findings] = useTrait<Finding[] | null>("_findings");
  const [, select] = useTrait<Pair | null>("selected");
  const [error] = useTrait<string>("error");
  const act = useAction();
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
        {findings?.map(({ title, sentence, pairs, fix }) => (
          <li key={sentence}>
            <strong>{title}</strong>
            <p>{sentence}</p>
            <div>
              {pairs.length > 0 && (
                <Button look="link" label="See the pair" onClick={() => select(pairs[0])} />
              )}
              {fix && <Button look="link" label={fix} onClick={() => act("fix", { sentence })} />}
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}
