import { Figures } from "../controls/Figures";
import { Button } from "../controls/inputs";
import { Notice, Section } from "../controls/layout";
import { useSetTraits, useTrait } from "../runtime/model";
import { Sentence } from "./Question";
import { type Preview as Shape, useProblems } from "./state";

/** The task read back in words, and what would spoil a fit. */
export function Preview() {
  const [preview] = useTrait<Shape | null>("_preview");
  const [prompt] = useTrait<string>("_prompt");
  const [question] = useTrait<object | null>("_question");
  const setTraits = useSetTraits();
  const troubled = Object.keys(useProblems()).length > 0;
  if (!preview) {
    const waiting = troubled ? "Mend what is marked in red to see the task." : prompt;
    return (
      <Section title="Preview" testId="preview">
        <p class="pw-muted">{question ? "Pick a reading above to see the task." : waiting}</p>
      </Section>
    );
  }
  const { notes, warnings, timeOffer } = preview;
  return (
    <Section title="Preview" testId="preview">
      <Figures figures={preview.counts} />
      <ol class="pw-sentences">
        {preview.sentences.map((parts, decision) => (
          <li key={decision}>
            <Sentence parts={parts} />
          </li>
        ))}
      </ol>
      {notes.length > 0 && <Notice tone="info">{notes.join(" ")}</Notice>}
      {warnings.length > 0 && <Notice tone="warning">{warnings.join(" ")}</Notice>}
      {timeOffer && (
        <Notice tone="info">
          The dates are not used yet. {timeOffer.text}{" "}
          <Button
            look="link"
            label={timeOffer.drops ? "Use them, and leave out those rows" : "Use them"}
            onClick={() =>
              setTraits({
                time: timeOffer.column,
                ...(timeOffer.drops && { drop_incomplete: true }),
              })
            }
          />
        </Notice>
      )}
    </Section>
  );
}
