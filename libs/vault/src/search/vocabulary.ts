import type { Work } from '#proposals';
import type { Database } from './database';
import { type IndexedText, searchableColumnsOf } from './prose';
import { wordsOf } from './words';

/** With more new text than this, reading the index's own list of words again is the quicker way. */
const MAX_NEW_BYTES = 200_000;
const WORDS_PER_STEP = 200;
/** Numbers, ids and pieces of base64 have no other forms. */
const HAS_FORMS = /^\D{2,64}$/;

/**
 * The indexed words, in memory, since FTS5 cannot find a word by its middle or its end. It has those
 * of hidden and of replaced notes too, so a word may count only once a visible note is found for it.
 */
export class Vocabulary {
  private readonly words = new Set<string>();
  /** By each three letters in a row, the words that have them. */
  private readonly byTrigram = new Map<string, string[]>();
  private lastId = 0;

  /** Catches up with the index. */
  *update(db: Database): Work {
    const lastId = db.json<number>('SELECT ifnull(max(id), 0) FROM texts');
    if (lastId <= this.lastId) return;
    const newBytes = db.json<number>(
      'SELECT total(octet_length(text) + 200) FROM (SELECT text FROM texts WHERE id > ? LIMIT 1000)',
      this.lastId,
    );
    if (newBytes >= MAX_NEW_BYTES) yield* this.addAll(db);
    else {
      for (const note of db.all<IndexedText>('SELECT * FROM texts WHERE id > ?', this.lastId)) {
        for (const word of wordsOf(searchableColumnsOf(note).join('\n'))) this.add(word);
      }
    }
    this.lastId = lastId;
  }

  private *addAll(db: Database): Work {
    const sql = `SELECT json_group_array(term)
      FROM (SELECT term FROM word_list WHERE term > ? LIMIT ${WORDS_PER_STEP})`;
    for (let after = ''; ; yield) {
      const words = db.json<string[]>(sql, after);
      for (const word of words) this.add(word);
      if (words.length < WORDS_PER_STEP) return;
      after = words.at(-1) as string;
    }
  }

  has(word: string): boolean {
    return this.words.has(word);
  }

  /** Finds nothing for a part of under three letters. */
  containing(part: string): string[] {
    return this.byTrigram.get(part.slice(0, 3))?.filter((word) => word.includes(part)) ?? [];
  }

  add(word: string): void {
    if (this.words.has(word) || !HAS_FORMS.test(word)) return;
    this.words.add(word);
    for (let at = 0; at + 3 <= word.length; at++) {
      const trigram = word.slice(at, at + 3);
      const words = this.byTrigram.get(trigram);
      if (!words) this.byTrigram.set(trigram, [word]);
      else if (words.at(-1) !== word) words.push(word);
    }
  }
}
