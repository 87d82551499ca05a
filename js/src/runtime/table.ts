/** A frame as `widgets/core/transport.py` packs it: by column, with repeated text sent once. */
type Packed<Value> = Value[] | { values: (Value | null)[]; codes: number[] };
export type PackedTable<Row = unknown> = Record<string, Packed<unknown>> & {
  [Field in keyof Row]: Packed<Row[Field]>;
};

export function unpack<Row>(table: PackedTable): Row[] {
  const columns = Object.entries<Packed<unknown>>(table).map(
    ([field, column]) =>
      [field, Array.isArray(column) ? column : column.codes.map((c) => column.values[c])] as const,
  );
  return Array.from({ length: columns[0]?.[1].length ?? 0 }, (_, index) => {
    const row: Record<string, unknown> = {};
    for (const [field, values] of columns) row[field] = values[index];
    return row as Row;
  });
}
