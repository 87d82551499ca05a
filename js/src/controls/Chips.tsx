import { useId, useState } from "preact/hooks";
import { type Binding, Button, Dropdown, Field } from "./inputs";
import { asOptions, matches } from "./text";

const LONGEST_MENU = 400;
const MOST_SUGGESTIONS = 50;

interface Props {
  label: string;
  bind: Binding<string[]>;
  names: string[];
  /** The last few cannot be removed. */
  fewest?: number;
  error?: string;
}

/** Too many names for a menu: a box that suggests them as you type. */
function Finder(props: { label: string; names: string[]; onPick: (name: string) => void }) {
  const [text, setText] = useState("");
  const list = useId();
  const found = props.names.filter((name) => matches(name, text)).slice(0, MOST_SUGGESTIONS);
  const pick = (name: string | undefined) => {
    if (name === undefined) return;
    props.onPick(name);
    setText("");
  };
  const exact = (typed: string) => props.names.find((name) => name === typed);
  return (
    <>
      <input
        type="text"
        list={list}
        aria-label={props.label}
        placeholder="Add…"
        value={text}
        onInput={({ currentTarget: { value }, inputType }) => {
          setText(value);
          // A suggestion was picked, which browsers report in these two ways.
          if (!inputType || inputType === "insertReplacementText") pick(exact(value));
        }}
        onKeyDown={({ key, currentTarget: { value } }) => {
          if (key === "Enter" && value) pick(exact(value) ?? found[0]);
        }}
      />
      <datalist id={list}>
        {found.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}

/** Several names in order, each with a button that removes it, and a control that adds one. */
export function Chips({ label, bind: [chosen, setChosen], names, fewest = 0, error }: Props) {
  const rest = names.filter((name) => !chosen.includes(name));
  const add = (name: string | null) => name !== null && setChosen([...chosen, name]);
  const adding = `Add to ${label.toLowerCase()}`;
  return (
    <Field label={label} error={error}>
      <div class="pw-chips">
        {chosen.map((name) => (
          <span key={name} class="pw-chip" title={name}>
            <span>{name}</span>
            {chosen.length > fewest && (
              <Button
                look="icon"
                icon="close"
                label={`Remove ${name}`}
                onClick={() => setChosen(chosen.filter((other) => other !== name))}
              />
            )}
          </span>
        ))}
        {rest.length > LONGEST_MENU && <Finder label={adding} names={rest} onPick={add} />}
        {rest.length > 0 && rest.length <= LONGEST_MENU && (
          <Dropdown<string | null>
            key={chosen.length}
            label={adding}
            options={[[null, "Add…"], ...asOptions(rest)]}
            bind={[null, add]}
          />
        )}
      </div>
    </Field>
  );
}
