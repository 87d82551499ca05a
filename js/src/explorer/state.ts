/** The shapes that `pref_widgets/widgets/explorer` publishes. Columns go by their labels. */
import { useMemo } from "preact/hooks";
import type { Spec } from "../runtime/Chart";
import { useTrait } from "../runtime/model";
import { type PackedTable, unpack } from "../runtime/table";

export type Pair = [feature: string, target: string];
export type Measure = "ppscore" | "pearson" | "spearman" | "difference";

export interface Cell {
  feature: string;
  target: string;
  /** Rounded for drawing. Show `text`, which is spelt from the score itself. */
  value: number;
  text: string;
  rows: number;
  state: "scored" | "itself" | "special" | "invalid";
  note: string;
  flag?: string;
  chance?: boolean;
  drift?: string;
}

export interface Column {
  name: string;
  dtype: string;
  kind: string;
  inferred: string;
  choices: string[];
}

export interface Finding {
  kind: string;
  title: string;
  sentence: string;
  pairs: Pair[];
  columns: string[];
  fix: string | null;
}

export interface Direction {
  score: number | null;
  text: string;
  note: string;
}

export interface PairDetail {
  pair: Pair;
  /** Under another measure: the number that was clicked, then those that it comes from. */
  figures: { label: string; text: string; note: string }[];
  /** What the two directions are scores of. */
  label: string;
  forward: Direction;
  backward: Direction;
  facts: string;
  sentence: string;
  spec: Spec | null;
}

export interface Kept {
  name: string;
  gain: number;
  cumulative: number;
  texts: [gain: string, cumulative: string];
}

export interface Interaction {
  pair: [string, string];
  gain: number;
  texts: [gain: string, together: string];
}

/** A target's features together. `kept` is null where `remark` says why they cannot be combined. */
export interface Lists {
  remark: string;
  kept: Kept[] | null;
  left_out: [name: string, reason: string][];
  interactions: Interaction[];
  /** Whether the pins and drops have changed since. */
  outdated?: boolean;
}

export interface TwoWay {
  pair: [string, string];
  spec: Spec;
}

export interface Drift {
  name: string;
  score: number;
  text: string;
  note: string;
}

/** What the cells on screen are of. It can lag behind the controls while Python works. */
export interface Layout {
  target: string | null;
  measure: Measure;
  names: string[];
  remark: string;
}

export const pairKey = (feature: string, target: string) => JSON.stringify([feature, target]);
export const pairOf = (cell: Cell): Pair => [cell.feature, cell.target];
export const byStrength = (a: Cell, b: Cell) => Math.abs(b.value) - Math.abs(a.value);

export const isCorrelation = (measure: Measure) => measure === "pearson" || measure === "spearman";

export const CHANCE = "could be chance";
/** The least value of a full bar, as in charts/pps/scores.py. */
const LEAST_REACH = 0.05;

/** The value of a full bar: that of the strongest cell. */
export const reachOf = (cells: Cell[]) =>
  cells.reduce((most, cell) => Math.max(most, Math.abs(cell.value)), LEAST_REACH);

export function describe(cell: Cell | undefined): string {
  if (!cell) return "";
  const doubt = cell.chance ? `, ${CHANCE}` : "";
  const drift = cell.drift ? `, drift ${cell.drift}` : "";
  return `${cell.feature} to ${cell.target}: ${cell.note || cell.text}${doubt}${drift}`;
}

/** The cells, each marked with the first finding that concerns it, and whether its score could be
 * chance. A finding about whole columns marks their place on the diagonal, or their bars. */
export function useCells({ target, measure }: Layout): Cell[] {
  const [packed] = useTrait<PackedTable>("_cells");
  const [findings] = useTrait<Finding[] | null>("_findings");
  const [drift] = useTrait<Drift[] | null>("_drift");
  return useMemo(() => {
    const cells = unpack<Cell>(packed);
    const flags = new Map<string, string>();
    const chance = new Set<string>();
    for (const { kind, title, pairs, columns } of (findings ?? []).toReversed()) {
      const marked = pairs.length ? pairs : columns.map((name): Pair => [name, target ?? name]);
      for (const pair of marked) {
        if (kind !== "chance") flags.set(pairKey(...pair), title);
        else if (measure === "ppscore") chance.add(pairKey(...pair));
      }
    }
    for (const cell of flags.size || chance.size ? cells : []) {
      const key = pairKey(...pairOf(cell));
      Object.assign(cell, { flag: flags.get(key), chance: chance.has(key) });
    }
    const drifted = new Map(drift?.filter((one) => one.score).map((one) => [one.name, one.text]));
    for (const cell of drifted.size && target !== null ? cells : []) {
      cell.drift = drifted.get(cell.feature);
    }
    return cells;
  }, [packed, findings, drift, target, measure]);
}

export function useColumns(): Column[] {
  const [packed] = useTrait<PackedTable>("_column_info");
  return useMemo(
    () =>
      unpack<Omit<Column, "choices"> & { choices: string }>(packed).map((column) => ({
        ...column,
        choices: column.choices.split(" ").filter(Boolean),
      })),
    [packed],
  );
}
