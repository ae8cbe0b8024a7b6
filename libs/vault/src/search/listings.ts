import { isRefused, type Refused, type Work } from '#proposals';
import type { Database } from './database';
import { conditionsOf } from './filter';
import { boundsOf, cursorAt, takeWhatFits, positionOf, type Paging } from './paging';

const OVERVIEW_LIST = { count: 40, bytes: 4000 };

interface TagsAnswer {
  tags: { tag: string; count: number }[];
  nextCursor?: string;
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
  const tags = takeWhatFits(rows, bounds, ({ tag, count }) => ({ tag, count }));
  const more = tags.length < rows.length;
  return { tags, ...(more && { nextCursor: cursorAt(['tags'], [offset + tags.length]) }) };
}

export function notesTagged(db: Database, tag: string): string[] {
  const [sql, ...values] = conditionsOf({ tag });
  return db.json(`SELECT json_group_array(path) FROM files WHERE is_note ${sql}`, ...values);
}

/** The notes with exactly this text that have come to their paths since that time. */
export function arrivals(db: Database, text: string, since: number): string[] {
  const sql = `SELECT json_group_array(files.path) FROM files CROSS JOIN texts USING (id)
    WHERE size = ? AND arrived >= ? AND text = ?`;
  return db.json(sql, Buffer.byteLength(text), since, text);
}

export interface Overview {
  notes: number;
  /** The top-level folders with the most notes, at any depth. */
  folders: { path: string; notes: number }[];
  /** The properties that the most notes have, each as it is usually spelled. */
  properties: { key: string; count: number }[];
}

export function* overviewOf(db: Database): Work<Overview> {
  const folders = db.all<{ path: string; notes: number }>(
    `SELECT substr(path, 1, max(0, instr(path, '/') - 1)) AS path, count(*) AS notes
     FROM files WHERE is_note GROUP BY 1 ORDER BY notes DESC, 1`,
  );
  yield;
  const properties = db.all<{ name: string; count: number }>(
    `SELECT name, max(uses), sum(uses) AS count
     FROM (SELECT key, name, count(*) AS uses FROM properties WHERE position = 0 GROUP BY key, name)
     GROUP BY key ORDER BY count DESC, key LIMIT ?`,
    OVERVIEW_LIST.count,
  );
  const named = folders.filter(({ path }) => path !== '');
  return {
    notes: folders.reduce((sum, { notes }) => sum + notes, 0),
    folders: takeWhatFits(named, OVERVIEW_LIST, (row) => ({ ...row })),
    properties: takeWhatFits(properties, OVERVIEW_LIST, ({ name: key, count }) => ({ key, count })),
  };
}
