import { DownloadChart } from "../controls/DownloadChart";
import { CopyCode, DownloadCsv, DownloadReport } from "../controls/exports";
import { Button, Dropdown, type Options } from "../controls/inputs";
import { Header, Notice, Status } from "../controls/layout";
import { asOptions } from "../controls/text";
import { Chart } from "../runtime/Chart";
import { useAction, useTrait } from "../runtime/model";
import { Stale } from "../runtime/Stale";
import { Coefficients } from "./Coefficients";
import { Evaluation } from "./Evaluation";
import { HeadToHead } from "./HeadToHead";
import { Leaderboard } from "./Leaderboard";
import type { Page, Pages } from "./state";
import { WhatIf } from "./WhatIf";

function Tuning({ page }: { page: Pages["tuning"] }) {
  return (
    <div class="pw-section" data-testid="tuning">
      <p class="pw-explained">
        <b>Best</b> {page.best}
      </p>
      <div class="pw-plot">
        <Chart spec={page.spec} />
      </div>
      <p class="pw-small">{page.caption}</p>
    </div>
  );
}

function Content({ page }: { page: Page }) {
  switch (page.view) {
    case "leaderboard":
      return <Leaderboard page={page} />;
    case "head_to_head":
      return <HeadToHead page={page} />;
    case "what_if":
      return <WhatIf page={page} />;
    case "coefficients":
      return <Coefficients page={page} />;
    case "evaluation":
      return <Evaluation page={page} />;
    case "tuning":
      return <Tuning page={page} />;
  }
}

export function Viewer() {
  const [page] = useTrait<Page | null>("_page");
  const [subtitle] = useTrait<string>("_subtitle");
  const [code] = useTrait<string>("code");
  const [models] = useTrait<string[]>("_model_names");
  const [model, setModel] = useTrait<string>("model_name");
  const [views] = useTrait<Options<string>>("_views");
  const [wanted, setView] = useTrait<string>("view");
  const [notes] = useTrait<["error" | "warning", string][]>("_notes");
  const [progress] = useTrait<object | null>("_progress");
  const [cancelled] = useTrait<boolean>("_cancelled");
  const [error] = useTrait<string>("error");
  const act = useAction();
  const view = views.some(([name]) => name === wanted) ? wanted : views[0][0];
  const several = models.length > 1;
  return (
    <>
      <Header title={several ? `${models.length} models` : model} subtitle={subtitle}>
        <CopyCode code={code} />
        <DownloadCsv label="Table" action="csv" file={`${view}.csv`} />
        <DownloadChart label="Chart" action="chart_spec" file={`${view}.svg`} />
        <DownloadReport />
      </Header>
      <Stale />
      <div class="pw-tabs">
        <div role="tablist">
          {views.map(([name, title]) => (
            <button
              key={name}
              type="button"
              role="tab"
              aria-selected={name === view}
              onClick={() => setView(name)}
            >
              {title}
            </button>
          ))}
        </div>
        {several && <Dropdown label="Model" options={asOptions(models)} bind={[model, setModel]} />}
      </div>
      <Status />
      {cancelled && (
        <Notice tone="warning">
          Cancelled. <Button look="link" label="Resume" onClick={() => act("resume")} />
        </Notice>
      )}
      {notes.map(([tone, text]) => (
        <Notice key={text} tone={tone}>
          {text}
        </Notice>
      ))}
      <div class="pw-page" role="tabpanel" aria-busy={!!(progress || error) || page?.view !== view}>
        {page && <Content page={page} />}
      </div>
    </>
  );
}
