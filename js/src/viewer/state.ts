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

export type Metric = "log_loss" | "accuracy" | "kendall_tau" | "f1" | "draws";
export type Scores = Partial<Record<Metric, number | null>>;

export interface Pages {
  leaderboard: Drawn & { scale: Scale; adjusted: boolean };
  head_to_head: Drawn & { names: string[]; total: number };
  what_if: Drawn & { offer: string[]; sides: string[]; inputs: FeatureInput[] };
  coefficients: Drawn;
  evaluation: {
    rows: PackedTable;
    baseline: Scores;
    decisions: number;
    overlap: "none" | "some" | "all" | "unknown";
    unseen: number;
    grouped: boolean;
    calibration: Spec | null;
    moves: Spec | null;
  };
  tuning: { spec: Spec; best: string; folds: number; scoring: string };
}

export type Page = { [View in keyof Pages]: Pages[View] & { view: View } }[keyof Pages];

export interface EntityRecord {
  name: string;
  games: boolean;
  /** Whether it is from the task that the viewer was given, and not the fitted one. */
  given: boolean;
  won: number;
  drew: number;
  lost: number;
  expected: number;
  surprises: PackedTable;
}

export const useRows = <Row>(table: PackedTable) => useMemo(() => unpack<Row>(table), [table]);

/** A page arrives with its spec each time, and an equal spec need not redraw the chart. */
export function useSteady(spec: Spec): Spec {
  const text = JSON.stringify(spec);
  return useMemo(() => JSON.parse(text), [text]);
}
