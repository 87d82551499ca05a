import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { CopyCode, DownloadReport } from "../controls/exports";
import { Icon } from "../controls/icons";
import { Button } from "../controls/inputs";
import { Header, Status } from "../controls/layout";
import { useAction, useChildModel, useTrait } from "../runtime/model";
import { Root } from "../runtime/Root";
import { Stale } from "../runtime/Stale";
import { Features } from "./Features";
import { Models } from "./Models";
import { Preview } from "./Preview";
import { Question } from "./Question";
import { Roles } from "./Roles";
import { Secondary } from "./Secondary";
import {
  type Question as Asked,
  type Choices,
  type Form,
  type Reading,
  useEarlierResult,
  useTablesChanged,
} from "./state";

function Footer({ onFit }: { onFit: () => void }) {
  const [code] = useTrait<string>("code");
  const [ready] = useTrait<boolean>("_ready");
  // A changed secondary table, which Fit takes up, may mend what stands in the way.
  const changed = useTablesChanged();
  const stale = useEarlierResult();
  const [viewer] = useTrait<string | null>("_viewer");
  const [progress] = useTrait<object | null>("_progress");
  const [showing, setShowing] = useState(false);
  const act = useAction();
  return (
    <div class="pw-footer">
      <div>
        <Button
          look="primary"
          label="Fit"
          disabled={!(ready || changed) || !!progress}
          onClick={() => {
            onFit();
            void act("fit");
          }}
        />
        <span class="pw-muted" role="status">
          {viewer && stale && !progress && "The result below is from earlier settings or data."}
        </span>
        {code && (
          <Button
            look="link"
            label={showing ? "Hide code" : "Show code"}
            onClick={() => setShowing(!showing)}
          />
        )}
      </div>
      {showing && code && <pre class="pw-code">{code}</pre>}
    </div>
  );
}

/** How long a new result is kept in view while its chart is drawn and it grows. */
const GROWING_MS = 1500;

/** `awaited` says that Fit was pressed in this view, so that the next result should be seen. */
function Result({ awaited }: { awaited: RefObject<boolean> }) {
  const box = useRef<HTMLDivElement>(null);
  const [reference] = useTrait<string | null>("_viewer");
  const stale = useEarlierResult();
  const viewer = useChildModel(reference);
  useEffect(() => {
    const result = box.current;
    if (!viewer || !result || !awaited.current) return;
    awaited.current = false;
    const sizes = new ResizeObserver(() => result.scrollIntoView({ block: "nearest" }));
    const stop = () => sizes.disconnect();
    sizes.observe(result);
    const timer = setTimeout(stop, GROWING_MS);
    window.addEventListener("wheel", stop, { once: true, passive: true });
    return () => {
      stop();
      clearTimeout(timer);
      window.removeEventListener("wheel", stop);
    };
  }, [viewer, awaited]);
  return (
    viewer && (
      <div ref={box} class="pw-result" data-stale={stale ? "" : undefined}>
        <Root key={reference} model={viewer} />
      </div>
    )
  );
}

export function Builder() {
  const [subtitle] = useTrait<string>("_subtitle");
  const [reading] = useTrait<Reading | null>("_reading");
  const [code] = useTrait<string>("code");
  const [form] = useTrait<Form | null>("_form");
  const [choices] = useTrait<Choices | null>("_choices");
  const [question] = useTrait<Asked | null>("_question");
  const awaited = useRef(false);
  return (
    <>
      <Header title="Task builder" subtitle={subtitle}>
        {code && <CopyCode code={code} />}
        {code && <DownloadReport />}
      </Header>
      <Stale />
      {question && <Question {...question} />}
      {reading && !question && (
        <p class="pw-reading" data-testid="reading">
          <Icon name={reading.recognised ? "check" : "info"} />
          <span>
            <b>{reading.recognised ? "Recognised." : "As you set it."}</b> {reading.text}
          </span>
        </p>
      )}
      <div class="pw-builder">
        <div class="pw-stack">
          <Roles />
          {form && <Secondary form={form} />}
          {form && <Features form={form} />}
        </div>
        <aside class="pw-preview">
          <Preview />
        </aside>
        {choices && <Models choices={choices} />}
      </div>
      <Footer
        onFit={() => {
          awaited.current = true;
        }}
      />
      <Status />
      <Result awaited={awaited} />
    </>
  );
}
