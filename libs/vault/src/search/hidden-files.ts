// Makes one connection to the index blind to the files that a key may not see. Temporary views take
// the names of the tables, so a query needs no condition of its own, except on the full-text table.
import { folderOf } from '#markdown';
import type { Database } from './database';

/** Which files a connection shows. */
export interface Visibility {
  canSee(path: string): boolean;
  folderExists(folder: string): boolean;
}

/** Every connection has this table, so that all can run the same queries. */
export const HIDDEN_TABLE = 'CREATE TEMP TABLE hidden (id INTEGER PRIMARY KEY)';

export const FILTERING_VIEWS = `
  CREATE TEMP TABLE checked AS SELECT 0 AS last_id, 0 AS is_final;
  CREATE TEMP VIEW files AS SELECT * FROM main.files WHERE +id NOT IN hidden;
  CREATE TEMP VIEW links AS SELECT * FROM main.links WHERE +file NOT IN hidden;
  CREATE TEMP VIEW tags AS SELECT * FROM main.tags WHERE +file NOT IN hidden;
  CREATE TEMP VIEW anchors AS SELECT * FROM main.anchors WHERE +file NOT IN hidden;
  CREATE TEMP VIEW properties AS SELECT * FROM main.properties WHERE +file NOT IN hidden;
`;

/** The condition for a row of `words` or `texts` that a query may show. */
export function isShown(id: string): string {
  return `+${id} NOT IN dead AND +${id} NOT IN hidden`;
}

/**
 * Adds the files that the index has gained since the last call; ids only ever rise. A file whose
 * folder is gone is hidden too, since a hidden folder may have had that name a moment ago.
 */
export function markHidden(db: Database, visibility: Visibility): void {
  const checked = db.get<{ last_id: number; is_final: number }>('SELECT * FROM checked');
  const from = checked?.is_final ? checked.last_id : 0;
  const files = db.all<{ id: number; path: string }>(
    'SELECT id, path FROM main.files WHERE id > ? ORDER BY id',
    from,
  );
  const last = files.at(-1);
  if (!last) return;
  const visible = files.filter(({ path }) => visibility.canSee(path));
  const folders = new Set(visible.map(({ path }) => folderOf(path)));
  const gone = new Set([...folders].filter((folder) => !visibility.folderExists(folder)));
  const shown = new Set(visible.filter(({ path }) => !gone.has(folderOf(path))));
  const ids = files.filter((file) => !shown.has(file)).map(({ id }) => id);
  db.run('DELETE FROM hidden WHERE id > ?', from);
  db.run('INSERT INTO hidden SELECT value FROM json_each(?)', JSON.stringify(ids));
  db.run('UPDATE checked SET last_id = ?, is_final = ?', last.id, Number(gone.size === 0));
}
