import type { Spend } from './budget';
import type { Edit } from './edits';
import { isWordy } from './tokens';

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
  spend: Spend,
): boolean {
  const [ours, theirs] = [countGains(base, proposed, spend), countGains(base, saved, spend)];
  const gains = countGains(base, merged, spend);
  const telling = new Set([...proposed, ...saved].flatMap((edit) => tellingLines(edit.tokens)));
  const isNew = (line: string): boolean => {
    spend(base.length);
    return !base.some((old) => old.trim() === line);
  };
  const excess = [...ours].filter(([line, a]) => {
    const b = theirs.get(line);
    return b !== undefined && (gains.get(line) ?? 0) > (a * b > 0 ? Math.max(a, b) : a + b);
  });
  return excess.some(([line]) => telling.has(line) || (isProse(line) && isNew(line)));
}

/** For each line that the edits touch, how many more times it occurs after them. */
function countGains(base: string[], edits: Edit[], spend: Spend): Map<string, number> {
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
export function tellingLines(block: string[]): string[] {
  const lines = block.map((line) => line.trim()).filter(isWordy);
  const isTelling = (line: string): boolean =>
    lines.length === 1 || line.length >= DISTINCTIVE_LENGTH || /^([-*+]|\d+[.)]) /.test(line);
  return lines.filter((line) => isProse(line) && isTelling(line));
}

function isProse(line: string): boolean {
  return isWordy(line) && !/^(```|~~~)/.test(line);
}
