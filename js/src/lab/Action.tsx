import type { ComponentChildren } from "preact";

interface Props {
  children: ComponentChildren;
  /** For a button whose text does not say it all. */
  label?: string;
  onClick: () => void;
  class?: string;
}

/** A button. Most replace the pane's content, so the second click of a double one is ignored. */
export function Action({ children, label, onClick, class: look = "pw-lab-action" }: Props) {
  return (
    <button
      type="button"
      class={look}
      aria-label={label}
      title={label}
      onClick={(event) => event.detail < 2 && onClick()}
    >
      {children}
    </button>
  );
}
