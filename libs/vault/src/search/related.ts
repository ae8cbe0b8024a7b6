// The best notes for a query that they need not match in full. The scores are BM25, worked out here
// and not by FTS5, which would count each form of a word apart, and hidden notes too.
import type { Work } from '#proposals';
import type { Database } from './database';
import { conditionsOf, type Filter } from './filter';
import { isShown } from './hidden-files';
import { boundsOf, bytesOf, takeWhatFits } from './paging';
import { proseOf } from './prose';
import { matchExpression, type Phrase, phrasesOf } from './query';
import type { Hit, SearchArguments } from './search-notes';
import { phraseFinder, snippetAt } from './snippet';
import type { Vocabulary } from './vocabulary';
import { closeFormsOf, looseFormsOf, stemOf, stopWordsFor } from './word-forms';
import { standsAlone, wordsOf } from './words';

/** By the id of a note. */
type Scores = Map<number, number>;

/** BM25's usual constants. */
const K1 = 1.2;
const B = 0.75;
/** A heading's words are in the body too, and so count twice. */
const USES = `sum(iif(col IN ('name', 'aliases'), 3, 1))`;
/** Beside that of a word of the query, which is 1. */
const WEIGHTS = { looseForm: 0.3, neighbours: 0.2, feedback: 0.5 };
const FEEDBACK = { minQueryWords: 3, notes: 5, words: 15, characters: 5000 };

const USUAL_COUNT = 10;
/** How far into a note the place for its snippet is looked for. */
const MAX_SNIPPET_SEARCH = 200_000;
const MAX_WORDS = 40;
const MAX_FORMS = 16;
/** Of a word that more notes have, the uses in each are not counted. It weighs little anyway. */
const MAX_NOTES_COUNTED = 1000;
/** A word that more notes have is not worth the time as feedback, nor are its loose forms. */
const COMMON_NOTES = 500;
const MAX_USES_COUNTED = 50_000;

/** Fills what is left of the first page after `results`. */
export function* findRelated(
  db: Database,
  vocabulary: Vocabulary,
  args: SearchArguments,
  results: readonly Hit[],
): Work<Hit[]> {
  const page = boundsOf(args, USUAL_COUNT);
  const room = { count: page.count - results.length, bytes: page.bytes - bytesOf(results) };
  if (room.count <= 0 || room.bytes <= 0) return [];
  const all = phrasesOf(args.query).flat();
  const stopWords = stopWordsFor(all);
  const { words, pairs } = termsOf(all, stopWords);
  if (words.length + pairs.length === 0) return [];
  yield* vocabulary.update(db);

  const scorer = new Scorer(db);
  const scores: Scores = new Map();
  const found: { forms: Phrase[]; notes: Scores }[] = [];
  for (const word of words) {
    const close = scorer.fewOf(closeFormsOf(word, vocabulary));
    const notes = scorer.scoresFor(close);
    yield;
    const loose = notes.size > COMMON_NOTES ? [] : scorer.fewOf(looseFormsOf(word, vocabulary));
    // A rare lookalike of a common word must not outweigh the word itself.
    for (const [id, score] of scorer.scoresFor(loose, notes.size)) {
      notes.set(id, Math.max(notes.get(id) ?? 0, score * WEIGHTS.looseForm));
    }
    add(scores, notes, 1);
    found.push({ forms: [...close, ...loose], notes });
    yield;
  }
  for (const pair of pairs) {
    const notes = scorer.scoresFor([pair]);
    add(scores, notes, pair.every(standsAlone) ? 1 : WEIGHTS.neighbours);
    found.push({ forms: [pair], notes });
    yield;
  }

  keepMatching(db, scores, args);
  if (words.length >= FEEDBACK.minQueryWords) {
    const extra = yield* feedbackWords(scorer, scores, stopWords);
    for (const { word, share } of extra) {
      const notes = scorer.scoresFor(scorer.fewOf(closeFormsOf(word, vocabulary)));
      // These words only change the order: they bring in no note.
      for (const id of notes.keys()) if (!scores.has(id)) notes.delete(id);
      add(scores, notes, share * WEIGHTS.feedback * words.length);
      yield;
    }
  }

  const given = new Set(results.map(({ path }) => path));
  const others = best(db, scores, page.count).filter(({ path }) => !given.has(path));
  const related: Hit[] = [];
  for (const { id, path } of others.slice(0, room.count)) {
    const prose = scorer.proseOf(id, MAX_SNIPPET_SEARCH);
    const scoreOf = ({ notes }: { notes: Scores }): number => notes.get(id) ?? 0;
    const { forms } = found.reduce((a, b) => (scoreOf(b) > scoreOf(a) ? b : a));
    related.push({ path, snippet: snippetAt(prose, phraseFinder(forms)(prose)) });
    yield;
  }
  return takeWhatFits(related, room, (hit) => hit);
}

