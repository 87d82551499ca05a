/** Dictionary traits, as `widgets/traits/mappings.py` sends them. */
import { useTrait } from "../runtime/model";

export interface Mapped<T> {
  entries: [key: string, value: T][];
}

export const mapped = <T>(entries: Iterable<[string, T]> = []): Mapped<T> => ({
  entries: [...entries],
});

/** The dictionary, and a function that sets one key, or with `undefined` removes it. */
export function useMapping<T>(name: string) {
  const [trait, setTrait] = useTrait<Mapped<T>>(name);
  const values = new Map(trait.entries);
  const set = (key: string, value: T | undefined) => {
    const next = new Map(values);
    if (value === undefined) next.delete(key);
    else next.set(key, value);
    setTrait(mapped(next));
  };
  return [values, set] as const;
}
