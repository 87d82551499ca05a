import { Checkbox, type Options, Select } from "../controls/inputs";
import { Section } from "../controls/layout";
import { mapped, useMapping } from "../controls/mapping";
import { asOptions } from "../controls/text";
import { useSetTraits, useTrait } from "../runtime/model";
import { LeaveOut } from "./LeaveOut";
import { Problem } from "./Problem";
import { ColumnSelect } from "./Roles";
import { type Choices, toggled, useProblems } from "./state";

const NESTS = ["A", "B", "C", "D", "E"];
const DISTRIBUTIONS: Options<string | undefined> = [
  [undefined, "Fixed"],
  ["normal", "Normal"],
  ["lognormal", "Log-normal, positive"],
  ["negative lognormal", "Log-normal, negative"],
];
const SPLITS: Options<string | null> = [
  [null, "Nothing"],
  ["random", "At random"],
  ["group", "Whole groups"],
  ["time", "The latest"],
];
const DATE_ORDERS: Options<boolean | null> = [
  [null, "Choose…"],
  [true, "Day first"],
  [false, "Month first"],
];
const SHARES = [0.1, 0.2, 0.25, 0.3, 0.5];

function Nests({ entities }: Choices) {
  const [nests] = useMapping<string[]>("nests");
  const setTraits = useSetTraits();
  const names = [...new Set([...nests.keys(), ...NESTS])].sort();
  const move = (entity: string, to: string | undefined) => {
    const moved = names.map((name): [string, string[]] => {
      const others = (nests.get(name) ?? []).filter(
        (one) => one !== entity && entities.includes(one),
      );
      return [name, name === to ? [...others, entity] : others];
    });
    setTraits({ nests: mapped(moved.filter(([, members]) => members.length)) });
  };
  return (
    <fieldset class="pw-model-options" data-testid="nests">
      <legend>Nests</legend>
      <div class="pw-fields">
        {entities.map((entity) => (
          <Select<string | undefined>
            key={entity}
            label={entity}
            options={[[undefined, "Alone"], ...asOptions(names)]}
            bind={[names.find((n) => nests.get(n)?.includes(entity)), (to) => move(entity, to)]}
          />
        ))}
      </div>
      <Problem of="nests" />
    </fieldset>
  );
}

function RandomCoefficients({ varying }: Choices) {
  const [random, set] = useMapping<string>("random");
  return (
    <fieldset class="pw-model-options" data-testid="random">
      <legend>Random coefficients</legend>
      <div class="pw-fields">
        {varying.map((name) => (
          <Select
            key={name}
            label={name}
            options={DISTRIBUTIONS}
            bind={[random.get(name), (distribution) => set(name, distribution)]}
          />
        ))}
      </div>
      <Problem of="random" />
    </fieldset>
  );
}

function HoldOut() {
  const [split, setSplit] = useTrait<string | null>("split");
  const [share, setShare] = useTrait<number>("test_share");
  const [groups] = useTrait<string | null>("groups");
  const [asksOrder] = useTrait<boolean>("_asks_day_first");
  const dayFirst = useTrait<boolean | null>("day_first");
  const problems = useProblems();
  const shares = [...new Set([...SHARES, share])].sort();
  return (
    <div class="pw-fields">
      <Select
        label="Hold out"
        hint="Decisions kept from the fit, to judge it on"
        options={SPLITS}
        bind={[split, setSplit]}
        error={problems.split}
      />
      {split && (
        <Select
          label="Share"
          options={shares.map((value) => [value, `${Math.round(100 * value)}%`])}
          bind={[share, setShare]}
        />
      )}
      {(split === "group" || split === "time") && (
        <ColumnSelect
          trait="split_column"
          label={`${split === "time" ? "Time" : "Group"} column`}
          required
          empty={split === "group" && groups !== null ? groups : undefined}
        />
      )}
      {split === "time" && asksOrder && (
        <Select label="Dates" options={DATE_ORDERS} bind={dayFirst} error={problems.day_first} />
      )}
    </div>
  );
}

export function Models({ choices }: { choices: Choices }) {
  const [wanted, setChosen] = useTrait<string[] | null>("model_names");
  const [wantedAdvantage, setAdvantage] = useTrait<boolean | null>("position_effect");
  const tune = useTrait<boolean>("tune");
  const { models, advantage } = choices;
  // The user's own ticks show at once. Python's stand in where none of them suits the task.
  const suiting = wanted?.filter((key) => models.some(([known]) => known === key));
  const chosen = suiting && (suiting.length || !wanted?.length) ? suiting : choices.chosen;
  return (
    <Section title="Models" testId="models">
      <div class="pw-models">
        {models.map(([key, title, hint]) => (
          <Checkbox
            key={key}
            label={title}
            hint={hint}
            bind={[chosen.includes(key), (on) => setChosen(toggled(chosen, key, on))]}
          />
        ))}
      </div>
      <Problem of="model_names" />
      {choices.entities.length > 0 && <Nests {...choices} />}
      {choices.varying.length > 0 && <RandomCoefficients {...choices} />}
      <HoldOut />
      <LeaveOut section="split" />
      <div class="pw-switches">
        {advantage !== null && (
          <Checkbox
            label="First side has an advantage"
            hint="Such as playing at home, or being shown first"
            bind={[wantedAdvantage ?? advantage, setAdvantage]}
          />
        )}
        <Checkbox
          label="Tune by grid search"
          hint="Picks the strength of the penalty by cross-validation"
          bind={tune}
        />
      </div>
    </Section>
  );
}
