import { useState } from "preact/hooks";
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
import { Roles } from "./Roles";
import { Secondary } from "./Secondary";
import type { Choices, Form } from "./state";

function Footer() {
  const [code] = useTrait<string>("code");
  const [ready] = useTrait<boolean>("_ready");
  // A changed secondary table, which Fit takes up, may mend what stands in the way.
  const [changes] = useTrait<unknown[]>("_changes");
  const [stale] = useTrait<boolean>("_stale");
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
          disabled={!(ready || changes.length) || !!progress}
          onClick={() => act("fit")}
        />
        <span class="pw-muted" role="status">
          {viewer && stale && !progress && "The result below is from earlier settings."}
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

function Result() {
  const [reference] = useTrait<string | null>("_viewer");
  const [stale] = useTrait<boolean>("_stale");
  const viewer = useChildModel(reference);
  return (
    viewer && (
      <div class="pw-result" data-stale={stale ? "" : undefined}>
        <Root key={reference} model={viewer} />
      </div>
    )
  );
}

export function Builder() {
  const [subtitle] = useTrait<string>("_subtitle");
  const [reading] = useTrait<string>("_reading");
  const [code] = useTrait<string>("code");
  const [form] = useTrait<Form | null>("_form");
  const [choices] = useTrait<Choices | null>("_choices");
  return (
    <>
      <Header title="Task builder" subtitle={subtitle}>
        {code && <CopyCode code={code} />}
        {code && <DownloadReport />}
      </Header>
      <Stale />
      {reading && (
        <p class="pw-reading" data-testid="reading">
          <Icon name="check" />
          <span>
            <b>Recognised.</b> {reading}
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
      <Footer />
      <Status />
      <Result />
    </>
  );
}
