import { Chips } from "../controls/Chips";
import { Checkbox, Dropdown, type Options, Select } from "../controls/inputs";
import { Section } from "../controls/layout";
import { mapped, useMapping } from "../controls/mapping";
import { asOptions } from "../controls/text";
import { useSetTraits, useTrait } from "../runtime/model";
import { LeaveOut } from "./LeaveOut";
import { type Form, type Layout, type LayoutOption, type Role, useProblems } from "./state";

interface Picker {
  trait: string;
  label: string;
  required: boolean;
  empty?: string;
  /** Other traits to set with it. */
  resets?: object;
}

export function ColumnSelect({ trait, label, required, empty, resets }: Picker) {
  const [columns] = useTrait<string[]>("_columns");
  const [value] = useTrait<string | null>(trait);
  const setTraits = useSetTraits();
  return (
    <Select<string | null>
      label={label}
      options={[[null, empty ?? (required ? "Choose…" : "None")], ...asOptions(columns)]}
      bind={[value, (column) => setTraits({ [trait]: column, ...resets })]}
      error={useProblems()[trait]}
    />
  );
}

function ColumnList({ trait, label }: Picker) {
  const [columns] = useTrait<string[]>("_columns");
  const [chosen, choose] = useTrait<string[] | null>(trait);
  const error = useProblems()[trait];
  return (
    <div class="pw-wide-field">
      <Chips label={label} names={columns} bind={[chosen ?? [], choose]} error={error} />
    </div>
  );
}

const DATE_ORDERS: Options<boolean | null> = [
  [null, "Choose…"],
  [true, "Day first"],
  [false, "Month first"],
];

/** Shown only for dates that could be read either way. */
export function DateOrder() {
  const [asked] = useTrait<boolean>("_asks_day_first");
  const dayFirst = useTrait<boolean | null>("day_first");
  const error = useProblems().day_first;
  return asked ? (
    <Select label="Dates" options={DATE_ORDERS} bind={dayFirst} error={error} />
  ) : null;
}

function RoleField(role: Role & { resets?: object }) {
  return role.many ? (
    <ColumnList trait={role.name} {...role} />
  ) : (
    <ColumnSelect trait={role.name} {...role} />
  );
}

function OptionField({ name, label, choices }: LayoutOption) {
  const [value, choose] = useTrait<string | number | boolean | null>(name);
  const shown = choices.find(([one]) => one === value) ?? choices[0];
  return (
    <div class="pw-wide-field">
      <Select label={label} options={choices} bind={[shown[0], choose]} />
    </div>
  );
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

/** The layout, and the column that plays each of its roles. */
export function Roles() {
  const [layouts] = useTrait<Layout[]>("_layouts");
  const [name] = useTrait<string | null>("table_layout");
  const [form] = useTrait<Form | null>("_form");
  const once = useTrait<boolean>("one_row_per_game");
  const [time] = useTrait<string | null>("time");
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
      </div>
      {layout && (
        <div class="pw-fields">
          {layout.roles.map((role) => (
            <RoleField key={role.name} {...role} resets={{ meanings: mapped() }} />
          ))}
          {layout.options.map((option) => (
            <OptionField key={option.name} {...option} />
          ))}
        </div>
      )}
      {form && form.meanings.labels.length > 0 && <Meanings {...form} />}
      {layout && layout.sharedRoles.length > 0 && (
        <div class="pw-fields pw-shared-roles">
          {layout.sharedRoles.map((role) => (
            <RoleField key={role.name} {...role} />
          ))}
          {time !== null && <DateOrder />}
        </div>
      )}
      {once[0] && <Checkbox label="Keep one row per game" bind={once} />}
      <LeaveOut section="roles" />
    </Section>
  );
}
