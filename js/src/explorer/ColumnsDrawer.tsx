import { useState } from "preact/hooks";
import { Button, Checkbox, Dropdown, Search } from "../controls/inputs";
import { useMapping } from "../controls/mapping";
import { asOptions, matches } from "../controls/text";
import { useTrait } from "../runtime/model";
import { type Column, useColumns } from "./state";

const MOST_LISTED = 300;

/** Which columns are scored, and as what type. */
export function ColumnsDrawer() {
  const columns = useColumns();
  const [chosen, setChosen] = useTrait<string[] | null>("columns");
  const [, setType] = useMapping<string>("types");
  const [search, setSearch] = useState("");
  const included = new Set(chosen ?? columns.map(({ name }) => name));
  const found = columns.filter(({ name }) => matches(name, search));

  const include = (changed: Column[], wanted: boolean) => {
    for (const { name } of changed) wanted ? included.add(name) : included.delete(name);
    const names = columns.map(({ name }) => name).filter((name) => included.has(name));
    setChosen(names.length === columns.length ? null : names);
  };
  const retype = ({ name, inferred }: Column, kind: string) =>
    setType(name, kind === inferred ? undefined : kind);

  return (
    <div class="pw-drawer pw-columns" data-testid="columns">
      <div class="pw-columns-bar">
        <Search label="Find a column" bind={[search, setSearch]} />
        <Button look="link" label="Select all" onClick={() => include(found, true)} />
        <Button look="link" label="Select none" onClick={() => include(found, false)} />
        <span class="pw-muted">{`${included.size} of ${columns.length} selected`}</span>
      </div>
      <ul>
        {found.slice(0, MOST_LISTED).map((column) => (
          <li key={column.name} data-switched={column.kind === column.inferred ? undefined : ""}>
            <Checkbox
              label={column.name}
              bind={[included.has(column.name), (wanted) => include([column], wanted)]}
            />
            <span class="pw-dtype">{column.dtype}</span>
            <Dropdown
              label={`Type of ${column.name}`}
              options={asOptions([...new Set([column.inferred, ...column.choices])])}
              bind={[column.kind, (kind) => retype(column, kind)]}
            />
          </li>
        ))}
      </ul>
      {found.length > MOST_LISTED && (
        <p class="pw-muted">{`Search to reach the other ${found.length - MOST_LISTED}.`}</p>
      )}
    </div>
  );
}
