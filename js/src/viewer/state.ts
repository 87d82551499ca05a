/** The shapes that `pref_widgets/widgets/viewer` publishes. Entities go by their labels. */
import { useMemo } from "preact/hooks";
import type { Options } from "../controls/inputs";
import type { Spec } from "../runtime/Chart";
import { type PackedTable, unpack } from "../runtime/table";

export type Scale = "strength" | "elo" | "probability";

export type Value = string | number;

interface Drawn<Row> {
  spec: Spec;
  rows: PackedTable<Row>;
}

export interface Standing {
  name: string;
  at: number;
  from: number | null;
  to: number | null;
  rank: number;
  rank_best: number;
  rank_worst: number;
  comparisons: number | null;
  tier: number;
  /** A line per mark. */
  marks: string;
}

export interface IntervalRow {
  name: string;
  at: number | null;
  tag: string;
  tone: string;
}

export interface Meeting {
  entity: string;
  opponent: string;
  observed: number | null;
  predicted: number | null;
}

export interface FeatureInput {
  name: string;
  /** Whether it has a value for each entity on offer. */
  each: boolean;
  options: string[] | null;
  values: Value[];
}

interface Bound {
  setting: string;
  label: string;
}

interface Choice extends Bound {
  options: Options<Value | null>;
  default: Value | null;
}

interface Controls {
  menu: Choice;
  buttons: Choice;
  chips: Bound & { names: string[]; default: string[]; fewest: number };
  checkbox: Bound;
  number: Bound;
  search: Bound;
  timeline: Bound & { stops: Options<Value>; calendar: boolean };
}

interface Contents extends Controls {
  paragraph: { text: string; lead: string };
  caption: { text: string };
  notice: { text: string; tone: "info" | "warning" | "error" };
  table: {
    headings: [heading: string, hint: string][];
    cells: string[][];
    /** How many columns at the left hold names. */
    names: number;
    tags: [text: string, tone: string][];
  };
  chart: { spec: Spec };
  intervals: Drawn<IntervalRow> & { headings: string[]; cells: string[][]; axis: boolean };
  standings: Drawn<Standing> & { scale: Scale; heading: string; caption: string };
  matrix: Drawn<Meeting> & { names: string[] };
  values: { setting: string; columns: string[]; inputs: FeatureInput[] };
  link: { label: string; values: Record<string, unknown> };
  section: { title: string; blocks: Block[] };
  columns: { blocks: Block[] };
}

export type Blocks = { [Type in keyof Contents]: Contents[Type] & { type: Type } };
export type Block = Blocks[keyof Blocks];
export type ControlBlock = Blocks[keyof Controls];

export interface Page {
  view: string;
  blocks: Block[];
  hasChart: boolean;
}

export interface EntityRecord {
  name: string;
  title: string;
  figures: [label: string, value: string][];
  verdict: string;
  /** Null if it met nobody. */
  surprises: { result: string; opponent: string; times: string; chance: string }[] | null;
}

export const useRows = <Row>(table: PackedTable<Row>) => useMemo(() => unpack<Row>(table), [table]);

/** A page arrives with its spec each time, and an equal spec need not redraw the chart. */
export function useSteady(spec: Spec): Spec {
  const text = JSON.stringify(spec);
  return useMemo(() => JSON.parse(text), [text]);
}
