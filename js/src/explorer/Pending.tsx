import { Button } from "../controls/inputs";
import { useAction, useTrait } from "../runtime/model";

/** Stands in for a result that comes after the scores. */
export function Pending({ doing }: { doing: string }) {
  const [paused] = useTrait<boolean>("_paused");
  const [error] = useTrait<string>("error");
  const act = useAction();
  if (!paused) return <p class="pw-muted">{error ? "Not worked out." : `${doing}…`}</p>;
  return (
    <p class="pw-muted">
      Cancelled. <Button look="link" label="Resume" onClick={() => act("resume")} />
    </p>
  );
}
