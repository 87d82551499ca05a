import { Button, Field, NumberInput, type Options, Select } from "../controls/inputs";
import { useSetTraits, useTrait } from "../runtime/model";
import { useColumns } from "./state";

type Learner = "binned" | "tree";

const FOLDS = 4;
const LEARNERS: Options<Learner> = [
  ["binned", "Probability forecast"],
  ["tree", "ppscore's tree"],
];
const MISSING: Options<string> = [
  ["category", "Keep as a value"],
  ["drop", "Drop the row"],
];
/** What each learner does unless it is told otherwise. */
const OWN_WAYS = {
  binned: { classes: "Brier score", numbers: "ranked probability score", missing: "category" },
  tree: { classes: "Weighted F1", numbers: "mean absolute error", missing: "drop" },
};

function Method() {
  const [learner, setLearner] = useTrait<Learner>("learner");
  const [missing, setMissing] = useTrait<string | null>("missing");
  const own = OWN_WAYS[learner] ?? OWN_WAYS.binned;
  const metrics: Options<string | null> = [
    [null, own.classes],
    ["roc_auc", "ROC AUC"],
  ];
  return (
    <>
      <Select
        label="Learner"
        hint="The tree gives the numbers of the ppscore package, and scores many real predictors as 0."
        options={LEARNERS}
        bind={[learner, setLearner]}
      />
      <Select
        label="Metric for classes"
        hint={`Numbers are scored by the ${own.numbers}.`}
        options={metrics}
        bind={useTrait("metric")}
      />
      <Select
        label="Missing feature values"
        options={MISSING}
        bind={[missing ?? own.missing, (way) => setMissing(way === own.missing ? null : way)]}
      />
    </>
  );
}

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
          <span class="pw-splitter">
            {folds}{" "}
            <Button look="link" label={`Use ${FOLDS} folds`} onClick={() => setFolds(FOLDS)} />
          </span>
        </Field>
      )}
      <NumberInput label="Seed" placeholder="random" min={0} bind={useTrait("random_seed")} />
      {typeof folds === "number" && <Split />}
      <Method />
    </div>
  );
}
