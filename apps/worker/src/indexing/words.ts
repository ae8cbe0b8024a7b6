// The full-text table: adding a note's words, and erasing those of replaced notes.
import { type Database, foldWords, type IndexedText, searchableColumnsOf } from '#vault';

/** Cutting a note out costs about as much as merging an index this many times its size. */
const CUT_COST = 800;

type Text = IndexedText & { id: number };

export function addWords(db: Database, note: Text): void {
  const { id, path, aliases, headings, text } = note;
  db.run('INSERT INTO texts VALUES (?, ?, ?, ?, ?)', id, path, aliases, headings, text);
  db.run(
    'INSERT INTO words (rowid, name, aliases, headings, body) VALUES (?, ?, ?, ?, ?)',
    id,
    ...columnsOf(note),
  );
}

/** FTS5 keeps no text of its own here, and has to be told which words a row had. */
function deleteWords(db: Database, id: number): void {
  const note = db.get<Text>('SELECT * FROM texts WHERE id = ?', id);
  if (!note) throw new Error('The index has words without their text.');
  db.run(
    `INSERT INTO words (words, rowid, name, aliases, headings, body)
     VALUES ('delete', ?, ?, ?, ?, ?)`,
    id,
    ...columnsOf(note),
  );
  db.run('DELETE FROM texts WHERE id = ?', id);
  db.run('DELETE FROM dead WHERE id = ?', id);
}

function columnsOf(note: Text): string[] {
  return searchableColumnsOf(note).map(foldWords);
}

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
  if (deadBytes * CUT_COST > indexBytes) markMergeNeeded(db);
  if (ids.length > 0) yield* deleteAll(db, ids, !isMergeNeeded(db));
  if (isMergeNeeded(db)) yield* merge(db);
}

/** Kept in the index, so that a crash between the deletes and the merge leaves nothing behind. */
export function markMergeNeeded(db: Database): void {
  db.run('UPDATE state SET merge_owed = 1');
}

function isMergeNeeded(db: Database): boolean {
  return numberOf(db, 'SELECT merge_owed AS n FROM state') === 1;
}

/** With `cutsOut`, FTS5 removes the words where they stand, and otherwise it only adds a marker. */
function* deleteAll(db: Database, ids: readonly number[], cutsOut: boolean): Generator<void, void> {
  command(db, 'secure-delete', Number(cutsOut));
  const atOnce = cutsOut ? 1 : 32;
  for (let at = 0; at < ids.length; at += atOnce) {
    db.transaction(() => ids.slice(at, at + atOnce).forEach((id) => deleteWords(db, id)));
    yield;
  }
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
