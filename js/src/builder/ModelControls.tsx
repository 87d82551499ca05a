/** The controls that models declare in `pref_widgets/catalogue`, by kind. */
import { Checkbox, Select } from "../controls/inputs";
import { mapped, useMapping } from "../controls/mapping";
import { asOptions } from "../controls/text";
import { useSetTraits, useTrait } from "../runtime/model";
import { Problem } from "./Problem";
import type { ModelControl } from "./state";

type Of<Kind> = Extract<ModelControl, { kind: Kind }>;

const NESTS = ["A", "B", "C", "D", "E"];

function Switch({ trait, label, hint, value }: Of<"switch">) {
  const [set, onChange] = useTrait<boolean | null>(trait);
  return <Checkbox label={label} hint={hint} bind={[set ?? value, onChange]} />;
}

function Menu({ trait, label, hint, options, value }: Of<"menu">) {
  const [set, onChange] = useTrait<string | number | null>(trait);
  return (
    <div class="pw-fields">
      <Select label={label} hint={hint} options={options} bind={[set ?? value, onChange]} />
    </div>
  );
}

function Nests({ trait, items }: Of<"nests">) {
  const [nests] = useMapping<string[]>(trait);
  const setTraits = useSetTraits();
  const names = [...new Set([...nests.keys(), ...NESTS])].sort();
  const move = (entity: string, to: string | undefined) => {
    const moved = names.map((name): [string, string[]] => {
      const others = (nests.get(name) ?? []).filter((one) => one !== entity && items.includes(one));
      return [name, name === to ? [...others, entity] : others];
    });
    setTraits({ [trait]: mapped(moved.filter(([, members]) => members.length)) });
  };
  return (
    <div class="pw-fields">
      {items.map((entity) => (
        <Select<string | undefined>
          key={entity}
          label={entity}
          options={[[undefined, "Alone"], ...asOptions(names)]}
          bind={[names.find((n) => nests.get(n)?.includes(entity)), (to) => move(entity, to)]}
        />
      ))}
    </div>
  );
}

function Menus({ trait, items, options }: Of<"menus">) {
  const [values, set] = useMapping<string>(trait);
  return (
    <div class="pw-fields">
      {items.map((name) => (
        <Select
          key={name}
          label={name}
          options={options}
          bind={[values.get(name) ?? null, (value) => set(name, value ?? undefined)]}
        />
      ))}
    </div>
  );
}

export function DeclaredControl({ control }: { control: ModelControl }) {
  const problem = <Problem of={control.trait} />;
  if (control.kind === "switch" || control.kind === "menu") {
    return (
      <>
        {control.kind === "switch" ? <Switch {...control} /> : <Menu {...control} />}
        {problem}
      </>
    );
  }
  return (
    <fieldset class="pw-model-options" data-testid={control.trait}>
      <legend>{control.label}</legend>
      {control.kind === "nests" ? <Nests {...control} /> : <Menus {...control} />}
      {problem}
    </fieldset>
  );
}
