import { Chips } from "../controls/Chips";
import { Checkbox, Dropdown, type Options, Select } from "../controls/inputs";
import { Section } from "../controls/layout";
import { mapped, useMapping } from "../controls/mapping";
import { asOptions } from "../controls/text";
import { useSetTraits, useTrait } from "../runtime/model";
import { LeaveOut } from "./LeaveOut";
import { type Form, type Layout, type Slot, useProblems } from "./state";

const LISTS = ["alternatives", "decision"];
/** What labels mean depends on these. */
const SETTING_MEANINGS = ["outcome", "first", "second"];

export function ColumnSelect({ trait, label, required, empty }: Slot & { empty?: string }) {
  const [columns] = useTrait<string[]>("_columns");
  const [value] = useTrait<string | null>(trait);
  const setTraits = useSetTraits();
  const reset = SETTING_MEANINGS.includes(trait) && { meanings: mapped() };
  return (
    <Select<string | null>
      label={label}
      options={[[null, empty ?? (required ? "Choose…" : "None")], ...asOptions(columns)]}
      bind={[value, (column) => setTraits({ [trait]: column, ...reset })]}
      error={useProblems()[trait]}
    />
  );
}

function ColumnList({ trait, label }: Slot) {
  const [columns] = useTrait<string[]>("_columns");
  const [chosen, choose] = useTrait<string[] | null>(trait);
  const error = useProblems()[trait];
  return <Chips label={label} names={columns} bind={[chosen ?? [], choose]} error={error} />;
}

function Meanings({ meanings }: Form) {
  const [, give] = useMapping<string>("meanings");
  return (
    <div class="pw-meanings" data-testid="meanings">
      {meanings.labels.map(([label, meaning]) => (
        <div key={label} class="pw-field" data-invalid={meaning === null ? "" : undefined}>
          <code class="pw-clip" title={label}>
            {label}
          </code>
          <span class="pw-muted">means</span>
          <Dropdown<string | null>
            label={`Meaning of ${label}`}
            options={[
              ...(meaning === null ? [[null, "Choose…"] as const] : []),
              ...meanings.options,
            ]}
            bind={[meaning, (chosen) => give(label, chosen ?? undefined)]}
          />
        </div>
      ))}
    </div>
  );
}

const BEST: Options<boolean> = [
  [true, "Lowest, as a rank"],
  [false, "Highest, as points"],
];
const UNRANKED: Options<boolean> = [
  [true, "Comes last"],
  [false, "Did not take part"],
];

function RankOptions() {
  return (
    <>
      <Select label="Best value" options={BEST} bind={useTrait("ascending")} />
      <Select label="With no rank" options={UNRANKED} bind={useTrait("unranked_last")} />
    </>
  );
}

/** The layout, and the column that plays each of its roles. */
export function Roles() {
  const [layouts] = useTrait<Layout[]>("_layouts");
  const [name] = useTrait<string | null>("table_layout");
  const [form] = useTrait<Form | null>("_form");
  const once = useTrait<boolean>("one_row_per_game");
  const setTraits = useSetTraits();
  const problems = useProblems();
  const layout = layouts.find((one) => one.name === name);
  const titles = layouts.map((one) => [one.name, one.title] as const);
  const choose = (table_layout: string | null) =>
    setTraits({ table_layout, meanings: mapped(), features: null, link: null });
  return (
    <Section title="Task" testId="roles">
      <div class="pw-fields">
        <div class="pw-wide-field">
          <Select<string | null>
            label="Layout"
            options={layout ? titles : [[null, "Choose…"], ...titles]}
            bind={[name, choose]}
            error={problems.table_layout}
          />
        </div>
        {layout && name !== "counts" && (
          <ColumnSelect trait="weights" label="Weights" required={false} />
        )}
        {layout && <ColumnSelect trait="groups" label="Groups" required={false} />}
      </div>
      {layout && (
        <div class="pw-fields">
          {layout.slots.map((slot) =>
            LISTS.includes(slot.trait) ? (
              <div key={slot.trait} class="pw-wide-field">
                <ColumnList {...slot} />
              </div>
            ) : (
              <ColumnSelect key={slot.trait} {...slot} />
            ),
          )}
          {(name === "ranking_long" || name === "ranking_wide") && <RankOptions />}
        </div>
      )}
      {form && form.meanings.labels.length > 0 && <Meanings {...form} />}
      {once[0] && <Checkbox label="Keep one row per game" bind={once} />}
      <LeaveOut section="roles" />
    </Section>
  );
}
