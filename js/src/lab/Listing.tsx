import type { ComponentChildren } from "preact";
import { matches } from "../controls/text";
import { Action } from "./Action";
import { KIND_TITLES, type Kind, type Variable } from "./kernel";
import type { Workspace } from "./workspace";

const SEARCH_FROM = 9;
const MOST_LISTED = 200;

const GROUPS: { of: Variable["kind"]; title: string; kind: Kind; verb: string; unit: string }[] = [
  { of: "frame", title: "DataFrames", kind: "explorer", verb: "Explore", unit: "" },
  { of: "task", title: "Tasks", kind: "viewer", verb: "Rank", unit: "decision" },
  { of: "model", title: "Fitted models", kind: "viewer", verb: "View", unit: "model" },
];

function detail({ type, shape }: Variable, unit: string): string {
  if (!shape.length) return type;
  const size = shape.map((length) => length.toLocaleString("en-US")).join(" × ");
  return `${size}${unit && ` ${unit}${shape[0] === 1 ? "" : "s"}`} · ${type}`;
}

interface RowProps {
  verb: string;
  name: string;
  detail: string;
  onClick: () => void;
  children?: ComponentChildren;
}

function Row({ verb, name, detail, onClick, children }: RowProps) {
  return (
    <li data-name={name}>
      <Action class="pw-lab-variable" label={`${verb} ${name}`} onClick={onClick}>
        <strong>{name}</strong>
        <span>{detail}</span>
      </Action>
      {children}
    </li>
  );
}

function Variables({ workspace, found }: { workspace: Workspace; found: Variable[] }) {
  return GROUPS.map(({ of, title, kind, verb, unit }) => {
    const members = found.filter((variable) => variable.kind === of);
    return (
      members.length > 0 && (
        <section key={of} aria-label={title}>
          <h3>{title}</h3>
          <ul>
            {members.slice(0, MOST_LISTED).map((variable) => {
              const { name } = variable;
              return (
                <Row
                  key={name}
                  verb={verb}
                  name={name}
                  detail={workspace.opening === name ? "Opening…" : detail(variable, unit)}
                  onClick={() => workspace.open(kind, name)}
                >
                  {of === "frame" && (
                    <Action
                      label={`Build a task from ${name}`}
                      onClick={() => workspace.open("builder", name)}
                    >
                      Build task
                    </Action>
                  )}
                </Row>
              );
            })}
          </ul>
          {members.length > MOST_LISTED && (
            <p class="pw-lab-note">{`Filter to reach the other ${members.length - MOST_LISTED}.`}</p>
          )}
        </section>
      )
    );
  });
}

/** Those in tabs, and those that a reload or another window has left in the kernel. */
function OpenViews({ workspace, onShow }: Props) {
  const views = Object.entries(workspace.answer?.views ?? {});
  return (
    views.length > 0 && (
      <section aria-label="Open views">
        <h3>Open views</h3>
        <ul>
          {views.map(([key, { name, kind }]) => (
            <Row
              key={key}
              verb={`Show the ${KIND_TITLES[kind]} of`}
              name={name}
              detail={KIND_TITLES[kind]}
              onClick={() => onShow(key)}
            >
              <Action
                label={`Close the ${KIND_TITLES[kind]} of ${name}`}
                onClick={() => workspace.close(key)}
              >
                Close
              </Action>
            </Row>
          ))}
        </ul>
      </section>
    )
  );
}

interface Props {
  workspace: Workspace;
  onShow: (key: string) => void;
}

export function Listing({ workspace, onShow }: Props) {
  const { filter } = workspace;
  const all = workspace.answer?.variables ?? [];
  const found = all.filter(({ name }) => matches(name, filter));
  return (
    <div class="pw-lab-listing">
      {(all.length >= SEARCH_FROM || filter) && (
        <input
          type="search"
          aria-label="Filter by name"
          placeholder="Filter by name"
          value={filter}
          onInput={(event) => {
            workspace.filter = event.currentTarget.value;
            workspace.changed.emit();
          }}
        />
      )}
      {filter && !found.length && (
        <p class="pw-lab-note" role="status">{`No name holds “${filter.trim()}”.`}</p>
      )}
      <Variables workspace={workspace} found={found} />
      <OpenViews workspace={workspace} onShow={onShow} />
    </div>
  );
}
