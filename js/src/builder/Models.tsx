import { Checkbox, type Options, Select } from "../controls/inputs";
import { Section } from "../controls/layout";
import { useTrait } from "../runtime/model";
import { LeaveOut } from "./LeaveOut";
import { DeclaredControl } from "./ModelControls";
import { Problem } from "./Problem";
import { ColumnSelect, DateOrder } from "./Roles";
import { type Choices, type ModelControl, toggled, useProblems } from "./state";

const SPLITS: Options<string | null> = [
  [null, "Nothing"],
  ["random", "At random"],
  ["group", "Whole groups"],
  ["time", "The latest"],
];
const SHARES = [0.1, 0.2, 0.25, 0.3, 0.5];

function HoldOut() {
  const [split, setSplit] = useTrait<string | null>("split");
  const [share, setShare] = useTrait<number>("test_share");
  const [groups] = useTrait<string[] | null>("groups");
  const [time] = useTrait<string | null>("time");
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
          empty={split === "group" ? groups?.[0] : (time ?? undefined)}
        />
      )}
      {split === "time" && time === null && <DateOrder />}
    </div>
  );
}

const drawn = (controls: ModelControl[]) =>
  controls.map((one) => <DeclaredControl key={one.trait} control={one} />);

export function Models({ choices }: { choices: Choices }) {
  const [wanted, setChosen] = useTrait<string[] | null>("model_names");
  const tune = useTrait<boolean>("tune");
  const { models, controls, tunable } = choices;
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
      {drawn(controls.filter((one) => one.kind !== "switch"))}
      <HoldOut />
      <LeaveOut section="split" />
      <div class="pw-switches">
        {drawn(controls.filter((one) => one.kind === "switch"))}
        {tunable && (
          <Checkbox
            label="Tune by grid search"
            hint="Picks the strength of the penalty by cross-validation"
            bind={tune}
          />
        )}
      </div>
    </Section>
  );
}
