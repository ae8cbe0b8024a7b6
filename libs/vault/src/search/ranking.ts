// Which notes answer a query, and how well.
import type { Work } from '#proposals';
import type { Corpus, Note, Uses } from './corpus';
import type { Filter } from './filter';
import { anyOf, matchExpression, type Phrase, type Term } from './query';
import { addBm25, addTo, bestFirst, keepOnly, rarity, type Scores } from './scores';
import { findPhrase } from './snippet';
import { closeFormsOf, looseFormsOf, particleStartIn, stemOf, stopWordsFor } from './word-forms';
import { standsAlone, wordsOf } from './words';

/** The notes that have any of these forms. */
interface Match {
  forms: Phrase[];
  notes: Uses;
}

export interface Ranking {
  scores: Scores;
  /** A note in a higher group comes first, whatever its score. */
  group?: (note: Note) => number;
  /** The terms that each note lacks, for those of the page that lack any. */
  missing?(page: readonly Note[]): Work<Map<Note, string[]>>;
  /** The place in a note's prose that its snippet should show. */
  findMatch(note: Note, prose: string): number;
}

/** Beside that of a word of the query, which is 1. */
const WEIGHTS = { looseForm: 0.3, neighbours: 0.2, feedback: 0.5 };
const FEEDBACK = { minQueryWords: 3, notes: 10, words: 10, characters: 5000 };
/** Further words of a query must still be there for a full match, but add nothing to a score. */
const MAX_WORDS = 40;
const MAX_LOOSE_FORMS = 16;
/** A word that more notes have is not worth the time as feedback, nor are its loose forms. */
const COMMON_NOTES = 500;
/** If more notes have a word, and most do, its uses are not counted. It weighs little anyway. */
const MAX_NOTES_COUNTED = 1000;

export function* rank(corpus: Corpus, terms: readonly Term[], filter: Filter): Work<Ranking> {
  const all = terms.flatMap(({ phrases }) => phrases.flat());
  const stopWords = stopWordsFor(all);
  const { words, pairs } = chooseScored(terms, stopWords);
  const scores: Scores = new Map();
  const matches: Match[] = [];
  for (const pair of pairs) {
    matches.push(scorePair(corpus, scores, pair));
    yield;
  }
  for (const word of words) {
    matches.push(scoreWord(corpus, scores, word));
    yield;
  }

  const wanted = terms.map((term) => ({
    ...term,
    expression: expressionFor(corpus, term, stopWords),
  }));
  const allOf = (some: typeof wanted): string =>
    some.map(({ expression }) => `(${expression})`).join(' AND ');
  const complete = corpus.matching(allOf(wanted));
  for (const note of complete.keys()) scores.set(note, scores.get(note) ?? 0);
  const quoted = wanted.filter(({ isQuoted }) => isQuoted);
  if (quoted.length > 0) keepOnly(scores, corpus.matching(allOf(quoted)));
  keepOnly(scores, corpus.passing(filter));
  keepOnly(complete, scores);
  yield;
  if (words.length >= FEEDBACK.minQueryWords && complete.size === 0) {
    yield* addFeedback(corpus, scores, stopWords, words.length);
  }

  // BM25 alone would rank a long note below short ones that merely mention its name.
  const named = corpus.matching(`{name aliases}: (${allOf(wanted)})`);
  return {
    scores,
    group: (note) => Number(complete.has(note)) + Number(named.has(note)),
    *missing(page) {
      const partial = page.filter((note) => !complete.has(note));
      const missing = new Map(partial.map((note): [Note, string[]] => [note, []]));
      for (const { expression, text } of partial.length > 0 ? wanted : []) {
        const found = corpus.matchingAmong(expression, partial);
        for (const [note, texts] of missing) if (!found.has(note)) texts.push(text);
        yield;
      }
      return missing;
    },
    findMatch(note, prose) {
      const [rarest] = matches
        .filter(({ notes }) => notes.has(note))
        .sort((a, b) => a.notes.size - b.notes.size);
      const typed = (quoted.length > 0 ? quoted : terms).flatMap(({ phrases }) => phrases);
      return findPhrase(prose, quoted.length === 0 && rarest ? rarest.forms : typed);
    },
  };
}

function expressionFor(corpus: Corpus, term: Term, stopWords: ReadonlySet<string>): string {
  if (isExact(term, stopWords)) return matchExpression(term.phrases);
  return anyOf(closeFormsOf(term.phrases[0]?.[0] ?? '', corpus.vocabulary));
}

/** A lone word may be there in another form, unless it is quoted or a stop word. */
export function isExact(term: Term, stopWords: ReadonlySet<string>): boolean {
  const [word = '', ...others] = term.phrases.flat();
  return term.isQuoted || others.length > 0 || stopWords.has(word);
}

/**
 * The words that tell notes apart, one for each stem, and the pairs of them that stand side by side.
 * In a script without spaces each character is a word here, and the pairs do most of the work.
 */
