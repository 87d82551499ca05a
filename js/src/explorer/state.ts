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
  value: number;
  rows: number;
  state: "scored" | "itself" | "special" | "invalid";
  note: string;
  flag?: string;
}

export interface Column {
  name: string;
  dtype: string;
  kind: string;
  inferred: string;
  choices: string[];
}

export interface Finding {
  title: string;
  sentence: string;
  pairs: Pair[];
  columns: string[];
  fix: string | null;
}

export interface Direction {
  score: number | null;
  note: string;
}

export interface PairDetail {
  pair: Pair;
  forward: Direction;
  backward: Direction;
  facts: string;
  sentence: string;
  spec: Spec | null;
}

/** What the cells on screen are of. It can lag behind the controls while Python works. */
export interface Layout {
  target: string | null;
  measure: Measure;
  names: string[];
}

export const pairKey = (feature: string, target: string) => JSON.stringify([feature, target]);
export const pairOf = (cell: Cell): Pair => [cell.feature, cell.target];
export const byStrength = (a: Cell, b: Cell) => Math.abs(b.value) - Math.abs(a.value);

export function describe(cell: Cell | undefined): string {
  return cell ? `${cell.feature} to ${cell.target}: ${cell.note || cell.value.toFixed(2)}` : "";
}

/** The cells, each marked with the first finding that concerns it. A finding about whole columns
 * marks their place on the diagonal, or their bars. */
export function useCells(target: string | null): Cell[] {
  const [packed] = useTrait<PackedTable>("_cells");
  const [findings] = useTrait<Finding[] | null>("_findings");
  return useMemo(() => {
    const cells = unpack<Cell>(packed);
    const flags = new Map<string, string>();
    for (const { title, pairs, columns } of (findings ?? []).toReversed()) {
      const marked = pairs.length ? pairs : columns.map((name): Pair => [name, target ?? name]);
      for (const pair of marked) flags.set(pairKey(...pair), title);
    }
    if (flags.size) for (const cell of cells) cell.flag = flags.get(pairKey(...pairOf(cell)));
    return cells;
  }, [packed, findings, target]);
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
