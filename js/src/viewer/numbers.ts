import type { Scale } from "./state";

const write = (value: number, options: Intl.NumberFormatOptions) =>
  value.toLocaleString("en-US", { signDisplay: "negative", ...options }).replace("-", "−");

export const fixed = (value: number, digits: number) =>
  write(value, { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const tally = (value: number) => write(value, { maximumFractionDigits: 1 });
export const percent = (share: number, digits = 1) => `${fixed(100 * share, digits)}%`;

export const ON_SCALE: Record<Scale, (value: number) => string> = {
  strength: (value) => fixed(value, 2),
  elo: (value) => write(value, { maximumFractionDigits: 0, useGrouping: false }),
  probability: percent,
};
