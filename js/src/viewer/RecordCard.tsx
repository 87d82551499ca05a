import { useEffect, useRef } from "preact/hooks";
import { Figures } from "../controls/Figures";
import { Button } from "../controls/inputs";
import { Section } from "../controls/layout";
import { useTrait } from "../runtime/model";
import { unpack } from "../runtime/table";
import { percent, tally } from "./numbers";
import type { EntityRecord } from "./state";

interface Surprise {
  opponent: string;
  result: "won" | "drew" | "lost";
  times: number;
  probability: number;
}

const VERBS = { won: "Beat", drew: "Drew with", lost: "Lost to" };

function verdict({ won, drew, expected }: EntityRecord, meetings: number): string {
  const [taken, due] = [won + drew / 2, expected].map((wins) => percent(wins / meetings));
  return `It took ${taken} of the wins${taken === due ? "" : `, where the model expects ${due}`}.`;
}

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
  const { won, drew, lost } = record;
  const surprises = unpack<Surprise>(record.surprises);
  const meetings = won + drew + lost;
  const figures: [string, number][] = record.games
    ? [
        ["won", won],
        ["drawn", drew],
        ["lost", lost],
      ]
    : [
        ["times above another", won],
        ["times below", lost],
      ];
  const close = (
    <Button look="icon" icon="close" label="Close record" onClick={() => select(null)} />
  );
  return (
    <aside ref={card} class="pw-record" aria-busy={record.name !== selected}>
      <Section
        title={`Record in the ${record.given ? "test" : "fitted"} data`}
        testId="record"
        aside={close}
      >
        <strong>{record.name}</strong>
        <Figures figures={figures.map(([label, value]) => [label, tally(value)])} />
        <p>{meetings ? verdict(record, meetings) : "It met no other entity in these decisions."}</p>
      </Section>
      {meetings > 0 && (
        <Section title="Most surprising results" aside={<span class="pw-small">Chance</span>}>
          {!surprises.length && <p class="pw-muted">None: each went as the model expects.</p>}
          <ul class="pw-surprises">
            {surprises.map(({ opponent, result, times, probability }) => (
              <li key={result + opponent}>
                <span>
                  <span class="pw-muted">{VERBS[result]}</span>{" "}
                  <Button look="link" label={opponent} onClick={() => select(opponent)} />
                  {times !== 1 && <span class="pw-muted"> × {tally(times)}</span>}
                </span>
                <b>{probability < 0.001 ? "< 0.1%" : percent(probability)}</b>
              </li>
            ))}
          </ul>
        </Section>
      )}
    </aside>
  );
}
