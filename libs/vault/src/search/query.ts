import { wordsOf } from './words';

/** Words that must follow one another. */
export type Phrase = readonly string[];

const TERM = /["“„]([^"“”„]*)["”“]|[^\s"“”„]+/g;
const MAX_REPEATS = 8;
const CJK_STOP = '。';

/** Each quoted part is a phrase, and so is a term like `half-baked`. A lone quote is ignored. */
export function phrasesOf(query: string): Phrase[] {
  const phrases = [...query.matchAll(TERM)].flatMap(([term, quoted]) => {
    const words = wordsOf(term).join(' ');
    return quoted === undefined ? words.split(CJK_STOP) : [words];
  });
  const distinct = new Set(phrases.map((phrase) => phrase.trim()).filter(Boolean));
  return withFewRepeats([...distinct].map((phrase) => phrase.split(' ')));
}

/**
 * FTS5 loads all of a word's positions once for each time the query has it. So a word that it
 * already has often is left out, and its phrase goes on as a new one.
 */
function withFewRepeats(phrases: readonly Phrase[]): Phrase[] {
  const uses = new Map<string, number>();
  const parts: string[][] = [];
  for (const phrase of phrases) {
    parts.push([]);
    for (const word of phrase) {
      const count = (uses.get(word) ?? 0) + 1;
      uses.set(word, count);
      if (count <= MAX_REPEATS) parts.at(-1)?.push(word);
      else parts.push([]);
    }
  }
  return parts.filter((words) => words.length > 0);
}

/** In FTS5's syntax. A word holds no quote, so nothing in a query can become an operator. */
export function matchExpression(phrases: readonly Phrase[]): string {
  return phrases.map((words) => `"${words.join(' ')}"`).join(' ');
}
