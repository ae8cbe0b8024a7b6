// The notes most like a given one: a search for the words that are frequent in it and rare in the vault.
import { posix } from 'node:path';
import type { Work } from '#proposals';
import type { Corpus, Uses } from './corpus';
import type { Filter } from './filter';
import { proseOf } from './prose';
import { anyOf, matchExpression, type Phrase } from './query';
import type { Ranking } from './ranking';
import { addBm25, keepOnly, rarity, type Scores } from './scores';
import { findPhrase } from './snippet';
import { closeFormsOf, stemOf, stopWordsFor } from './word-forms';
import { standsAlone, wordsOf } from './words';

export interface Example {
  path: string;
  text: string;
}

interface WeighedTerm {
  phrase: Phrase;
  weight: number;
}

const CHARACTERS_READ = 30_000;
const TERMS = { weighed: 150, searched: 30 };
/** A word of the note's name counts as this many uses. */
const USES_OF_NAME = 3;
/** A word that more notes have is not worth the time. */
const COMMON_NOTES = 2000;

export function* rankLike(corpus: Corpus, example: Example, filter: Filter): Work<Ranking> {
  const itself = corpus.noteAt(example.path);
  const formsOf = ([word = '']: Phrase): string[] => closeFormsOf(word, corpus.vocabulary);
  const terms: WeighedTerm[] = [];
  for (const { phrase, weight } of frequentTerms(example, TERMS.weighed)) {
    const expression = phrase.length > 1 ? matchExpression([phrase]) : anyOf(formsOf(phrase));
    const notes = corpus.count(expression, COMMON_NOTES + 1);
    const isShared = notes > (itself ? 1 : 0) && notes <= COMMON_NOTES;
    if (isShared) terms.push({ phrase, weight: weight * rarity(corpus, notes) });
    yield;
  }
  const scores: Scores = new Map();
  const found: { phrase: Phrase; notes: Uses }[] = [];
  for (const { phrase, weight } of heaviest(terms, TERMS.searched)) {
    const notes =
      phrase.length > 1
        ? corpus.matching(matchExpression([phrase]))
        : corpus.usesOf(formsOf(phrase));
    addBm25(corpus, scores, notes, weight);
    found.push({ phrase, notes });
    yield;
  }
  if (itself) scores.delete(itself);
  keepOnly(scores, corpus.passing(filter));
  return {
    scores,
    findMatch(note, prose) {
      const shared = found.flatMap(({ phrase, notes }) => (notes.has(note) ? [phrase] : []));
      return findPhrase(prose, shared.slice(0, 3));
    },
  };
}

/** Words, one for each stem. In a script without spaces, pairs of characters stand for words. */
export function frequentTerms({ path, text }: Example, count: number): WeighedTerm[] {
  const name = wordsOf(posix.parse(path).name);
  const body = wordsOf(proseOf(path, text).slice(0, CHARACTERS_READ).toWellFormed());
  const stopWords = stopWordsFor(body);
  const terms = new Map<string, { phrase: Phrase; uses: number }>();
  const add = (words: string[], uses: number): void =>
    words.forEach((word, at) => {
      const next = words[at + 1] ?? '';
      const phrase = standsAlone(word) ? [word, next] : [word];
      const isKeyword = standsAlone(word)
        ? standsAlone(next)
        : word.length > 1 && /\p{L}/u.test(word) && !stopWords.has(word);
      if (!isKeyword) return;
      const key = phrase.map(stemOf).join(' ');
      const term = terms.get(key) ?? { phrase, uses: 0 };
      term.uses += uses;
      terms.set(key, term);
    });
  add(name, USES_OF_NAME);
  add(body, 1);
  const weighed = [...terms.values()].map(({ phrase, uses }) => ({
    phrase,
    weight: 1 + Math.log(uses),
  }));
  return heaviest(weighed, count);
}

function heaviest(terms: readonly WeighedTerm[], count: number): WeighedTerm[] {
  return terms.toSorted((a, b) => b.weight - a.weight).slice(0, count);
}
