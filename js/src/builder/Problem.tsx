import { useProblems } from "./state";

/** What stands in the way of the control whose trait is `of`, if anything. */
export function Problem({ of }: { of: string }) {
  const message = useProblems()[of];
  return message ? (
    <p class="pw-field-error" role="alert">
      {message}
    </p>
  ) : null;
}
