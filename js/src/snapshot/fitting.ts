/** Fits a saved chart, which has the size that suits a desk, to the room that it gets. */
import type { Spec } from "../runtime/Chart";
import { clamp } from "../runtime/size";

type Axis = { field: string; scale?: { type?: string } } | undefined;

export type Saved = Spec & {
  width: number;
  height: number;
  params?: { name: string }[];
  data?: { values: Record<string, unknown>[] };
  layer: { encoding?: { x: Axis; y: Axis } }[];
};

/** What a chart's labels may add to the width of its plot. */
const MARGINS = 260;
/** A grid that needs more room than this allows is drawn whole, and then shrunk like a picture.
 * The cells of a small one keep room for their numbers. */
const smallestCell = (columns: number) => (columns > 10 ? 15 : 27);

export const widest = (spec: Saved) => spec.width + MARGINS;

/** The number of columns, for a chart with names on both axes. */
function gridColumns({ layer, data }: Saved): number {
  const { x, y } = layer[0].encoding ?? {};
  if (x?.scale?.type !== "band" || y?.scale?.type !== "band") return 0;
  return new Set(data?.values.map((row) => row[x.field])).size;
}

/** Props for `Chart`. A grid keeps its cells square, and any other chart its height. */
export function fitted(spec: Saved, room: number) {
  const labelRoom = clamp(room * 0.28, 70, 180);
  const labelled = spec.params?.some(({ name }) => name === "label_room");
  const params = labelled ? { label_room: labelRoom } : {};
  const columns = gridColumns(spec);
  if (!columns) return { params };
  // The slanted names of the last columns lean out to the right.
  const width = clamp(room - 1.5 * labelRoom, columns * smallestCell(columns), spec.width);
  return { params, width, height: (spec.height * width) / spec.width };
}
