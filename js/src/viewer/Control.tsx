import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { Chips } from "../controls/Chips";
import {
  type Binding,
  Checkbox,
  NumberInput,
  Search,
  Segmented,
  Select,
  useSettling,
} from "../controls/inputs";
import { useTrait } from "../runtime/model";
import type { ControlBlock, Value } from "./state";
import { Timeline } from "./Timeline";

/** The leaderboard's search as it is being typed, which its rows follow before Python hears it. */
export const SearchContext = createContext<Binding<string>>(["", () => {}]);

function SearchBox({ label, setting }: { label: string; setting: string }) {
  const own = useSettling(useTrait<string>(setting));
  const shared = useContext(SearchContext);
  return <Search label={label} bind={setting === "search" ? shared : own} />;
}

/** A control of `widgets/viewer/controls.py`, bound to the trait that it names. */
export function Control({ block }: { block: ControlBlock }) {
  const { label, setting } = block;
  const [value, set] = useTrait<unknown>(setting);
  switch (block.type) {
    case "menu":
    case "buttons": {
      const Choice = block.type === "menu" ? Select : Segmented;
      const isListed = block.options.some(([option]) => option === value);
      const shown = isListed ? (value as Value | null) : block.default;
      return <Choice label={label} options={block.options} bind={[shown, set]} />;
    }
    case "chips": {
      // Each edit builds on the last, which Python may not have answered yet.
      const wanted = value as string[] | null;
      const chosen = wanted?.length ? wanted : block.default;
      return <Chips label={label} names={block.names} fewest={block.fewest} bind={[chosen, set]} />;
    }
    case "checkbox":
      return <Checkbox label={label} bind={[value as boolean, set]} />;
    case "number":
      return <NumberInput label={label} step="any" bind={[value as number | null, set]} />;
    case "timeline":
      return <Timeline block={block} bind={[value as Value | null, set]} />;
    case "search":
      return <SearchBox label={label} setting={setting} />;
  }
}
