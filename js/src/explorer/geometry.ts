/** How large the heatmap's cells and labels are, and how many of them fit. */
import { clamp } from "../runtime/size";
import { FONT } from "../runtime/theme";

const SMALLEST_CELL = 14;
const LARGEST_CELL = 68;
const TALLEST_PLOT = 600;
/** Cells grow past a comfortable size only while the whole widget fits a laptop's screen. */
const USUAL_PLOT = 440;
const COMFORTABLE_CELL = 26;
/** An axis title, its padding and the labels' padding. */
const AXIS_TITLE = 34;
const SCROLLBAR = 14;

export function longestLabel(names: string[]): number {
  const pen = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  pen.font = `11px ${FONT}`;
  return (
    Math.ceil(names.reduce((most, name) => Math.max(most, pen.measureText(name).width), 0)) + 2
  );
}

export interface Geometry {
  side: number;
  labelRoom: number;
  labelAngle: number;
  columns: number;
  rows: number;
}

export function fitHeatmap(width: number, label: number, columns: number, rows: number): Geometry {
  const labelRoom = Math.min(label, clamp(Math.round(width * 0.22), 56, 150));
  const across = width - labelRoom - AXIS_TITLE;
  const tallest = Math.min(TALLEST_PLOT / rows, Math.max(COMFORTABLE_CELL, USUAL_PLOT / rows));
  const sideIn = (room: number) => Math.floor(Math.min(LARGEST_CELL, room / columns, tallest));
  // Slanted labels hang over the right edge, so they are used only where there is room to spare.
  const slanted = sideIn(across - labelRoom * 0.7);
  const upright = sideIn(across);
  if (label <= upright - 4) return { side: upright, labelRoom, labelAngle: 0, columns, rows };
  if (slanted >= 20) return { side: slanted, labelRoom, labelAngle: -45, columns, rows };
  if (upright >= SMALLEST_CELL) return { side: upright, labelRoom, labelAngle: -90, columns, rows };
  const side = SMALLEST_CELL + 2;
  return {
    side,
    labelRoom,
    labelAngle: -90,
    columns: clamp(Math.floor((across - SCROLLBAR) / side), 1, columns),
    rows: Math.min(rows, Math.floor((TALLEST_PLOT - labelRoom) / side)),
  };
}

/** The chart's whole height when its labels stand upright. */
export const outerHeight = ({ side, rows, labelRoom }: Geometry) =>
  side * rows + labelRoom + AXIS_TITLE + SCROLLBAR;
