export const count = (n: number, noun: string, plural = `${noun}s`) =>
  `${n.toLocaleString("en-US")} ${n === 1 ? noun : plural}`;

/** Whether a name holds the searched text, in any letter case. */
export const matches = (name: string, search: string) =>
  name.toLowerCase().includes(search.trim().toLowerCase());

/** Names as the options of a menu. */
export const asOptions = (names: readonly string[]) => names.map((name) => [name, name] as const);
