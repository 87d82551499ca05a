import { Button, Dropdown, type Options } from "../controls/inputs";
import { Section } from "../controls/layout";
import { type Mapped, mapped } from "../controls/mapping";
import { asOptions } from "../controls/text";
import { useSetTraits, useTrait } from "../runtime/model";
import { LeaveOut } from "./LeaveOut";
import { Problem } from "./Problem";
import type { Form, Key } from "./state";

/** Another of the notebook's tables, and the keys that join it to this one. */
export function Secondary({ form }: { form: Form }) {
  const [tables] = useTrait<string[]>("_other_tables");
  const [columns] = useTrait<string[]>("_columns");
  const [table] = useTrait<string | null>("secondary_name");
  const [wanted] = useTrait<Mapped<string | string[] | null> | null>("link");
  const setTraits = useSetTraits();
  if (!tables.length) return null;
  const { secondaryColumns } = form;
  // Each edit builds on the last, which Python may not have answered yet.
  const link =
    wanted?.entries.map(([key, primary]): Key => [key, [primary ?? []].flat().map(String)]) ??
    form.link;
  const free = secondaryColumns.filter((name) => !link.some(([key]) => key === name));
  const setLink = (keys: Key[]) => setTraits({ link: mapped(keys) });
  const targets = (primary: string[]): Options<string[]> => [
    ...(primary.length > 1 ? [[primary, primary.join(", ")] as const] : []),
    [primary.length ? [] : primary, "the alternatives"],
    ...columns.map(
      (n) => [primary.length === 1 && primary[0] === n ? primary : [n], n] as [string[], string],
    ),
  ];
  const picker = (
    <Dropdown<string | null>
      label="Secondary table"
      options={[[null, "None"], ...asOptions(tables)]}
      bind={[table, (secondary_name) => setTraits({ secondary_name, link: null })]}
    />
  );
  return (
    <Section title="Secondary table" testId="secondary" aside={picker}>
      {link.map(([key, primary], at) => (
        <div key={key} class="pw-link-key">
          <Dropdown
            label={`Key ${at + 1}`}
            options={asOptions([key, ...free])}
            bind={[key, (other) => setLink(link.with(at, [other, primary]))]}
          />
          <span class="pw-muted">matches</span>
          <Dropdown
            label={`Match for ${key}`}
            options={targets(primary)}
            bind={[primary, (other) => setLink(link.with(at, [key, other]))]}
          />
          <Button
            look="icon"
            icon="close"
            label={`Remove key ${key}`}
            onClick={() => setLink(link.toSpliced(at, 1))}
          />
        </div>
      ))}
      {table !== null && (
        <p class="pw-small">
          {link.length ? form.matched : "No key joins the two tables yet."}{" "}
          {free.length > 0 && (
            <Button
              look="link"
              label="Add a key"
              onClick={() => setLink([...link, [free[0], columns.filter((n) => n === free[0])]])}
            />
          )}
        </p>
      )}
      <Problem of="link" />
      <LeaveOut section="link" />
    </Section>
  );
}