export function chooseScored(
  terms: readonly Term[],
  stopWords: ReadonlySet<string>,
): { words: string[]; pairs: Phrase[] } {
  const byTerm = terms.map(({ phrases }) => phrases.flat());
  const all = byTerm.flat();
  const isParticle = byTerm.flatMap((words) => {
    const start = particleStartIn(words);
    return words.map((_, at) => at >= start);
  });
  const isLetter = (word: string): boolean =>
    standsAlone(word) && !/[\p{sc=Han}\p{sc=Hangul}\p{Extended_Pictographic}]/u.test(word);
  const isKeyword = (word: string): boolean => standsAlone(word) || !stopWords.has(word);
  const roots = all.filter((_, at) => !isParticle[at]);
  const keywords = roots.some(isKeyword) ? roots.filter(isKeyword) : roots;
  const words = keywords.filter((word) => !isLetter(word));
  const pairs = all
    .slice(1)
    .map((word, at) => [all[at] as string, word])
    .filter((pair, at) => !isParticle[at] && pair.every(isKeyword));
  return {
    words: distinct(words, stemOf).slice(0, MAX_WORDS),
    pairs: distinct(pairs, String).slice(0, MAX_WORDS),
  };
}

function scorePair(corpus: Corpus, scores: Scores, pair: Phrase): Match {
  const notes = corpus.matching(matchExpression([pair]));
  addBm25(corpus, scores, notes, pair.every(standsAlone) ? 1 : WEIGHTS.neighbours);
  return { forms: [pair], notes };
}

function scoreWord(corpus: Corpus, scores: Scores, word: string): Match {
  // A form that only hidden notes have must not place a snippet, nor take another's room below.
  const forms = closeFormsOf(word, corpus.vocabulary).filter(
    (form) => form === word || corpus.count(anyOf([form]), 1) > 0,
  );
  const most = Math.max(MAX_NOTES_COUNTED, corpus.notes.size >> 1);
  const isEverywhere = corpus.count(anyOf(forms), most + 1) > most;
  const notes = isEverywhere ? corpus.matching(anyOf(forms)) : corpus.usesOf(forms);
  addBm25(corpus, scores, notes, 1);

  const loose: Uses = new Map();
  let room = MAX_LOOSE_FORMS;
  for (const form of notes.size > COMMON_NOTES ? [] : looseFormsOf(word, corpus.vocabulary)) {
    const found = corpus.usesOf([form]);
    if (found.size === 0) continue;
    forms.push(form);
    for (const [note, uses] of found) if (!notes.has(note)) addTo(loose, note, uses);
    if (--room === 0) break;
  }
  // A rare lookalike of a common word must not outweigh the word itself.
  addBm25(corpus, scores, loose, WEIGHTS.looseForm, notes.size + loose.size);
  for (const [note, uses] of loose) notes.set(note, uses);
  return { forms: forms.map((form) => [form]), notes };
}

/** Scores the notes again, by the words that are frequent in the best of them and rare in the vault. */
function* addFeedback(
  corpus: Corpus,
  scores: Scores,
  stopWords: ReadonlySet<string>,
  queryWords: number,
): Work {
  const byStem = new Map<string, { word: string; share: number }>();
  for (const note of bestFirst({ scores }, FEEDBACK.notes)) {
    const words = wordsOf(corpus.read(note).prose.slice(0, FEEDBACK.characters).toWellFormed());
    for (const word of words) {
      if (word.length < 3 || stopWords.has(word) || /\d/.test(word)) continue;
      const stem = stemOf(word);
      const entry = byStem.get(stem) ?? { word, share: 0 };
      entry.share += (scores.get(note) ?? 0) ** 2 / words.length;
      byStem.set(stem, entry);
    }
  }
  const largest = <Entry extends { share: number }>(entries: Entry[], count: number): Entry[] =>
    entries
      .filter(({ share }) => share > 0)
      .sort((a, b) => b.share - a.share)
      .slice(0, count);
  const candidates = largest([...byStem.values()], 3 * FEEDBACK.words);
  for (const entry of candidates) {
    const notes = corpus.count(anyOf([entry.word]), COMMON_NOTES + 1);
    entry.share *= notes > COMMON_NOTES ? 0 : rarity(corpus, notes);
    yield;
  }
  const chosen = largest(candidates, FEEDBACK.words);
  const sum = chosen.reduce((total, { share }) => total + share, 0);
  for (const { word, share } of chosen) {
    const notes = corpus.usesOf(closeFormsOf(word, corpus.vocabulary));
    const { size } = notes;
    // These words only change the order: they bring in no note.
    keepOnly(notes, scores);
    addBm25(corpus, scores, notes, (share / sum) * WEIGHTS.feedback * queryWords, size);
    yield;
  }
}

/** The first item with each key. */
function distinct<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
