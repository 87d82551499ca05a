import { Field, NumberInput, type Options, Select } from "../controls/inputs";
import { useSetTraits, useTrait } from "../runtime/model";
import { useColumns } from "./state";

const LEARNERS: Options<string> = [
  ["tree", "Decision tree"],
  ["binned", "Binned"],
];
const METRICS: Options<string | null> = [
  [null, "Weighted F1"],
  ["roc_auc", "ROC AUC"],
];
const MISSING: Options<string> = [
  ["drop", "Drop the row"],
  ["category", "Keep as a value"],
];

/** One control for two traits: the split is shuffled, in row order, or by a column's groups. */
function Split() {
  const [split] = useTrait<string>("split");
  const [groups] = useTrait<string | null>("groups");
  const setTraits = useSetTraits();
  const options: Options<string> = [
    ["shuffled", "Shuffled"],
    ["time", "In row order (time)"],
    ...useColumns().map(({ name }) => [`:${name}`, `Grouped by ${name}`] as const),
  ];
  const choose = (choice: string) =>
    setTraits(
      choice.startsWith(":")
        ? { split: "shuffled", groups: choice.slice(1) }
        : { split: choice, groups: null },
    );
  return (
    <Select
      label="Split"
      hint="Which rows the model learns from, and which it is tested on"
      options={options}
      bind={[groups === null ? split : `:${groups}`, choose]}
    />
  );
}

export function SettingsDrawer() {
  const [folds, setFolds] = useTrait<number | string>("cross_validation");
  return (
    <div class="pw-drawer pw-settings" data-testid="settings">
      <NumberInput label="Sample" placeholder="all rows" min={2} bind={useTrait("sample")} />
      {typeof folds === "number" ? (
        <NumberInput label="Folds" min={2} bind={[folds, (value) => setFolds(value ?? folds)]} />
      ) : (
        <Field label="Folds">
          <span class="pw-splitter">{folds}</span>
        </Field>
      )}
      <NumberInput label="Seed" placeholder="random" min={0} bind={useTrait("random_seed")} />
      {typeof folds === "number" && <Split />}
      <Select
        label="Learner"
        hint="The tree is ppscore's. Binned does not fit noise, so it finds noisy trends."
        options={LEARNERS}
        bind={useTrait("learner")}
      />
      <Select
        label="Metric for classes"
        hint="ROC AUC suits a rare class. Numeric targets use the mean absolute error."
        options={METRICS}
        bind={useTrait("metric")}
      />
      <Select label="Missing feature values" options={MISSING} bind={useTrait("missing")} />
    </div>
  );
}
