import { type Binding, Button, Field, useSettling } from "../controls/inputs";
import type { Blocks, Value } from "./state";

interface Props {
  block: Blocks["timeline"];
  bind: Binding<Value | null>;
}

/** Picks a time with a slider, or a day from a calendar. Null, at the slider's end, is the latest. */
export function Timeline({ block: { label, stops, calendar }, bind }: Props) {
  const [value, set] = useSettling(bind);
  const last = stops.length - 1;
  const exact = value === null ? last : stops.findIndex(([stop]) => stop === value);
  const passed = stops.filter(([stop]) => value !== null && stop <= value).length - 1;
  const text = exact < 0 ? String(value) : stops[exact][1];
  const pickDay = (box: HTMLInputElement) => {
    // A year that is still being typed is before the first day, and so not valid.
    if (box.value && box.validity.valid) set(box.value);
  };
  return (
    <Field label={label}>
      <span class="pw-slider pw-timeline">
        <input
          type="range"
          aria-label={label}
          aria-valuetext={text}
          min={0}
          max={last}
          value={exact < 0 ? Math.max(passed, 0) : exact}
          onInput={({ currentTarget: { valueAsNumber: at } }) =>
            set(at === last ? null : stops[at][0])
          }
        />
        {calendar ? (
          <input
            type="date"
            aria-label="Date"
            min={stops[0][1]}
            value={text.slice(0, 10)}
            onChange={(event) => pickDay(event.currentTarget)}
          />
        ) : (
          <output>{text}</output>
        )}
        <Button look="link" label="Latest" disabled={value === null} onClick={() => set(null)} />
      </span>
    </Field>
  );
}
