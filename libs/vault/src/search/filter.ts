import { foldName, foldTag } from '#markdown';

export interface Filter {
  /** As it is spelled on disk. */
  folder?: string;
  tag?: string;
}

/**
 * SQL conditions, each starting with AND, on a file's id and its path.
 * With `foldedPath`, a folder's notes can be found in the order of that column.
 */
export function conditionsOf(
  { folder, tag }: Filter,
  columns: { id: string; path: string; foldedPath?: string },
): { sql: string; values: string[] } {
  const conditions = { sql: '', values: [] as string[] };
  if (folder) {
    conditions.sql += ` AND ${columns.path} BETWEEN ? AND ?`;
    conditions.values.push(`${folder}/`, `${folder}/\u{10ffff}`);
  }
  if (folder && columns.foldedPath) {
    conditions.sql += ` AND ${columns.foldedPath} BETWEEN ? AND ?`;
    conditions.values.push(`${foldName(folder)}/`, `${foldName(folder)}/\u{10ffff}`);
  }
  if (tag) {
    const folded = foldTag(tag).replace(/\/$/, '');
    conditions.sql += ` AND ${columns.id} IN
      (SELECT file FROM tags WHERE folded = ? OR folded BETWEEN ? AND ?)`;
    conditions.values.push(folded, `${folded}/`, `${folded}/\u{10ffff}`);
  }
  return conditions;
}
