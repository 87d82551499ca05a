import { useEffect, useRef } from "preact/hooks";
import { Figures } from "../controls/Figures";
import { Button } from "../controls/inputs";
import { Section } from "../controls/layout";
import { useTrait } from "../runtime/model";
import type { EntityRecord } from "./state";

/** The selected entity's results. */
export function RecordCard() {
  const [selected, select] = useTrait<string | null>("selected");
  const [record] = useTrait<EntityRecord | null>("_record");
  const card = useRef<HTMLElement>(null);
  // Under a long list, the card would open out of sight. Python's selections move nothing.
  useEffect(() => {
    const clicked = card.current?.closest(".pw-panes")?.contains(document.activeElement);
    if (clicked && record) card.current?.firstElementChild?.scrollIntoView({ block: "nearest" });
  }, [record]);
  if (selected === null || !record) return null;
  const { surprises } = record;
  const close = (
    <Button look="icon" icon="close" label="Close record" onClick={() => select(null)} />
  );
  return (
    <aside ref={card} class="pw-record" aria-busy={record.name !== selected}>
      <Section title={record.title} testId="record" aside={close}>
        <strong>{record.name}</strong>
        <Figures figures={record.figures} />
        <p>{record.verdict}</p>
      </Section>
      {surprises && (
        <Section title="Most surprising results" aside={<span class="pw-small">Chance</span>}>
          {!surprises.length && <p class="pw-muted">None: each went as the model expects.</p>}
          <ul class="pw-surprises">
            {surprises.map(({ opponent, result, times, chance }) => (
              <li key={result + opponent}>
                <span>
                  <span class="pw-muted">{result}</span>{" "}
                  <Button look="link" label={opponent} onClick={() => select(opponent)} />
                  {times !== "1" && <span class="pw-muted"> × {times}</span>}
                </span>
                <b>{chance}</b>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </aside>
  );
}
