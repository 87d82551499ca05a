/** The shapes that `pref_widgets/widgets/builder` publishes. Columns go by their labels. */
import type { Options } from "../controls/inputs";
import { useTrait } from "../runtime/model";

export interface Role {
  /** That of its trait. */
  name: string;
  label: string;
  required: boolean;
  /** Whether it takes a list of columns. */
  many: boolean;
  entities: boolean;
  lists: boolean;
}

export interface LayoutOption {
  /** That of its trait. */
  name: string;
  label: string;
  /** The first is the default. */
  choices: [value: string | number | boolean | null, label: string][];
}

export interface Layout {
  name: string;
  title: string;
  roles: Role[];
  sharedRoles: Role[];
  options: LayoutOption[];
}

export interface Feature {
  name: string;
  /** Those that it is spread over, if several. */
  columns: string;
  secondary: boolean;
  score: number | null;
  note: string;
  detail: string;
  leaking: boolean;
  usable: boolean;
  used: boolean;
  /** Whether it is a number with few values, which could each have an effect. */
  codable: boolean;
}

/** A key of the secondary table, and the primary columns that it matches: none for the entities. */
export type Key = [secondary: string, primary: string[]];

export interface Form {
  meanings: { labels: [label: string, meaning: string | null][]; options: Options<string> };
  features: Feature[];
  secondaryColumns: string[];
  link: Key[];
  matched: string;
}

export interface Reading {
  text: string;
  /** Whether it is the builder's own guess. */
  recognised: boolean;
}

export interface Question {
  text: string;
  /** The cells that each example reads. Empty where a decision has several rows. */
  row: string;
  answers: { text: string; example: string[] }[];
}

export interface Preview {
  counts: [label: string, value: string][];
  /** Each alternates plain words and entities' names, starting with words. */
  sentences: string[][];
  warnings: string[];
  notes: string[];
  /** A date column that can be the time once the user agrees to lose rows, or says its order. */
  timeOffer: { column: string; text: string; drops: boolean } | null;
}

/** `value` stands in while the trait is null. */
export type ModelControl = { trait: string; label: string; hint: string } & (
  | { kind: "switch"; value: boolean }
  | { kind: "menu"; value: string | number; options: Options<string | number> }
  | { kind: "menus"; items: string[]; options: Options<string | null> }
  | { kind: "nests"; items: string[] }
);

export interface Choices {
  models: [key: string, title: string, hint: string][];
  chosen: string[];
  controls: ModelControl[];
  /** Whether a chosen model has a grid to search. */
  tunable: boolean;
}

/** The message of each control that stands in the way, by its trait's name. */
export const useProblems = () => useTrait<Record<string, string | undefined>>("problems")[0];

/** Whether a table has changed in the notebook since the builder read it. */
export const useTablesChanged = () => useTrait<unknown[]>("_changes")[0].length > 0;

/** Whether the result is from other settings, or other data, than there are now. */
export function useEarlierResult(): boolean {
  const [stale] = useTrait<boolean>("_stale");
  return useTablesChanged() || stale;
}

export const toggled = (items: string[], item: string, on: boolean) =>
  on ? [...items, item] : items.filter((other) => other !== item);
