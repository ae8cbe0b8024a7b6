import { isDeepStrictEqual } from 'node:util';
import { foldTag, readFrontmatter } from '#markdown';
import type { Spend } from './budget';
import { mergeLines } from './lines';

export interface Parts {
  head: string;
  /** Null if the YAML is broken. */
  values: object | null;
  body: string;
}

export function splitNote(text: string): Parts {
  const { values, bodyStart } = readFrontmatter(text);
  return {
    head: text.slice(0, bodyStart),
    values,
    body: text.slice(bodyStart),
  };
}

/** Merges the blocks by lines, provided that the result means what both sides meant. */
export function mergeFrontmatter(
  before: Parts,
  after: Parts,
  current: Parts,
  spend: Spend,
): string | undefined {
  const head = mergeLines(before.head, after.head, current.head, spend);
  if (head === undefined || head === current.head) return head;
  const { values } = head === after.head ? after : splitNote(head);
  if (!values) return current.values || (after.values && head !== after.head) ? undefined : head;
  if (!before.values || !after.values || !current.values) return head;
  return keepsBoth(before.values, after.values, current.values, values) ? head : undefined;
}

/** Clean lines are not enough: a list item whose key was deleted joins the key above it. */
function keepsBoth(before: unknown, after: unknown, current: unknown, merged: unknown): boolean {
  if (isDeepStrictEqual(before, after)) return isDeepStrictEqual(merged, current);
  if (isDeepStrictEqual(before, current) || isDeepStrictEqual(after, current)) {
    return isDeepStrictEqual(merged, after);
  }
  if (Array.isArray(after) && Array.isArray(current) && Array.isArray(merged)) {
    return countRepeats(merged) <= Math.max(countRepeats(after), countRepeats(current));
  }
  if (isMapping(after) && isMapping(current) && isMapping(merged)) {
    const old = isMapping(before) ? before : {};
    return Object.keys({ ...old, ...after, ...current, ...merged }).every((key) =>
      keepsBoth(old[key], after[key], current[key], merged[key]),
    );
  }
  return [before, after, current, merged].every((value) => typeof value === 'string');
}

function countRepeats(items: unknown[]): number {
  const folded = items.map((item) => (typeof item === 'string' ? foldTag(item) : item));
  return items.length - new Set(folded).size;
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
