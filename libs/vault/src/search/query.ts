import { wordsOf } from './words';

/** Words that must follow one another. */
export type Phrase = readonly string[];

const TERM = /["“„]([^"“”„]*)["”“]|[^\s"“”„]+/g;
const CJK_STOP = '。';

/** Each quoted part is a phrase, and so is a term like `half-baked`. A lone quote is ignored. */
export function phrasesOf(query: string): Phrase[] {
  const phrases = [...query.matchAll(TERM)].flatMap(([term, quoted]) => {
    const words = wordsOf(term).join(' ');
    return quoted === undefined ? words.split(CJK_STOP) : [words];
  });
  const distinct = new Set(phrases.map((phrase) => phrase.trim()).filter(Boolean));
  return [...distinct].map((phrase) => phrase.split(' '));
}

/** In FTS5's syntax. A word holds no quote, so nothing in a query can become an operator. */
export function matchExpression(phrases: readonly Phrase[]): string {
  return phrases.map((words) => `"${words.join(' ')}"`).join(' ');
}
