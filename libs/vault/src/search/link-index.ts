import type { LinkIndex } from '#proposals';
import type { Database } from './database';
import { filesNamedIn, linksNamed } from './link-queries';
import { matchExpression } from './query';
import { wordsOf } from './words';

type Read = <Value>(query: (db: Database) => Value) => { value: Value; ready: boolean } | undefined;

/** Each question is a transaction of its own, so that other requests can come in between. */
export function linkIndexOf(read: Read): LinkIndex {
  let hasFailed = false;
  const ask = <Value>(query: (db: Database) => Value): Value | undefined => {
    const result = hasFailed ? undefined : read(query);
    hasFailed = !result;
    if (!result?.ready) index.isReady = false;
    return result?.value;
  };
  const index: LinkIndex = {
    isReady: true,
    filesNamed: (key) => ask((db) => filesNamedIn(db, key)) ?? [],
    linksNamed: (key) => ask((db) => linksNamed(db, [key])) ?? [],
    filesWithWords: (name) => ask((db) => filesWithWords(db, wordsOf(name))) ?? [],
    textOf: (path) => ask((db) => textOf(db, path)),
  };
  // Sets `isReady` before the first real question.
  ask(() => null);
  return index;
}

function filesWithWords(db: Database, words: string[]): string[] {
  if (words.length === 0) return [];
  return db
    .all<{ path: string }>(
      'SELECT path FROM words CROSS JOIN files ON files.id = words.rowid WHERE words MATCH ?',
      `body: ${matchExpression([words])}`,
    )
    .map(({ path }) => path);
}

function textOf(db: Database, path: string): string | undefined {
  const sql = 'SELECT text FROM files JOIN texts USING (id) WHERE files.path = ?';
  return db.get<{ text: string }>(sql, path)?.text;
}
