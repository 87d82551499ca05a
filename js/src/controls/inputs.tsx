/** Controls take a `[value, setValue]` pair as `bind`, from `useTrait` or `useState`. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Icon, type IconName } from "./icons";

export type Binding<T> = readonly [T, (value: T) => void];
export type Options<T> = readonly (readonly [value: T, label: string])[];

interface ControlProps<T> {
  label: string;
  bind: Binding<T>;
  hint?: string;
  error?: string;
  disabled?: boolean;
}

interface FieldProps extends Omit<ControlProps<never>, "bind"> {
  children: ComponentChildren;
}

/** A caption, a control, and the error that the control's value causes. */
export function Field({ label, hint, error, children }: FieldProps) {
  return (
    <div class="pw-field" title={hint} data-invalid={error ? "" : undefined}>
      <span class="pw-caption" aria-hidden="true">
        {label}
      </span>
      {children}
      {error && (
        <span class="pw-field-error" role="alert">
          {error}
        </span>
      )}
    </div>
  );
}

/** Options are told apart by position, so that values may be of any type. */
export function Dropdown<T>(props: ControlProps<T> & { options: Options<T> }) {
  const [value, setValue] = props.bind;
  return (
    <select
      aria-label={props.label}
      disabled={props.disabled}
      value={props.options.findIndex(([option]) => option === value)}
      onChange={(event) => setValue(props.options[event.currentTarget.selectedIndex][0])}
    >
      {props.options.map(([, label], index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Select<T>(props: ControlProps<T> & { options: Options<T> }) {
  return (
    <Field {...props}>
      <Dropdown {...props} />
    </Field>
  );
}

export function Segmented<T>(props: ControlProps<T> & { options: Options<T> }) {
  const [value, setValue] = props.bind;
  return (
    <fieldset class="pw-segmented" aria-label={props.label}>
      {props.options.map(([option, label]) => (
        <button
          key={label}
          type="button"
          aria-pressed={option === value}
          onClick={() => setValue(option)}
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}

interface NumberProps extends ControlProps<number | null> {
  min?: number;
  step?: number | "any";
  /** What an empty box means. */
  placeholder?: string;
}

/** Commits on Enter or on leaving the box, so that half-typed numbers start no work. */
export function NumberInput(props: NumberProps) {
  const [value, setValue] = props.bind;
  const [draft, setDraft] = useState<string | null>(null);
  const commit = (box: HTMLInputElement) => {
    setValue(box.value === "" ? null : box.valueAsNumber);
    setDraft(null);
  };
  return (
    <Field {...props}>
      <input
        type="number"
        aria-label={props.label}
        min={props.min}
        step={props.step}
        placeholder={props.placeholder}
        disabled={props.disabled}
        value={draft ?? value ?? ""}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={(event) => commit(event.currentTarget)}
        // JupyterLab keeps Enter from causing a change event.
        onKeyDown={(event) => event.key === "Enter" && commit(event.currentTarget)}
      />
    </Field>
  );
}

/** A trait whose view follows every move at once, while Python hears only where it settles. */
export function useSettling<T>([value, setValue]: Binding<T>): Binding<T> {
  const [draft, setDraft] = useState<{ value: T; commit: (value: T) => void } | null>(null);
  useLayoutEffect(() => {
    if (!draft) return;
    const timer = setTimeout(() => {
      draft.commit(draft.value);
      setDraft(null);
    }, 150);
    return () => clearTimeout(timer);
  }, [draft]);
  return [draft ? draft.value : value, (next) => setDraft({ value: next, commit: setValue })];
}

export function Slider(props: ControlProps<number> & { min: number; max: number; step: number }) {
  const [value, setValue] = props.bind;
  return (
    <Field {...props}>
      <span class="pw-slider">
        <input
          type="range"
          aria-label={props.label}
          min={props.min}
          max={props.max}
          step={props.step}
          value={value}
          onInput={(event) => setValue(event.currentTarget.valueAsNumber)}
        />
        <output>{value.toFixed(props.step < 1 ? 2 : 0)}</output>
      </span>
    </Field>
  );
}

export function Search({ label, bind: [text, setText] }: ControlProps<string>) {
  return (
    <span class="pw-search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
    </span>
  );
}

export function Checkbox({ label, bind: [checked, setChecked], ...rest }: ControlProps<boolean>) {
  return (
    <label class="pw-checkbox" title={rest.hint ?? label}>
      <input
        type="checkbox"
        checked={checked}
        disabled={rest.disabled}
        onChange={(event) => setChecked(event.currentTarget.checked)}
      />
      <span>{label}</span>
    </label>
  );
}

interface ButtonProps {
  label: string;
  onClick: () => void;
  icon?: IconName;
  /** "tool" drops its label in a narrow widget; "icon" never shows it. */
  look?: "plain" | "primary" | "link" | "tool" | "icon";
  expanded?: boolean;
  pressed?: boolean;
  disabled?: boolean;
}

export function Button(props: ButtonProps) {
  const { label, onClick, icon, look = "plain", expanded, pressed, disabled } = props;
  return (
    <button
      type="button"
      class={`pw-button pw-button-${look}`}
      aria-label={label}
      aria-expanded={expanded}
      aria-pressed={pressed}
      title={icon && label}
      disabled={disabled}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {look !== "icon" && <span>{label}</span>}
    </button>
  );
}
