import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { useAction, useTrait } from "../runtime/model";
import { Icon } from "./icons";
import { Button } from "./inputs";

export function Header(props: { title: string; subtitle?: string; children?: ComponentChildren }) {
  return (
    <header class="pw-header">
      <div class="pw-heading">
        <strong>{props.title}</strong>
        <span>{props.subtitle}</span>
      </div>
      <div class="pw-tools">{props.children}</div>
    </header>
  );
}

export function Section(props: {
  title: string;
  testId?: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="pw-section" aria-label={props.title} data-testid={props.testId}>
      <div class="pw-section-title">
        <span>{props.title}</span>
        {props.aside}
      </div>
      {props.children}
    </section>
  );
}

export function Notice(props: { tone: "error" | "warning" | "info"; children: ComponentChildren }) {
  return (
    <div class={`pw-notice pw-${props.tone}`} role={props.tone === "error" ? "alert" : "status"}>
      <Icon name={props.tone === "info" ? "info" : "alert"} />
      <div>{props.children}</div>
    </div>
  );
}

interface Progress {
  label: string;
  fraction: number | null;
}

const SILENCE_MS = 2000;

/** The widget's error, and the progress of its long work with a button to cancel it. */
export function Status() {
  const [error] = useTrait<string>("error");
  const [progress] = useTrait<Progress | null>("_progress");
  const act = useAction();

  // Some hosts deliver updates only in reply to a message, and a busy server drops them.
  useEffect(() => {
    if (!progress) return;
    let waiting = true;
    const ask = async () => {
      await act("resend");
      if (waiting) timer = setTimeout(ask, SILENCE_MS);
    };
    let timer = setTimeout(ask, SILENCE_MS);
    return () => {
      waiting = false;
      clearTimeout(timer);
    };
  }, [progress, act]);

  return (
    <>
      {error && <Notice tone="error">{error}</Notice>}
      {progress && (
        <div class="pw-progress" data-testid="progress">
          <progress aria-label={progress.label} value={progress.fraction ?? undefined} />
          <span>{progress.label}</span>
          <Button label="Cancel" onClick={() => act("cancel")} />
        </div>
      )}
    </>
  );
}
