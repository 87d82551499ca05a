import { useState } from "preact/hooks";
import { matches } from "../controls/text";
import type { Variable, View } from "./kernel";
import { PANEL, type Workspace } from "./workspace";

const SEARCH_FROM = 9;
const MOST_LISTED = 200;

const GROUPS: { kind: Variable["kind"]; title: string; view: View; verb: string }[] = [
  { kind: "frame", title: "DataFrames", view: "explorer", verb: "Explore" },
  { kind: "task", title: "Tasks", view: "viewer", verb: "Rank" },
  { kind: "model", title: "Fitted models", view: "viewer", verb: "View" },
];

function detail({ kind, type, shape }: Variable): string {
  const size = shape.map((length) => length.toLocaleString("en-US")).join(" × ");
  return [size && (kind === "task" ? `${size} decisions` : size), type].filter(Boolean).join(" · ");
}

export function Listing({ workspace }: { workspace: Workspace }) {
  const [search, setSearch] = useState("");
  const all = workspace.answer?.variables ?? [];
  const found = all.filter(({ name }) => matches(name, search));
  const open = (view: View, name: string) =>
    void workspace.request({ action: "open", slot: PANEL, view, name });
  return (
    <div class="pw-lab-listing">
      {(all.length >= SEARCH_FROM || search) && (
        <input
          type="search"
          aria-label="Filter by name"
          placeholder="Filter by name"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      {GROUPS.map(({ kind, title, view, verb }) => {
        const members = found.filter((variable) => variable.kind === kind);
        return (
          members.length > 0 && (
            <section key={kind} aria-label={title}>
              <h3>{title}</h3>
              <ul>
                {members.slice(0, MOST_LISTED).map((variable) => (
                  <li key={variable.name}>
                    <button
                      type="button"
                      class="pw-lab-variable"
                      aria-label={`${verb} ${variable.name}`}
                      title={`${verb} ${variable.name}`}
                      onClick={() => open(view, variable.name)}
                    >
                      <strong>{variable.name}</strong>
                      <span>
                        {workspace.opening === variable.name ? "Opening…" : detail(variable)}
                      </span>
                    </button>
                    {kind === "frame" && (
                      <button
                        type="button"
                        class="pw-lab-action"
                        aria-label={`Build a task from ${variable.name}`}
                        title={`Build a preference task from ${variable.name}`}
                        onClick={() => open("builder", variable.name)}
                      >
                        Build task
                      </button>
                    )}
                  </li>
                ))}
              </ul>
              {members.length > MOST_LISTED && (
                <p class="pw-lab-note">{`Filter to reach the other ${members.length - MOST_LISTED}.`}</p>
              )}
            </section>
          )
        );
      })}
    </div>
  );
}
