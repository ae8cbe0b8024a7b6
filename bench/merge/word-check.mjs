/** Counts words without the merge's own tokeniser, so that it shares none of its faults. */
function countWords(text) {
  const counts = new Map();
  for (const word of text.match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu) ?? []) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}

/**
 * A word's count must move by what both sides did to it. Where both moved it the same way, that
 * may have been one change, so anything from the larger move to their sum is right.
 */
export function checkWords({ before, after, current }, merged) {
  const counts = [before, after, current, merged].map(countWords);
  const faults = { lost: [], doubled: [] };
  for (const word of new Set(counts.flatMap((count) => [...count.keys()]))) {
    const [base, ...others] = counts.map((count) => count.get(word) ?? 0);
    const [a, b, moved] = others.map((count) => count - base);
    const once = a * b > 0 ? Math.sign(a) * Math.max(Math.abs(a), Math.abs(b)) : a + b;
    if (moved < Math.min(once, a + b)) faults.lost.push(word);
    if (moved > Math.max(once, a + b)) faults.doubled.push(word);
  }
  return faults;
}