/**
 * The words that tell notes apart, one for each stem, and the pairs of them that stand side by side.
 * In a script without spaces each character is a word here, and the pairs do most of the work.
 */
function termsOf(
  all: string[],
  stopWords: ReadonlySet<string>,
): { words: string[]; pairs: Phrase[] } {
  const isLetter = (word: string): boolean =>
    standsAlone(word) && !/[\p{sc=Han}\p{Extended_Pictographic}]/u.test(word);
  const isTelling = (word: string): boolean => standsAlone(word) || !stopWords.has(word);
  const telling = all.some(isTelling) ? all.filter(isTelling) : all;
  const words = telling.filter((word) => !isLetter(word)).reverse();
  const pairs = all.slice(1).map((word, at) => [all[at] as string, word]);
  return {
    words: distinct(words, stemOf).reverse().slice(0, MAX_WORDS),
    pairs: distinct(
      pairs.filter((pair) => pair.every(isTelling)),
      String,
    ).slice(0, MAX_WORDS),
  };
}

/** The words that are frequent in the best notes and rare in the vault. Their shares add up to 1. */
function* feedbackWords(
  scorer: Scorer,
  scores: Scores,
  stopWords: ReadonlySet<string>,
): Work<{ word: string; share: number }[]> {
  const byStem = new Map<string, { word: string; share: number }>();
  for (const { id, score } of best(scorer.db, scores, FEEDBACK.notes)) {
    const words = wordsOf(scorer.proseOf(id, FEEDBACK.characters));
    for (const word of words) {
      if (word.length < 3 || stopWords.has(word) || /\d/.test(word)) continue;
      const stem = stemOf(word);
      const entry = byStem.get(stem) ?? { word, share: 0 };
      entry.share += score ** 2 / words.length;
      byStem.set(stem, entry);
    }
    yield;
  }
  const largest = <Entry extends { share: number }>(entries: Entry[], count: number): Entry[] =>
    entries.sort((a, b) => b.share - a.share).slice(0, count);
  const candidates = largest([...byStem.values()], 3 * FEEDBACK.words);
  for (const entry of candidates) {
    const notes = scorer.countNotes([[entry.word]], COMMON_NOTES + 1);
    entry.share *= notes > COMMON_NOTES ? 0 : scorer.rarityOf(notes);
    yield;
  }
  const chosen = largest(candidates, FEEDBACK.words).filter(({ share }) => share > 0);
  const sum = chosen.reduce((total, { share }) => total + share, 0);
  return chosen.map(({ word, share }) => ({ word, share: share / sum }));
}

/** BM25 over the notes that the connection shows. A note's length is its size. */
class Scorer {
  private readonly notes: number;
  private readonly meanSize: number;

  constructor(readonly db: Database) {
    const all = db.get<{ notes: number; size: number | null }>(
      'SELECT count(*) AS notes, avg(size) AS size FROM files WHERE is_note',
    );
    this.notes = all?.notes ?? 0;
    this.meanSize = all?.size || 1;
  }

