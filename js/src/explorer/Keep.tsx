import { useState } from "preact/hooks";
import { Button } from "../controls/inputs";
import { Section } from "../controls/layout";
import { count, matches } from "../controls/text";
import { useSetTraits, useTrait } from "../runtime/model";
import { Pending } from "./Pending";
import type { Kept, Layout, Lists, Pair } from "./state";

const FIRST_PAGE = 100;

function useChoices() {
  const pinned = useTrait<string[] | null>("pinned")[0] ?? [];
  const dropped = useTrait<string[] | null>("dropped")[0] ?? [];
  const setTraits = useSetTraits();
  const without = (names: string[], name: string) => names.filter((one) => one !== name);
  const toggled = (names: string[], name: string) =>
    names.includes(name) ? without(names, name) : [...names, name];
  return {
    pinned,
    dropped,
    pin: (name: string) =>
      setTraits({ pinned: toggled(pinned, name), dropped: without(dropped, name) }),
    drop: (name: string) =>
      setTraits({ pinned: without(pinned, name), dropped: toggled(dropped, name) }),
    reset: () => setTraits({ pinned: null, dropped: null }),
  };
}

type Choices = ReturnType<typeof useChoices>;

function PinAndDrop({ name, choices }: { name: string; choices: Choices }) {
  const { pinned, dropped, pin, drop } = choices;
  return (
    <>
      <Button
        look="icon"
        icon="pin"
        label={`Pin ${name}`}
        pressed={pinned.includes(name)}
        onClick={() => pin(name)}
      />
      <Button
        look="icon"
        icon="close"
        label={`Drop ${name}`}
        pressed={dropped.includes(name)}
        onClick={() => drop(name)}
      />
    </>
  );
}

function KeptList({ kept, busy, choices }: { kept: Kept[]; busy: boolean; choices: Choices }) {
  const [layout] = useTrait<Layout>("_layout");
  const [, select] = useTrait<Pair | null>("selected");
  const share = (score: number) => `${(100 * score) / (kept[kept.length - 1].cumulative || 1)}%`;
  return (
    <ol class="pw-keep" aria-busy={busy}>
      <li class="pw-caption" aria-hidden="true">
        <span>In order of entry</span>
        <span />
        <span>Adds</span>
        <span>So far</span>
      </li>
      {kept.map(({ name, gain, cumulative, texts }) => (
        <li key={name} data-testid="kept">
          <button
            type="button"
            class="pw-name"
            title={name}
            onClick={() => select([name, layout.target as string])}
          >
            {name}
          </button>
          <i style={{ "--from": share(cumulative - gain), "--to": share(cumulative) }} />
          <small>{gain >= 0.0005 ? `+${texts[0]}` : texts[0]}</small>
          <b>{texts[1]}</b>
          <PinAndDrop name={name} choices={choices} />
        </li>
      ))}
    </ol>
  );
}

function LeftOut(props: { rows: Lists["left_out"]; search: string; choices: Choices }) {
  const { rows, search, choices } = props;
  const [open, setOpen] = useState(false);
  const [limit, setLimit] = useState(FIRST_PAGE);
  const isDropped = (name: string) => choices.dropped.includes(name);
  // What the user has dropped stays in sight, so that it can be taken back.
  const others = open ? rows.filter(([name]) => !isDropped(name) && matches(name, search)) : [];
  const shown = [...rows.filter(([name]) => isDropped(name)), ...others.slice(0, limit)];
  return (
    <>
      {!rows.every(([name]) => isDropped(name)) && (
        <Button
          look="link"
          label={`${open ? "Hide" : "Show"} the ${rows.length.toLocaleString("en-US")} left out`}
          expanded={open}
          onClick={() => setOpen(!open)}
        />
      )}
      {shown.length > 0 && (
        <ul class="pw-left-out">
          {shown.map(([name, reason]) => (
            <li key={name}>
              <span title={name}>{name}</span>
              <span class="pw-muted" title={reason}>
                {reason}
              </span>
              <PinAndDrop name={name} choices={choices} />
            </li>
          ))}
        </ul>
      )}
      {others.length > limit && (
        <Button look="link" label="Show more" onClick={() => setLimit(3 * limit)} />
      )}
    </>
  );
}

/** Each feature that adds to those before it, with the running score. */
export function Keep({ search }: { search: string }) {
  const [lists] = useTrait<Lists | null>("_lists");
  const [paused] = useTrait<boolean>("_paused");
  const choices = useChoices();
  const kept = lists?.kept;
  const aside = (
    <span class="pw-muted pw-keep-aside">
      {choices.pinned.length + choices.dropped.length > 0 && (
        <Button look="link" label="Clear pins and drops" onClick={choices.reset} />
      )}
      {kept && `${kept.length} of ${count(kept.length + lists.left_out.length, "feature")}`}
    </span>
  );
  return (
    <Section title="Keep" testId="keep" aside={aside}>
      {(!lists || (lists.outdated && paused)) && <Pending doing="Choosing features" />}
      {kept?.length === 0 && <p class="pw-muted">No feature adds more than chance would.</p>}
      {!!kept?.length && <KeptList kept={kept} busy={!!lists?.outdated} choices={choices} />}
      {!!lists?.left_out.length && (
        <LeftOut rows={lists.left_out} search={search} choices={choices} />
      )}
      {lists?.remark && <p class="pw-muted">{lists.remark}</p>}
    </Section>
  );
}
