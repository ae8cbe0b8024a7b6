import { wordsOf } from './words';

/** Words that must follow one another. */
export type Phrase = readonly string[];

/** What stands between quotes, or else between spaces: `fox`, `half-baked`, `公园`. */
export interface Term {
  /** As it was typed, without the punctuation around it. */
  text: string;
  isQuoted: boolean;
  /** A note has the term if it has all of these. There is one, unless a word repeats very often. */
  phrases: Phrase[];
}

const TERM = /["“„]([^"“”„]*)["”“]|[^\s"“”„、。，！？；：､｡]+/g;
const FIRST_TO_LAST_LETTER = /[\p{L}\p{N}\p{So}](?:.*[\p{L}\p{N}\p{M}\p{So}])?(?:\+\+|#)?/su;
/** FTS5 loads all of a word's positions once for each time the query has it. */
const MAX_REPEATS = 8;

/** The distinct terms of a query. A quote without a partner is ignored. */
export function parseQuery(query: string): Term[] {
  const terms = new Map<string, Term>();
  const uses = new Map<string, number>();
  for (const [typed, quoted] of query.matchAll(TERM)) {
    const words = wordsOf(typed);
    const key = words.join(' ');
    const term = terms.get(key) ?? {
      text: FIRST_TO_LAST_LETTER.exec(typed)?.[0] ?? typed,
      isQuoted: false,
      phrases: splitAtRepeats(words, uses),
    };
    term.isQuoted ||= quoted !== undefined;
    if (term.phrases.length > 0) terms.set(key, term);
  }
  return [...terms.values()];
}

/** Signs such as `->` are not among the indexed words, so a query of only those is looked for in the text. */
export function signsIn(query: string): string {
  return query.trim().replace(/^"(.+)"$/, '$1');
}

/** A word that the query has used too often is left out, and its phrase goes on as a new one. */
function splitAtRepeats(words: readonly string[], uses: Map<string, number>): Phrase[] {
  const phrases: string[][] = [[]];
  for (const word of words) {
    const count = (uses.get(word) ?? 0) + 1;
    uses.set(word, count);
    if (count <= MAX_REPEATS || words.length === 1) phrases.at(-1)?.push(word);
    else phrases.push([]);
  }
  return phrases.filter((phrase) => phrase.length > 0);
}

/** In FTS5's syntax. A word holds no quote, so nothing in a query can become an operator. */
export function matchExpression(phrases: readonly Phrase[]): string {
  return phrases.map((words) => `"${words.join(' ')}"`).join(' ');
}

/** The expression for a note that has any of the words. */
export function anyOf(words: readonly string[]): string {
  return words.map((word) => matchExpression([[word]])).join(' OR ');
}
