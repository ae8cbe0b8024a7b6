// Makes one connection to the index blind to the files that a key may not see. Temporary views take
// the names of the tables, so a query needs no condition of its own, except on the full-text table.
import type { Access } from '#proposals';
import type { Database } from './database';

/** Every connection has this table, so that all can run the same queries. */
export const HIDDEN_TABLE = 'CREATE TEMP TABLE hidden (id INTEGER PRIMARY KEY)';

export const FILTERING_VIEWS = `
  CREATE TEMP TABLE checked AS SELECT 0 AS last_id, 0 AS rounds;
  CREATE TEMP VIEW files AS SELECT * FROM main.files WHERE +id NOT IN hidden;
  CREATE TEMP VIEW links AS SELECT * FROM main.links WHERE +file NOT IN hidden;
  CREATE TEMP VIEW mentions AS SELECT * FROM main.mentions WHERE +file NOT IN hidden;
  CREATE TEMP VIEW tags AS SELECT * FROM main.tags WHERE +file NOT IN hidden;
  CREATE TEMP VIEW anchors AS SELECT * FROM main.anchors WHERE +file NOT IN hidden;
  CREATE TEMP VIEW properties AS SELECT * FROM main.properties WHERE +file NOT IN hidden;
`;

/** The condition for a row of `words` or `texts` that a query may show. */
export function isShown(id: string): string {
  return `+${id} NOT IN hidden`;
}

/** The access by which each connection's `hidden` table was filled. */
const filledBy = new WeakMap<Database, { access: Access; rounds: number }>();

/** Adds the files that the index has gained since the last call, or starts anew for another access. */
export function markHidden(db: Database, access: Access): void {
  type Checked = { last_id: number; rounds: number };
  const { last_id: lastId, rounds } = db.get<Checked>('SELECT * FROM checked') as Checked;
  const known = filledBy.get(db);
  // The count differs if the last round was rolled back with its query.
  const isSame = known?.access === access && known.rounds === rounds;
  const from = isSame ? lastId : 0;
  const sql = 'SELECT id, path FROM main.files WHERE id > ? ORDER BY id';
  const files = db.all<{ id: number; path: string }>(sql, from);
  if (isSame && files.length === 0) return;
  const ids = files.filter(({ path }) => !access.canSee(path)).map(({ id }) => id);
  db.run('DELETE FROM hidden WHERE id > ?', from);
  db.run('INSERT INTO hidden SELECT value FROM json_each(?)', JSON.stringify(ids));
  db.run('UPDATE checked SET last_id = ?, rounds = rounds + 1', files.at(-1)?.id ?? 0);
  filledBy.set(db, { access, rounds: rounds + 1 });
}
