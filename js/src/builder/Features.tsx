import { useMemo, useState } from "preact/hooks";
import { Button, Checkbox } from "../controls/inputs";
import { Section } from "../controls/layout";
import { useTrait } from "../runtime/model";
import { LeaveOut } from "./LeaveOut";
import { Problem } from "./Problem";
import { type Feature, type Form, toggled, useProblems } from "./state";

const FIRST_PAGE = 10;

function Row(props: { feature: Feature; used: boolean; onToggle: (on: boolean) => void }) {
  const { name, columns, score, note, detail, leaking, usable, secondary, codable } = props.feature;
  const [levels, setLevels] = useTrait<string[]>("levels");
  return (
    <li data-leaking={leaking ? "" : undefined}>
      <Checkbox
        label={name}
        hint={columns || name}
        disabled={!usable}
        bind={[props.used, props.onToggle]}
      />
      <span class="pw-feature-notes">
        {note && (
          <span class="pw-tag" data-tone={leaking ? "danger" : ""} title={detail || note}>
            {note}
          </span>
        )}
        <span class="pw-small pw-clip">{secondary ? "secondary table" : columns}</span>
        {codable && (
          <Checkbox
            label="as levels"
            hint={`Give each value of ${name} its own effect, in place of one slope`}
            bind={[levels.includes(name), (on) => setLevels(toggled(levels, name, on))]}
          />
        )}
      </span>
      {score !== null && <i style={{ "--share": `${100 * score}%` }} />}
      {score !== null && <b>{score.toFixed(2)}</b>}
    </li>
  );
}

/** Candidate features, those that say most about the outcome first. */
export function Features({ form }: { form: Form }) {
  const [wanted, setWanted] = useTrait<string[] | null>("features");
  const [all, setAll] = useState(false);
  const error = useProblems().features;
  const features = useMemo(
    () => form.features.toSorted((a, b) => (b.score ?? -1) - (a.score ?? -1)),
    [form.features],
  );
  if (!features.length && !error) return null;
  // Only names that are on the list, so that any tick also clears a name that is not.
  const used = features
    .filter((one) => wanted?.includes(one.name) ?? one.used)
    .map((one) => one.name);
  const shown = features.filter(
    (one, at) => all || at < FIRST_PAGE || one.secondary || used.includes(one.name),
  );
  const heading = <span class="pw-small">Predictive power</span>;
  return (
    <Section title="Features" testId="features" aside={heading}>
      <ul class="pw-features">
        {shown.map((feature) => (
          <Row
            key={feature.name}
            feature={feature}
            used={used.includes(feature.name)}
            onToggle={(on) => setWanted(toggled(used, feature.name, on))}
          />
        ))}
      </ul>
      {shown.length < features.length && (
        <Button look="link" label={`Show all ${features.length}`} onClick={() => setAll(true)} />
      )}
      <Problem of="features" />
      <LeaveOut section="features" />
    </Section>
  );
}