  /** The first few of the words. Those that only hidden notes have take no other's place. */
  fewOf(words: string[]): Phrase[] {
    if (words.length <= MAX_FORMS) return words.map((word) => [word]);
    const sql = `SELECT 1 FROM words WHERE words MATCH ? AND ${isShown('rowid')} LIMIT 1`;
    const shown: Phrase[] = [];
    for (const word of words) {
      if (shown.length < MAX_FORMS && this.db.get(sql, anyOf([[word]]))) shown.push([word]);
    }
    return shown;
  }

  countNotes(forms: Phrase[], max: number): number {
    const sql = `SELECT count(*) AS n
      FROM (SELECT 1 FROM words WHERE words MATCH ? AND ${isShown('rowid')} LIMIT ?)`;
    return this.db.get<{ n: number }>(sql, anyOf(forms), max)?.n ?? 0;
  }

  rarityOf(notes: number): number {
    return Math.log(1 + (Math.max(0, this.notes - notes) + 0.5) / (notes + 0.5));
  }

  /** Takes all the forms as one word, which counts as if `moreNotes` had it besides. */
  scoresFor(forms: Phrase[], moreNotes = 0): Scores {
    const scores: Scores = new Map();
    if (forms.length === 0) return scores;
    const countsUses =
      forms.every(({ length }) => length === 1) &&
      this.countNotes(forms, MAX_NOTES_COUNTED + 1) <= MAX_NOTES_COUNTED;
    const hits = countsUses
      ? `SELECT doc, ${USES} AS uses FROM (SELECT doc, col FROM word_places
           WHERE term IN (SELECT value FROM json_each(?)) AND ${isShown('doc')}
           LIMIT ${MAX_USES_COUNTED}) GROUP BY doc`
      : 'SELECT rowid AS doc, 1 AS uses FROM words WHERE words MATCH ?';
    const notes = this.db.json<[id: number, uses: number, size: number][]>(
      `SELECT json_group_array(json_array(id, uses, size))
       FROM (${hits}) CROSS JOIN files ON id = doc`,
      countsUses ? JSON.stringify(forms.flat()) : anyOf(forms),
    );
    const rarity = this.rarityOf(notes.length + moreNotes);
    for (const [id, uses, size] of notes) {
      const length = 1 - B + (B * size) / this.meanSize;
      scores.set(id, (rarity * uses * (K1 + 1)) / (uses + K1 * length));
    }
    return scores;
  }

  /** The start of the note, or nothing if it has changed since it was scored. */
  proseOf(id: number, characters: number): string {
    const sql = 'SELECT files.path, text FROM files CROSS JOIN texts USING (id) WHERE id = ?';
    const note = this.db.get<{ path: string; text: string }>(sql, id);
    return note ? proseOf(note.path, note.text).slice(0, characters).toWellFormed() : '';
  }
}

function keepMatching(db: Database, scores: Scores, filter: Filter): void {
  const { sql, values } = conditionsOf(filter, { id: 'id', path: 'path' });
  if (sql === '') return;
  const matching = new Set(
    db.json<number[]>(`SELECT json_group_array(id) FROM files WHERE is_note ${sql}`, ...values),
  );
  for (const id of scores.keys()) if (!matching.has(id)) scores.delete(id);
}

/** Equal scores are in path order, since ids tell in which order notes were indexed. */
function best(
  db: Database,
  scores: Scores,
  count: number,
): { id: number; path: string; score: number }[] {
  const least = Float64Array.from(scores.values()).sort().at(-count) ?? 0;
  const leading: [number, number][] = [];
  for (const [id, score] of scores) if (score >= least) leading.push([id, score]);
  return db.all(
    `SELECT files.id, files.path, value ->> 1 AS score
     FROM json_each(?) CROSS JOIN files ON files.id = value ->> 0
     ORDER BY score DESC, files.path LIMIT ?`,
    JSON.stringify(leading),
    count,
  );
}

function add(totals: Scores, scores: Scores, weight: number): void {
  for (const [id, score] of scores) totals.set(id, (totals.get(id) ?? 0) + weight * score);
}

function anyOf(forms: Phrase[]): string {
  return forms.map((form) => matchExpression([form])).join(' OR ');
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
