/** The shapes that `pref_widgets/widgets/viewer` publishes. Entities go by their labels. */
import { useMemo } from "preact/hooks";
import type { Spec } from "../runtime/Chart";
import { type PackedTable, unpack } from "../runtime/table";

export type Scale = "strength" | "elo" | "probability";

interface Drawn {
  spec: Spec;
  rows: PackedTable;
}

export interface Standing {
  name: string;
  at: number;
  from: number | null;
  to: number | null;
  rank: number;
  rank_best: number;
  rank_worst: number;
  comparisons: number;
  /** A line per mark. */
  marks: string;
}

export interface Term {
  name: string;
  estimate: number;
  lower: number | null;
  upper: number | null;
  p_value: number | null;
  kind: "effect" | "draws" | "nest" | "spread";
  note: string;
}

export interface FeatureInput {
  name: string;
  /** Whether it has a value for each entity on offer. */
  each: boolean;
  options: string[] | null;
  values: (string | number)[];
}

interface Contents {
  leaderboard: Drawn & { scale: Scale; heading: string; heldOut: string };
  head_to_head: Drawn & { names: string[]; whichOnes: string };
  what_if: Drawn & { offer: string[]; sides: string[]; inputs: FeatureInput[] };
  coefficients: Drawn;
  evaluation: {
    headings: [heading: string, hint: string][];
    cells: string[][];
    /** Whether the fit saw the decisions that it is judged on. */
    overlap: "none" | "some" | "all" | "unknown";
    basis: string;
    calibration: Spec | null;
    calibrationCaption: string;
    moves: Spec | null;
  };
  tuning: { spec: Spec; best: string };
}

export type Pages = { [View in keyof Contents]: Contents[View] & { view: View; caption: string } };
export type Page = Pages[keyof Pages];

export interface EntityRecord {
  name: string;
  title: string;
  figures: [label: string, value: string][];
  verdict: string;
  /** Null if it met nobody. */
  surprises: { result: string; opponent: string; times: string; chance: string }[] | null;
}

export const useRows = <Row>(table: PackedTable) => useMemo(() => unpack<Row>(table), [table]);

/** A page arrives with its spec each time, and an equal spec need not redraw the chart. */
export function useSteady(spec: Spec): Spec {
  const text = JSON.stringify(spec);
  return useMemo(() => JSON.parse(text), [text]);
}
