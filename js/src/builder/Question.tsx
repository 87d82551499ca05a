import { Icon } from "../controls/icons";
import { useAction } from "../runtime/model";
import type { Question as Shape } from "./state";

/** A decision in words, with the entities' names in bold. */
export const Sentence = ({ parts }: { parts: string[] }) => (
  <>{parts.map((part, at) => (at % 2 ? <b key={at}>{part}</b> : part))}</>
);

/** The readings that the table leaves open. Nothing can be fitted until one is picked. */
export function Question({ text, row, answers }: Shape) {
  const act = useAction();
  return (
    <div class="pw-question" data-testid="question">
      <p>
        <Icon name="info" />
        <span>
          <b>{answers.length > 1 ? "Which is it?" : "Is this right?"}</b> {text}
        </span>
      </p>
      {row && (
        <p class="pw-small">
          Take the row <code>{row}</code>
        </p>
      )}
      <div class="pw-answers">
        {answers.map((answer, number) => (
          <button key={answer.text} type="button" onClick={() => void act("answer", { number })}>
            <span>{answer.text}</span>
            <span class="pw-muted">
              <Sentence parts={answer.example} />
            </span>
          </button>
        ))}
      </div>
    </div>
  );
}
