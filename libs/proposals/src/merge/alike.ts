import type { Spend } from './budget';
import type { Edit } from './edits';
import type { Region } from './regions';
import { isWordy, splitWords } from './tokens';

/**
 * Joins neighbouring regions of lines in which the two sides bring in the same word. That may be
 * one change with its line break in two places, which only a look at the words can tell.
 */
export function joinAlike(base: string[], regions: Region[], spend: Spend): Region[] {
  const isAlike = (proposed: Edit[], saved: Edit[]): boolean => {
    if (proposed.length === 0 || saved.length === 0) return false;
    const [ours, theirs] = [newWords(base, proposed, spend), newWords(base, saved, spend)];
    const shared = [...ours].filter((word) => theirs.has(word)).length;
    return shared > 0 && shared === Math.min(ours.size, theirs.size);
  };
  const joined: Region[] = [];
  for (const region of regions) {
    const last = joined.at(-1);
    const joins =
      last &&
      !base.slice(last.end, region.start).some(isWordy) &&
      (isAlike(last.proposed.slice(-1), region.saved) ||
        isAlike(region.proposed, last.saved.slice(-1)));
    if (joins) {
      spend(last.proposed.length + last.saved.length);
      last.end = region.end;
      last.proposed = last.proposed.concat(region.proposed);
      last.saved = last.saved.concat(region.saved);
    } else joined.push(region);
  }
  return joined;
}

function newWords(base: string[], edits: Edit[], spend: Spend): Set<string> {
  const words = (lines: string[]): string[] => splitWords(lines.join(''), spend).filter(isWordy);
  const old = new Set(words(edits.flatMap(({ start, end }) => base.slice(start, end))));
  return new Set(words(edits.flatMap(({ tokens }) => tokens)).filter((word) => !old.has(word)));
}
