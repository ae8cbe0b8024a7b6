import type { Spend } from './budget';
import type { Edit } from './edits';
import type { Region } from './regions';
import { isWordy, splitWords } from './tokens';

/**
 * The last check on lines that both sides changed, whatever the diffs made of them: each word is
 * there as often as the two changes add up to. If both added it, or both removed it, that may have
 * been one change.
 */
export function wordsAddUp(
  versions: [before: string, after: string, current: string, merged: string],
  spend: Spend,
): boolean {
  const counts = new Map<string, number[]>();
  versions.forEach((text, version) => {
    for (const word of splitWords(text, spend)) {
      if (!counts.has(word)) counts.set(word, [0, 0, 0, 0]);
      counts.get(word)![version]!++;
    }
  });
  return [...counts].every(([word, [before = 0, after = 0, current = 0, merged = 0]]) => {
    const [a, b, moved] = [after - before, current - before, merged - before];
    const shared = a * b > 0 ? Math.min(Math.abs(a), Math.abs(b)) : 0;
    const short = (a + b - moved) * (Math.sign(a + b) || 1);
    return (short >= 0 && short <= shared) || !isWordy(word);
  });
}

/** One side's new text ends with a word that the other's then begins with. `merged` has an edit for each region. */
export function stutters(base: string[], regions: Region[], merged: Edit[], spend: Spend): boolean {
  const words = (tokens: string[]): string[] => splitWords(tokens.join(''), spend).filter(isWordy);
  const isNew = (word: string, { start, end }: Edit): boolean =>
    !words(base.slice(start, end)).includes(word);
  let last: number | undefined;
  return merged.some((edit, at) => {
    if (base.slice(merged[at - 1]?.end, edit.start).some(isWordy)) last = undefined;
    if (!edit.tokens.some(isWordy)) return false;
    const previous = last;
    last = at;
    if (previous === undefined) return false;
    const [a, b] = [regions[previous]!, regions[at]!];
    if (a.proposed.length * b.saved.length + a.saved.length * b.proposed.length === 0) return false;
    const word = words([edit.tokens.find(isWordy)!])[0]!;
    const ending = words([merged[previous]!.tokens.findLast(isWordy)!]).at(-1);
    return word === ending && isNew(word, edit) && isNew(word, merged[previous]!);
  });
}
