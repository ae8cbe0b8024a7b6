import { foldTag, isMapping, readFrontmatter, sameValue, type Values } from '#markdown';
import { mergeLines } from './lines';

export type Versions<T> = [before: T, after: T, current: T];

interface Parts {
  head: string;
  /** Null if the YAML is broken. */
  values: Values | null;
  body: string;
}

/** YAML is slow to parse, so a note with a longer block is merged only if nobody changed that. */
const LONGEST_CHANGED_BLOCK = 32 * 1024;

export function splitNote(text: string): Parts {
  const { values, bodyStart } = readFrontmatter(text);
  return { head: text.slice(0, bodyStart), values, body: text.slice(bodyStart) };
}

/** Splits three versions, parsing an unchanged block once. Undefined if a changed one is too long. */
export function splitVersions([before, ...sides]: Versions<string>): Versions<Parts> | undefined {
  const old = splitNote(before);
  const parts = [old];
  for (const text of sides) {
    if (old.head.endsWith('\n') && text.startsWith(old.head)) {
      parts.push({ ...old, body: text.slice(old.head.length) });
      continue;
    }
    if (old.head.length > LONGEST_CHANGED_BLOCK) return undefined;
    parts.push(splitNote(text));
    if (parts.at(-1)!.head.length > LONGEST_CHANGED_BLOCK) return undefined;
  }
  return parts as Versions<Parts>;
}

/** Merges the blocks by lines, provided that the result means what both sides meant. */
export function mergeFrontmatter(before: Parts, after: Parts, current: Parts): string | undefined {
  const head = mergeLines(before.head, after.head, current.head);
  if (head === undefined || head === current.head) return head;
  const { values } = head === after.head ? after : splitNote(head);
  if (!values) return current.values || (after.values && head !== after.head) ? undefined : head;
  if (!before.values || !after.values || !current.values) return head;
  return keepsBoth(before.values, after.values, current.values, values) ? head : undefined;
}

/** Lines can merge cleanly into wrong values: a list item whose key was deleted joins the key above. */
function keepsBoth(before: unknown, after: unknown, current: unknown, merged: unknown): boolean {
  if (sameValue(before, after)) return sameValue(merged, current);
  if (sameValue(before, current) || sameValue(after, current)) {
    return sameValue(merged, after);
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
