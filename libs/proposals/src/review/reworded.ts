import { type Sentence, wordsOf } from './wording';
import type { Work } from './work';

/** The share of their words that two sentences must have in common. */
const ALIKE = 0.6;
/** How many added sentences each removed one is compared with, which keeps the time linear. */
const NEARBY = 40;

/** The removed sentences that no added sentence of the same note is a rewording of. */
export function* notReworded(removed: Sentence[], added: Sentence[]): Work<Sentence[]> {
  const candidates: Set<string>[] = [];
  for (const { text } of added) {
    candidates.push(new Set(wordsOf(text)));
    yield;
  }
  const rest: Sentence[] = [];
  let lastMatch = 0;
  for (const sentence of removed) {
    const words = new Set(wordsOf(sentence.text));
    const from = Math.max(0, lastMatch - NEARBY / 2);
    const at = candidates.slice(from, from + NEARBY).findIndex((other) => areAlike(words, other));
    if (at < 0) rest.push(sentence);
    // An added sentence stands for only one that was removed.
    else candidates[(lastMatch = from + at)] = new Set();
    yield;
  }
  return rest;
}

function areAlike(a: Set<string>, b: Set<string>): boolean {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return 2 * shared >= ALIKE * (a.size + b.size);
}
