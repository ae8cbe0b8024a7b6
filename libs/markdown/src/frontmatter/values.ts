// A note's properties, as JSON values.
import { foldName } from '../names';

export type Values = Record<string, unknown>;

/** The key that holds a property, such as `tags` or `Tags`; else the name itself. */
export function keyFor(values: Values, name: string): string {
  if (Object.hasOwn(values, name)) return name;
  const folded = foldName(name);
  return Object.keys(values).find((key) => foldName(key) === folded) ?? name;
}

export function isMapping(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The order of keys counts. */
export function sameValue(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
