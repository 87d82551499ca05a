import { useMemo, useRef, useState } from "preact/hooks";
import { CopyCode, DownloadCsv, DownloadReport } from "../controls/exports";
import {
  type Binding,
  Button,
  type Options,
  Search,
  Segmented,
  Select,
  Slider,
  useSettling,
} from "../controls/inputs";
import { Header, Notice, Section, Status } from "../controls/layout";
import { asOptions, matches } from "../controls/text";
import { useAction, useSetTraits, useTrait } from "../runtime/model";
import { Stale } from "../runtime/Stale";
import { Bars } from "./Bars";
import { ColumnsDrawer } from "./ColumnsDrawer";
import { DriftList } from "./DriftList";
import { Findings } from "./Findings";
import { Heatmap } from "./Heatmap";
import { Interactions } from "./Interactions";
import { Keep } from "./Keep";
import { PairCard } from "./PairCard";
import { SettingsDrawer } from "./SettingsDrawer";
import { Strongest } from "./Strongest";
import { type Layout, type Measure, type Pair, useCells, useColumns } from "./state";

const ORDERS: Options<string> = [
  ["table", "As in the table"],
  ["strength", "By strength"],
  ["cluster", "By cluster"],
];

/** One control for two traits: the measure and, for a difference, the second table. */
function MeasureSelect() {
  const [measure] = useTrait<Measure>("measure");
  const [other] = useTrait<string | null>("compare_name");
  const [measures] = useTrait<Options<string>>("_measures");
  const [tables] = useTrait<string[]>("_other_tables");
  const setTraits = useSetTraits();
  const options = [...measures, ...tables.map((n) => [`:${n}`, `Difference from ${n}`] as const)];
  const choose = (choice: string) =>
    setTraits(
      choice.startsWith(":")
        ? { measure: "difference", compare_name: choice.slice(1) }
        : { measure: choice },
    );
  const current = measure === "difference" ? `:${other ?? tables[0]}` : measure;
  return <Select label="Show" options={options} bind={[current, choose]} />;
}

function Toolbar(props: { search: Binding<string>; threshold: Binding<number> }) {
  const [target, setTarget] = useTrait<string | null>("target");
  const [selected] = useTrait<Pair | null>("selected");
  const order = useTrait<string>("order");
  const names = useColumns().map(({ name }) => name);
  const lastTarget = useRef(target);
  if (target !== null) lastTarget.current = target;
  const likelyTarget = selected?.[1] ?? lastTarget.current ?? names[names.length - 1];
  return (
    <div class="pw-toolbar pw-explorer-toolbar">
      <Segmented
        label="View"
        options={[
          [false, "Matrix"],
          [true, "Target"],
        ]}
        bind={[target !== null, (wanted) => setTarget(wanted ? (target ?? likelyTarget) : null)]}
      />
      {target === null ? (
        <Select label="Order" options={ORDERS} bind={order} />
      ) : (
        <Select label="Target" options={asOptions(names)} bind={[target, setTarget]} />
      )}
      <MeasureSelect />
      <Slider label="Threshold" min={0} max={1} step={0.01} bind={props.threshold} />
      <Search label={target === null ? "Search targets" : "Search features"} bind={props.search} />
    </div>
  );
}

function Results(props: { layout: Layout; search: string; threshold: number }) {
  const { layout, search, threshold } = props;
  const cells = useCells(layout);
  const [selected] = useTrait<Pair | null>("selected");
  const [order] = useTrait<string>("order");
  const [orders] = useTrait<Record<string, number[]>>("_orders");
  const [progress] = useTrait<object | null>("_progress");
  const [cancelled] = useTrait<boolean>("_cancelled");
  const [findings] = useTrait<object | null>("_findings");
  const features = useMemo(
    () => orders[order]?.map((position) => layout.names[position]) ?? layout.names,
    [layout, orders, order],
  );
  const targets = useMemo(() => features.filter((n) => matches(n, search)), [features, search]);
  const isMatrix = layout.target === null;
  const finished = findings !== null || (!progress && !cancelled);
  return (
    <>
      <div class="pw-results">
        <div class="pw-main">
          {!isMatrix && <Bars {...{ cells, search, threshold }} />}
          {isMatrix && !targets.length && <p class="pw-empty">No column matches the search.</p>}
          {isMatrix && targets.length > 0 && (
            <Heatmap {...{ cells, features, targets, threshold }} measure={layout.measure} />
          )}
        </div>
        <aside class="pw-side">
          {selected && <PairCard selected={selected} />}
          {!selected && isMatrix && (finished || cells.length > 0) && <Strongest cells={cells} />}
          {!selected && !isMatrix && (
            <Section title="Pair">
              <p class="pw-muted">Click a feature to plot it against the target.</p>
            </Section>
          )}
          {finished && layout.measure === "difference" && <DriftList />}
          {finished && <Findings cells={cells} />}
        </aside>
      </div>
      {finished && !isMatrix && (
        <div class="pw-results">
          <Keep search={search} />
          <aside class="pw-side">
            <Interactions />
          </aside>
        </div>
      )}
    </>
  );
}

export function Explorer() {
  const [layout] = useTrait<Layout | null>("_layout");
  const [subtitle] = useTrait<string>("_subtitle");
  const [code] = useTrait<string>("code");
  const [cancelled] = useTrait<boolean>("_cancelled");
  const search = useSettling(useTrait<string>("search"));
  const threshold = useSettling(useTrait<number>("threshold"));
  const [drawer, setDrawer] = useState<string | null>(null);
  const [progress] = useTrait<object | null>("_progress");
  const [findings] = useTrait<object | null>("_findings");
  const partial = cancelled || (progress !== null && findings === null);
  const usable = useColumns().length > 0;
  const act = useAction();
  const toggle = (name: string) => ({
    label: name,
    expanded: drawer === name,
    onClick: () => setDrawer(drawer === name ? null : name),
  });
  return (
    <>
      <Header title="Predictive power" subtitle={subtitle}>
        {usable && <Button look="tool" icon="columns" {...toggle("Columns")} />}
        {usable && <Button look="tool" icon="sliders" {...toggle("Settings")} />}
        {layout && <CopyCode code={code} />}
        {layout && (
          <DownloadCsv
            label="Download"
            action="csv"
            file={partial ? "scores-so-far.csv" : "scores.csv"}
          />
        )}
        {layout && <DownloadReport />}
      </Header>
      <Stale />
      {drawer === "Columns" && <ColumnsDrawer />}
      {drawer === "Settings" && <SettingsDrawer />}
      {usable && <Toolbar search={search} threshold={threshold} />}
      <Status />
      {cancelled && (
        <Notice tone="warning">
          Cancelled, so some pairs have no score.{" "}
          <Button look="link" label="Resume" onClick={() => act("resume")} />
        </Notice>
      )}
      {layout?.remark && <Notice tone="info">{layout.remark}</Notice>}
      {layout && <Results layout={layout} search={search[0]} threshold={threshold[0]} />}
    </>
  );
}
