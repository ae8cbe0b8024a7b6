// Checks on a finished merge, for the mistakes that a clean diff can still make.
import { spend } from './budget';
import type { Edit } from './edits';
import type { Region } from './regions';
import { isWordy, splitWords, wordsIn } from './tokens';

/**
 * The last check on lines that both sides changed, whatever the diffs made of them: each word is
 * there as often as the two changes add up to. If both added it, or both removed it, that may have
 * been one change.
 */
export function wordsAddUp(
  versions: [before: string, after: string, current: string, merged: string],
): boolean {
  const counts = new Map<string, number[]>();
  versions.forEach((text, version) => {
    for (const word of splitWords(text)) {
      if (!counts.has(word)) counts.set(word, [0, 0, 0, 0]);
      counts.get(word)![version]!++;
    }
  });
  return [...counts].every(([word, [before = 0, after = 0, current = 0, merged = 0]]) => {
    const [a, b, gained] = [after - before, current - before, merged - before];
    const shared = a * b > 0 ? Math.min(Math.abs(a), Math.abs(b)) : 0;
    const missing = (a + b - gained) * (Math.sign(a + b) || 1);
    return (missing >= 0 && missing <= shared) || !isWordy(word);
  });
}

/**
 * True if one side's new text ends with the word that the other's then begins with. `merged` has
 * an edit for each region.
 */
export function repeatsWordAtJoin(base: string[], regions: Region[], merged: Edit[]): boolean {
  const isNew = (word: string, { start, end }: Edit): boolean =>
    !wordsIn(base.slice(start, end)).includes(word);
  let last: number | undefined;
  return merged.some((edit, at) => {
    if (base.slice(merged[at - 1]?.end, edit.start).some(isWordy)) last = undefined;
    if (!edit.tokens.some(isWordy)) return false;
    const previous = last;
    last = at;
    if (previous === undefined) return false;
    const [a, b] = [regions[previous]!, regions[at]!];
    const joins = (one: Region, other: Region): boolean =>
      one.proposed.length > 0 && other.saved.length > 0;
    if (!joins(a, b) && !joins(b, a)) return false;
    const word = wordsIn([edit.tokens.find(isWordy)!])[0]!;
    const ending = wordsIn([merged[previous]!.tokens.findLast(isWordy)!]).at(-1);
    return word === ending && isNew(word, edit) && isNew(word, merged[previous]!);
  });
}

/** Nobody writes a line this long twice by chance. */
const DISTINCTIVE_LENGTH = 40;

/**
 * Edits far apart can still concern one line: both sides add it, or one moves it and the other
 * moves or deletes it. True if the merge has such a line more often than either side wanted.
 */
export function repeatsLines(
  base: string[],
  proposed: Edit[],
  saved: Edit[],
  merged: Edit[],
): boolean {
  const [ours, theirs] = [countGains(base, proposed), countGains(base, saved)];
  const gains = countGains(base, merged);
  const distinctive = new Set(
    [...proposed, ...saved].flatMap((edit) => distinctiveLines(edit.tokens)),
  );
  const isNew = (line: string): boolean => {
    spend(base.length);
    return !base.some((old) => old.trim() === line);
  };
  const excess = [...ours].filter(([line, a]) => {
    const b = theirs.get(line);
    return b !== undefined && (gains.get(line) ?? 0) > (a * b > 0 ? Math.max(a, b) : a + b);
  });
  return excess.some(([line]) => distinctive.has(line) || (isProse(line) && isNew(line)));
}

/** For each line that the edits touch, how many more times it occurs after them. */
function countGains(base: string[], edits: Edit[]): Map<string, number> {
  const gains = new Map<string, number>();
  const count = (lines: string[], by: number): void => {
    spend(lines.length * 12);
    for (const line of lines) gains.set(line.trim(), (gains.get(line.trim()) ?? 0) + by);
  };
  for (const { start, end, tokens } of edits) {
    count(base.slice(start, end), -1);
    count(tokens, 1);
  }
  return gains;
}

/** Leaves out the short lines of a larger block, such as a subheading that every section has. */
export function distinctiveLines(block: string[]): string[] {
  const lines = block.map((line) => line.trim()).filter(isWordy);
  const isDistinctive = (line: string): boolean =>
    lines.length === 1 || line.length >= DISTINCTIVE_LENGTH || /^([-*+]|\d+[.)]) /.test(line);
  return lines.filter((line) => isProse(line) && isDistinctive(line));
}

function isProse(line: string): boolean {
  return isWordy(line) && !/^(```|~~~)/.test(line);
}
