import { LabIcon } from "@jupyterlab/ui-components";

const OPACITIES = [1, 0.3, 0.6, 0.6, 1, 0.3, 0.3, 0.6, 1];
const tiles = OPACITIES.map((opacity, at) => {
  const [x, y] = [at % 3, Math.floor(at / 3)].map((step) => 2 + 7 * step);
  return `<rect x="${x}" y="${y}" width="6" height="6" rx="1.3" opacity="${opacity}"/>`;
});

export const icon = new LabIcon({
  name: "pref-widgets:heatmap",
  svgstr: `<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">
    <g class="jp-icon3" fill="#616161">${tiles.join("")}</g></svg>`,
});
