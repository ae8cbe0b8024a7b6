import type { Database } from '#vault';
import { deleteWords } from './words-table';

/** Cutting a note out costs about as much as merging an index this many times its size. */
const CUT_COST = 250;

/**
 * Takes the text of replaced notes out of the index's files, in short steps. A plain FTS5 delete
 * only adds a marker, so either each note's words are cut out where they stand, which is slow for
 * many notes, or all segments are merged afterwards, which is slow for a large index.
 * Answers false if a reader kept the write-ahead log from being emptied.
 */
export function* erase(db: Database): Generator<void, boolean> {
  const dead = db.all<{ id: number; bytes: number }>(
    'SELECT id, octet_length(text) + 200 AS bytes FROM dead CROSS JOIN texts USING (id) ORDER BY id',
  );
  const deadBytes = dead.reduce((sum, { bytes }) => sum + bytes, 0);
  const indexBytes = numberOf(db, 'SELECT page_count * 4096 AS n FROM pragma_page_count');
  if (deadBytes * CUT_COST > indexBytes) oweMerge(db);
  const merging = numberOf(db, 'SELECT merge_owed AS n FROM state') === 1;

  if (dead.length > 0) command(db, 'secure-delete', merging ? 0 : 1);
  const batch = merging ? 64 : 4;
  for (let at = 0; at < dead.length; at += batch) {
    db.transaction(() => dead.slice(at, at + batch).forEach(({ id }) => deleteWords(db, id)));
    yield;
  }
  if (merging) {
    // A negative count starts a merge of everything; a positive one carries it on.
    for (let pages = -100; command(db, 'merge', pages) > 1; pages = 100) yield;
    db.run('UPDATE state SET merge_owed = 0');
  }
  return db.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy === 0;
}

/** Kept in the index, so that a crash between the deletes and the merge leaves nothing behind. */
export function oweMerge(db: Database): void {
  db.run('UPDATE state SET merge_owed = 1');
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
