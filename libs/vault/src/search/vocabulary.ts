import type { Work } from '#proposals';
import type { Database } from './database';
import { type IndexedText, searchableColumnsOf } from './prose';
import { wordsOf } from './words';

/** Views of the full-text table: its words, and each place where one stands. */
export const WORD_TABLES = `
  CREATE VIRTUAL TABLE temp.word_list USING fts5vocab(main, words, row);
  CREATE VIRTUAL TABLE temp.word_places USING fts5vocab(main, words, instance);
`;

const WORDS_PER_STEP = 1000;
/** With more new text than this, reading the index's own list of words again is the quicker way. */
const MAX_NEW_BYTES = 200_000;
/** Numbers, ids and pieces of base64 have no other forms. */
const HAS_FORMS = /^\D{2,64}$/;

class Words {
  readonly all = new Set<string>();
  /** By each three letters in a row, the words that have them. */
  readonly byTrigram = new Map<string, string[]>();

  add(word: string): void {
    if (this.all.has(word) || !HAS_FORMS.test(word)) return;
    this.all.add(word);
    for (let at = 0; at + 3 <= word.length; at++) {
      const trigram = word.slice(at, at + 3);
      const words = this.byTrigram.get(trigram);
      if (!words) this.byTrigram.set(trigram, [word]);
      else if (words.at(-1) !== word) words.push(word);
    }
  }
}

/**
 * The indexed words, in memory, since FTS5 cannot find a word by its middle or its end. It has those
 * of hidden and of replaced notes too, so a word counts only once the index shows a note for it.
 */
export class Vocabulary {
  private words = new Words();
  private lastId = 0;
  private reading?: { after: string; words: Words; lastId: number };

  /** Catches up with the index. Several callers may be at it together, and then share the work. */
  *update(db: Database): Work {
    yield* this.finishReading(db);
    const lastId = db.get<{ id: number | null }>('SELECT max(id) AS id FROM texts')?.id ?? 0;
    if (lastId <= this.lastId) return;
    const isLittle =
      this.lastId > 0 &&
      db.get(
        `SELECT 1 FROM (SELECT sum(octet_length(text) + 200) AS bytes
           FROM (SELECT text FROM texts WHERE id > ? LIMIT 1000)) WHERE bytes < ?`,
        this.lastId,
        MAX_NEW_BYTES,
      );
    if (isLittle) return this.addNewTexts(db, lastId);
    this.reading = { after: '', words: new Words(), lastId };
    yield* this.finishReading(db);
  }

  has(word: string): boolean {
    return this.words.all.has(word);
  }

  /** Finds nothing for a part of under three letters. */
  containing(part: string): string[] {
    return this.words.byTrigram.get(part.slice(0, 3))?.filter((word) => word.includes(part)) ?? [];
  }

  private addNewTexts(db: Database, lastId: number): void {
    const sql = 'SELECT path, aliases, headings, text FROM texts WHERE id > ?';
    for (const note of db.all<IndexedText>(sql, this.lastId)) {
      for (const word of wordsOf(searchableColumnsOf(note).join('\n'))) this.words.add(word);
    }
    this.lastId = lastId;
  }

  private *finishReading(db: Database): Work {
    const sql = `SELECT group_concat(term, ' ') AS terms
      FROM (SELECT term FROM word_list WHERE term > ? LIMIT ?)`;
    for (let reading = this.reading; reading; reading = this.reading) {
      const row = db.get<{ terms: string | null }>(sql, reading.after, WORDS_PER_STEP);
      const terms = row?.terms?.split(' ') ?? [];
      for (const term of terms) reading.words.add(term);
      reading.after = terms.at(-1) ?? '';
      if (terms.length < WORDS_PER_STEP) {
        this.words = reading.words;
        this.lastId = reading.lastId;
        this.reading = undefined;
      }
      yield;
    }
  }
}
