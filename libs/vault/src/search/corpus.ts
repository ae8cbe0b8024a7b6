import type { Work } from '#proposals';
import type { Database, Value } from './database';
import { conditionsOf, type Filter } from './filter';
import { isShown } from './filtering-views';
import { type IndexedText, proseOf } from './prose';
import { Vocabulary } from './vocabulary';

/** Views of the full-text table: its words, and each place where one stands. */
export const WORD_TABLES = `
  CREATE VIRTUAL TABLE temp.word_list USING fts5vocab(main, words, row);
  CREATE VIRTUAL TABLE temp.word_places USING fts5vocab(main, words, instance);
`;

/** A heading's words are in the body too, and so count twice. */
const WEIGHT_OF_PLACE = `CASE col WHEN 'name' THEN 10 WHEN 'aliases' THEN 8 ELSE 1 END`;
const WEIGHT_OF_OTHER_FORM = 0.7;

export interface Note {
  id: number;
  /** In path order, which settles ties. Ids would tell in which order notes were indexed. */
  position: number;
  size: number;
}

/** How often each note has something. */
export type Uses = Map<Note, number>;

/**
 * Changes when a file comes, goes or gets new text, which gives it a new id, and with this
 * connection's hidden files. SQLite's `data_version` would also change at each step of a merge.
 */
export function versionOf(db: Database): string {
  const sql = `SELECT json_array(
    (SELECT max(id) FROM main.files), (SELECT count(*) FROM main.files), total_changes())`;
  return db.json<number[]>(sql).join();
}

const corpora = new WeakMap<Database, Corpus>();

/**
 * The notes that one connection shows, and what they hold. The full-text table has hidden
 * notes too, so ranking reads it only through here, and never uses FTS5's own statistics.
 */
export class Corpus {
  readonly vocabulary = new Vocabulary();
  notes = new Map<number, Note>();
  meanSize = 1;
  private version?: string;

  private constructor(private readonly db: Database) {}

  /** The connection's corpus, as it is in the transaction under way. */
  static *of(db: Database): Work<Corpus> {
    const corpus = corpora.get(db) ?? new Corpus(db);
    corpora.set(db, corpus);
    yield* corpus.vocabulary.update(db);
    corpus.updateNotes();
    return corpus;
  }

  /** In one step, since searches that run side by side must get the same `Note` objects. */
  private updateNotes(): void {
    const { db } = this;
    const version = versionOf(db);
    if (version === this.version) return;
    const [ids, sizes] = db.json<[number[], number[]]>(
      `SELECT json_array(json_group_array(id), json_group_array(size))
       FROM (SELECT id, size FROM files WHERE is_note ORDER BY path)`,
    );
    this.notes = new Map();
    ids.forEach((id, at) => this.notes.set(id, { id, position: at, size: sizes[at] as number }));
    this.meanSize = sizes.reduce((sum, size) => sum + size, 0) / sizes.length || 1;
    this.version = version;
  }

  /** Takes the forms as one word, with the first as it was asked for. */
  usesOf(forms: readonly string[]): Uses {
    return this.select(
      `json_group_array(doc), json_group_array(${WEIGHT_OF_PLACE} * iif(term = ?, 1, ${WEIGHT_OF_OTHER_FORM}))`,
      'word_places WHERE term IN (SELECT value FROM json_each(?))',
      forms[0] ?? '',
      JSON.stringify(forms),
    );
  }

  /** The notes that match an FTS5 expression, with one use each. */
  matching(expression: string): Uses {
    return this.select('json_group_array(rowid)', 'words WHERE words MATCH ?', expression);
  }

  /** Those of some notes that match. */
  matchingAmong(expression: string, notes: readonly Note[]): Uses {
    const from = 'words WHERE words MATCH ? AND +rowid IN (SELECT value FROM json_each(?))';
    const ids = JSON.stringify(notes.map(({ id }) => id));
    return this.select('json_group_array(rowid)', from, expression, ids);
  }

  /** How many notes match, or `max` if more do. */
  count(expression: string, max: number): number {
    const notes = `SELECT 1 FROM words WHERE words MATCH ? AND ${isShown('rowid')} LIMIT ?`;
    return this.db.json(`SELECT count(*) FROM (${notes})`, expression, max);
  }

  containing(text: string): Uses {
    const pattern = `*${text.replace(/[*?[]/g, '[$&]')}*`;
    return this.select('json_group_array(id)', 'texts WHERE text GLOB ?', pattern);
  }

  /** Undefined if the filter lets every note through. */
  passing(filter: Filter): Uses | undefined {
    const [sql, ...values] = conditionsOf(filter);
    if (!sql) return undefined;
    return this.select('json_group_array(id)', `files WHERE is_note ${sql}`, ...values);
  }

  noteAt(path: string): Note | undefined {
    const row = this.db.get<{ id: number }>('SELECT id FROM files WHERE path = ?', path);
    return row && this.notes.get(row.id);
  }

  read({ id }: Note): { path: string; prose: string } {
    const note = this.db.get<IndexedText>('SELECT path, text FROM texts WHERE id = ?', id);
    if (!note) throw new Error('The index has words without their text.');
    return { path: note.path, prose: proseOf(note.path, note.text) };
  }

  /** `lists` is SQL for a list of note ids, and maybe another of their weights, which are added up. */
  private select(lists: string, from: string, ...values: Value[]): Uses {
    const sql = `SELECT json_array(${lists}) FROM ${from}`;
    const [ids, weights] = this.db.json<[number[], number[]?]>(sql, ...values);
    const uses: Uses = new Map();
    ids.forEach((id, at) => {
      const note = this.notes.get(id);
      if (note) uses.set(note, (uses.get(note) ?? 0) + (weights?.[at] ?? 1));
    });
    return uses;
  }
}
