import { Figures } from "../controls/Figures";
import { Button } from "../controls/inputs";
import { Notice, Section } from "../controls/layout";
import { useTrait } from "../runtime/model";
import { type Preview as Shape, useProblems } from "./state";

/** The task read back in words, and what would spoil a fit. */
export function Preview() {
  const [preview] = useTrait<Shape | null>("_preview");
  const [prompt] = useTrait<string>("_prompt");
  const [, keepOneRow] = useTrait<boolean>("one_row_per_game");
  const troubled = Object.keys(useProblems()).length > 0;
  if (!preview) {
    return (
      <Section title="Preview" testId="preview">
        <p class="pw-muted">{troubled ? "Mend what is marked in red to see the task." : prompt}</p>
      </Section>
    );
  }
  const { notes, warnings, mirrored } = preview;
  return (
    <Section title="Preview" testId="preview">
      <Figures figures={preview.counts} />
      <ol class="pw-sentences">
        {preview.sentences.map((parts, decision) => (
          <li key={decision}>
            {parts.map((part, at) => (at % 2 ? <b key={at}>{part}</b> : part))}
          </li>
        ))}
      </ol>
      {notes.length > 0 && <Notice tone="info">{notes.join(" ")}</Notice>}
      {warnings.length > 0 && <Notice tone="warning">{warnings.join(" ")}</Notice>}
      {mirrored && (
        <Notice tone="info">
          Games are listed twice, once from each side. Intervals and splits count each once.{" "}
          <Button look="link" label="Keep one row per game" onClick={() => keepOneRow(true)} />
        </Notice>
      )}
    </Section>
  );
}
