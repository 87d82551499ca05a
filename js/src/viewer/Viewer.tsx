import { DownloadChart } from "../controls/DownloadChart";
import { CopyCode, DownloadCsv, DownloadReport } from "../controls/exports";
import { Button, Dropdown, type Options, useSettling } from "../controls/inputs";
import { Header, Notice, Status } from "../controls/layout";
import { asOptions } from "../controls/text";
import { useAction, useTrait } from "../runtime/model";
import { Stale } from "../runtime/Stale";
import { Run, Stack } from "./Blocks";
import { SearchContext } from "./Control";
import { RecordCard } from "./RecordCard";
import type { Block, Page } from "./state";

export function Viewer() {
  const [page] = useTrait<Page | null>("_page");
  const [subtitle] = useTrait<string>("_subtitle");
  const [code] = useTrait<string>("code");
  const [models] = useTrait<string[]>("_model_names");
  const [model, setModel] = useTrait<string>("model_name");
  const [views] = useTrait<Options<string>>("_views");
  const [wanted, setView] = useTrait<string>("view");
  const [notes] = useTrait<Block[]>("_notes");
  const [controls] = useTrait<Block[]>("_controls");
  const search = useSettling(useTrait<string>("search"));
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
        {page?.hasChart !== false && (
          <DownloadChart label="Chart" action="chart_spec" file={`${view}.svg`} />
        )}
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
      <Run blocks={notes} />
      <SearchContext.Provider value={search}>
        <div
          class="pw-page"
          role="tabpanel"
          aria-busy={!!(progress || error) || page?.view !== view}
        >
          {controls.length > 0 && (
            <div class="pw-toolbar">
              <Run blocks={controls} />
            </div>
          )}
          <div class="pw-panes">
            {page && <Stack key={page.view} blocks={page.blocks} />}
            <RecordCard />
          </div>
        </div>
      </SearchContext.Provider>
    </>
  );
}
