import { wordsOf, type Database } from '#vault';
import { deleteWords } from './words-table';

/** Cutting a note out costs about as much as merging an index this many times its size. */
const CUT_COST = 800;

/**
 * Takes the text of replaced notes out of the index's files, in short steps. A plain FTS5 delete
 * only adds a marker, so either each note's words are cut out where they stand, which is slow for
 * many notes, or all segments are merged afterwards, which is slow for a large index.
 * A checkpoint has to follow.
 */
export function* erase(db: Database): Generator<void, void> {
  const dead = db.all<{ id: number; bytes: number }>(
    'SELECT id, octet_length(text) + 200 AS bytes FROM dead CROSS JOIN texts USING (id) ORDER BY id',
  );
  const ids = dead.map(({ id }) => id);
  const deadBytes = dead.reduce((sum, { bytes }) => sum + bytes, 0);
  const indexBytes = numberOf(
    db,
    `SELECT (page_count - freelist_count) * page_size AS n
     FROM pragma_page_count, pragma_freelist_count, pragma_page_size`,
  );
  if (deadBytes * CUT_COST > indexBytes) oweMerge(db);
  if (ids.length > 0) yield* isMergeOwed(db) ? markDeleted(db, ids) : cutOut(db, ids);
  if (isMergeOwed(db)) yield* merge(db);
}

/** Kept in the index, so that a crash between the deletes and the merge leaves nothing behind. */
export function oweMerge(db: Database): void {
  db.run('UPDATE state SET merge_owed = 1');
}

function isMergeOwed(db: Database): boolean {
  return numberOf(db, 'SELECT merge_owed AS n FROM state') === 1;
}

function* markDeleted(db: Database, ids: readonly number[]): Generator<void, void> {
  command(db, 'secure-delete', 0);
  for (let at = 0; at < ids.length; at += 32) {
    db.transaction(() => ids.slice(at, at + 32).forEach((id) => deleteWords(db, id)));
    yield;
  }
}

function* cutOut(db: Database, ids: readonly number[]): Generator<void, void> {
  command(db, 'secure-delete', 1);
  const words = new Set<string>();
  for (const id of ids) {
    db.transaction(() => {
      for (const word of wordsOf(deleteWords(db, id).join(' '))) words.add(word);
      if (id === ids.at(-1) && staysAsPageKey(db, words)) oweMerge(db);
    });
    yield;
  }
}

/** FTS5 files each page under the start of its first word, and keeps that key when the word goes. */
function staysAsPageKey(db: Database, words: ReadonlySet<string>): boolean {
  const keys = db.all<{ word: string }>(
    `SELECT CAST(substr(term, 2) AS TEXT) AS word FROM words_idx
     WHERE word IN (SELECT value FROM json_each(?))`,
    JSON.stringify([...words]),
  );
  const occurs = (match: string): boolean =>
    db.get('SELECT 1 FROM words WHERE words MATCH ? LIMIT 1', match) !== undefined;
  return keys.some(({ word }) => !occurs(`"${word}"`) && !occurs(`"${word}"*`));
}

function* merge(db: Database): Generator<void, void> {
  // FTS5 leaves a lone segment as it is, so another is made, of a row that comes and goes.
  command(db, 'secure-delete', 0);
  db.transaction(() => {
    db.run(`INSERT INTO words (rowid, body) VALUES (0, '0')`);
    db.run(`INSERT INTO words (words, rowid, body) VALUES ('delete', 0, '0')`);
    // A negative count starts a merge of everything; a positive one carries it on.
    command(db, 'merge', -1);
  });
  while (command(db, 'merge', 100) > 1) yield;
  db.run('UPDATE state SET merge_owed = 0');
}

/** Answers with the number of rows written, which is 1 if there was nothing to do. */
function command(db: Database, name: string, value: number): number {
  const changes = (): number => numberOf(db, 'SELECT total_changes() AS n');
  const before = changes();
  db.run('INSERT INTO words (words, rank) VALUES (?, CAST(? AS INT))', name, value);
  return changes() - before;
}

function numberOf(db: Database, sql: string): number {
  return db.get<{ n: number }>(sql)?.n ?? 0;
}
