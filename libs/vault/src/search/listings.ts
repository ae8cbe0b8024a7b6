import { foldName } from '#markdown';
import { isRefused, type Refused } from '#proposals';
import type { Database } from './database';
import { conditionsOf, type Filter } from './filter';
import { boundsOf, cursorAt, fill, positionOf, type Paging } from './paging';

export interface NotesAnswer {
  notes: { path: string; size: number; modified: string }[];
  total: number;
  nextCursor?: string;
}

export interface TagsAnswer {
  tags: { tag: string; count: number }[];
  nextCursor?: string;
}

/** The cursor is the last path given, so notes that come and go meanwhile shift nothing. */
export function listNotes(db: Database, args: Filter & Paging): NotesAnswer | Refused {
  const scope = ['notes', args.folder, args.tag];
  const position = positionOf<[string]>(scope, args.cursor, ['']);
  if (isRefused(position)) return position;
  const [after] = position;
  const { sql, values } = conditionsOf(args, {
    id: 'id',
    path: '+path',
    foldedPath: 'folded_path',
  });
  const from = `FROM files WHERE is_note ${sql}`;
  const bounds = boundsOf(args, 120);
  const total = db.get<{ n: number }>(`SELECT count(*) AS n ${from}`, ...values)?.n ?? 0;
  const rows = db.all<{ path: string; size: number; modified: number }>(
    `SELECT path, size, modified ${from} AND (folded_path, path) > (?, ?)
     ORDER BY folded_path, path LIMIT ?`,
    ...[...values, foldName(after), after, bounds.count + 1],
  );
  const notes = fill(rows, bounds, ({ path, size, modified }) => ({
    path,
    size,
    modified: new Date(Math.round(modified)).toISOString(),
  }));
  const last = notes.length < rows.length && notes.at(-1);
  return { notes, total, ...(last && { nextCursor: cursorAt(scope, [last.path]) }) };
}

export function listTags(db: Database, args: Paging): TagsAnswer | Refused {
  const position = positionOf<[number]>(['tags'], args.cursor, [0]);
  if (isRefused(position)) return position;
  const [offset] = position;
  const bounds = boundsOf(args, 400);
  // Beside max(), SQLite takes `tag` from the row that has the maximum: the usual spelling.
  const rows = db.all<{ tag: string; count: number }>(
    `SELECT tag, max(uses), sum(uses) AS count
     FROM (SELECT folded, tag, count(*) AS uses FROM tags GROUP BY folded, tag)
     GROUP BY folded ORDER BY count DESC, folded LIMIT ? OFFSET ?`,
    bounds.count + 1,
    offset,
  );
  const tags = fill(rows, bounds, ({ tag, count }) => ({ tag, count }));
  const more = tags.length < rows.length;
  return { tags, ...(more && { nextCursor: cursorAt(['tags'], [offset + tags.length]) }) };
}

export function notesTagged(db: Database, tag: string): string[] {
  const { sql, values } = conditionsOf({ tag }, { id: 'id', path: 'path' });
  const rows = db.all<{ path: string }>(`SELECT path FROM files WHERE is_note ${sql}`, ...values);
  return rows.map(({ path }) => path);
}

/** The notes with exactly this text that have come to their paths since that time. */
export function arrivals(db: Database, text: string, since: number): string[] {
  const sql = `SELECT files.path FROM files CROSS JOIN texts USING (id)
    WHERE size = ? AND arrived >= ? AND text = ?`;
  return db
    .all<{ path: string }>(sql, Buffer.byteLength(text), since, text)
    .map(({ path }) => path);
}
