import { useRef } from "preact/hooks";
import { Chips } from "../controls/Chips";
import { type Binding, Button, NumberInput, Select } from "../controls/inputs";
import { Section } from "../controls/layout";
import { type Mapped, mapped, useMapping } from "../controls/mapping";
import { asOptions } from "../controls/text";
import { Chart } from "../runtime/Chart";
import { useSetTraits, useTrait } from "../runtime/model";
import { clamp, useWidth } from "../runtime/size";
import { type FeatureInput, type Pages, useRows, useSteady } from "./state";

type Value = string | number;
const ROW_HEIGHT = 32;

function ValueInput(props: { label: string; input: FeatureInput; bind: Binding<Value | null> }) {
  const { label, input, bind } = props;
  if (!input.options) {
    return <NumberInput label={label} step="any" bind={bind as Binding<number | null>} />;
  }
  return <Select label={label} options={asOptions(input.options)} bind={bind} />;
}

function Features({ page }: { page: Pages["what_if"] }) {
  const [given, give] = useMapping<Value | Mapped<Value>>("feature_values");
  const setTraits = useSetTraits();
  const shared = page.inputs.filter((input) => !input.each);
  const each = page.inputs.filter((input) => input.each);
  const giveTo = (input: FeatureInput, entity: string, value: Value | null) => {
    const old = given.get(input.name);
    const values = new Map(typeof old === "object" ? old.entries : []);
    if (value === null) values.delete(entity);
    else values.set(entity, value);
    give(input.name, mapped(values));
  };
  const reset = given.size > 0 && (
    <Button look="link" label="Reset" onClick={() => setTraits({ feature_values: mapped() })} />
  );
  return (
    <Section title="Features" aside={reset}>
      {each.length > 0 && (
        <div class="pw-scroll">
          <div class="pw-values" style={{ "--columns": page.offer.length }}>
            <span />
            {page.offer.map((entity) => (
              <span key={entity} class="pw-caption pw-clip" title={entity}>
                {entity}
              </span>
            ))}
            {each.flatMap((input) => [
              <span key={input.name} class="pw-clip" title={input.name}>
                {input.name}
              </span>,
              ...page.offer.map((entity, at) => (
                <ValueInput
                  key={JSON.stringify([input.name, entity])}
                  label={`${input.name} of ${entity}`}
                  input={input}
                  bind={[input.values[at], (value) => giveTo(input, entity, value)]}
                />
              )),
            ])}
          </div>
        </div>
      )}
      {shared.length > 0 && (
        <div class="pw-shared-values">
          {shared.map((input) => (
            <ValueInput
              key={input.name}
              label={input.name}
              input={input}
              bind={[input.values[0], (value) => give(input.name, value ?? undefined)]}
            />
          ))}
        </div>
      )}
      <p class="pw-small">Each starts at its mean, or at its commonest value.</p>
    </Section>
  );
}

export function WhatIf({ page }: { page: Pages["what_if"] }) {
  const [wanted, setOffer] = useTrait<string[] | null>("offer");
  const [names] = useTrait<string[]>("_entities");
  const rows = useRows<object>(page.rows);
  const frame = useRef<HTMLDivElement>(null);
  const width = useWidth(frame);
  const { sides } = page;
  // Each edit builds on the last, which Python may not have answered yet.
  const offer = wanted?.length ? wanted : page.offer;
  return (
    <div class="pw-panes pw-halves">
      <div class="pw-stack">
        <div class="pw-section">
          <Chips label="Entities" names={names} fewest={2} bind={[offer, setOffer]} />
          {sides.length > 0 && offer.length === 2 && (
            <p class="pw-small">
              {offer[0]} is {sides[0]}.{" "}
              <Button look="link" label="Swap sides" onClick={() => setOffer(offer.toReversed())} />
            </p>
          )}
        </div>
        {page.inputs.length > 0 && <Features page={page} />}
      </div>
      <Section title="Chance of winning" testId="chances">
        <div ref={frame}>
          <Chart
            spec={useSteady(page.spec)}
            data={{ rows }}
            params={{ label_room: clamp(width * 0.33, 70, 180) }}
            height={ROW_HEIGHT * rows.length}
          />
        </div>
      </Section>
    </div>
  );
}
