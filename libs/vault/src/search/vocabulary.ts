import { posix } from 'node:path';
import type { Work } from '#proposals';
import type { Database } from './database';
import { proseOf } from './prose';
import { wordsOf } from './words';

/** Views of the full-text table: its words, and each place where one stands. */
export const WORD_TABLES = `
  CREATE VIRTUAL TABLE temp.word_list USING fts5vocab(main, words, row);
  CREATE VIRTUAL TABLE temp.word_places USING fts5vocab(main, words, instance);
`;

const WORDS_PER_STEP = 1000;
/** With more new text than this, reading the index's own list of words again is the quicker way. */
const MAX_NEW_BYTES = 200_000;
const MAX_WORD_LENGTH = 64;
const HAS_FORMS = new RegExp(`^\\D{2,${MAX_WORD_LENGTH}}$`);

/**
 * The indexed words, in memory, since FTS5 cannot find a word by its middle or its end. It has those
 * of hidden and of replaced notes too, so a word counts only once the index shows a note for it.
 */
export class Vocabulary {
  private words = new Set<string>();
  /** The same words, each between line breaks: one long string is the quickest to search. */
  private text = '\n';
  private lastId = 0;
  private reading?: { after: string; words: Set<string>; lastId: number };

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
    this.reading = { after: '', words: new Set(), lastId };
    yield* this.finishReading(db);
  }

  has(word: string): boolean {
    return this.words.has(word);
  }

  containing(part: string): string[] {
    const { text } = this;
    const found: string[] = [];
    for (let at = text.indexOf(part); at >= 0;) {
      const end = text.indexOf('\n', at);
      found.push(text.slice(text.lastIndexOf('\n', at) + 1, end));
      at = text.indexOf(part, end);
    }
    return found;
  }

  private addNewTexts(db: Database, lastId: number): void {
    const sql = 'SELECT path, aliases, headings, text FROM texts WHERE id > ?';
    type Row = Record<'path' | 'aliases' | 'headings' | 'text', string>;
    for (const { path, aliases, headings, text } of db.all<Row>(sql, this.lastId)) {
      const all = [posix.parse(path).name, aliases, headings, proseOf(path, text)].join('\n');
      for (const word of wordsOf(all)) {
        if (this.words.has(word) || !HAS_FORMS.test(word)) continue;
        this.words.add(word);
        this.text += `${word}\n`;
      }
    }
    this.lastId = lastId;
  }

  private *finishReading(db: Database): Work {
    const sql = `SELECT group_concat(term, ' ') AS terms
      FROM (SELECT term FROM word_list WHERE term > ? LIMIT ?)`;
    for (let reading = this.reading; reading; reading = this.reading) {
      const row = db.get<{ terms: string | null }>(sql, reading.after, WORDS_PER_STEP);
      const terms = row?.terms?.split(' ') ?? [];
      for (const term of terms) if (HAS_FORMS.test(term)) reading.words.add(term);
      reading.after = terms.at(-1) ?? '';
      if (terms.length < WORDS_PER_STEP) {
        this.words = reading.words;
        this.text = ['', ...reading.words, ''].join('\n');
        this.lastId = reading.lastId;
        this.reading = undefined;
      }
      yield;
    }
  }
}
