// Orphans and broken links. SQL rules out the many links that can lead to only one file, and only
// the rest are resolved in full.
import { anchorTest, type Anchors, remembering, resolveLink } from '#markdown';
import type { Work } from '#proposals';
import type { Database } from './database';
import { linksNamed, cachedFilesNamed } from './link-queries';

const FILES_PER_STEP = 500;
const LINKS_PER_STEP = 2000;
/** Obsidian Publish uses these by their names alone. */
const SITE_FILES =
  /^(?:publish\.(?:css|js)|obsidian\.css)$|(?:^|\/)favicon(?:-[\dx]+)?\.(?:ico|png)$/;

/** Whether the row of `links` leads to the row of `files` named `goal`, or to a namesake of it. */
const FITS_GOAL = `links.name_key = goal.name_key
  AND (first_path IS NULL OR goal.folded_path IN (first_path, first_path || '.md'))`;
const GOAL_HAS_NAMESAKE = `EXISTS
  (SELECT 1 FROM files AS other WHERE other.name_key = goal.name_key AND other.id != goal.id)`;
/**
 * Whether each of the link's fragments is one of the goal's anchors, letter for letter. It is false
 * for long lists, since it compares each with each.
 */
const FRAGMENTS_ARE_EXACT = `octet_length(fragments) < 500
  AND NOT EXISTS (SELECT 1 FROM json_each(fragments) WHERE NOT EXISTS
  (SELECT 1 FROM anchors WHERE anchors.file = goal.id AND octet_length(anchors.json) < 5000
    AND (instr(anchors.json, '"text":' || json_quote(value))
      OR value GLOB '^*' AND instr(anchors.json, json_quote(value)))))`;

/** The ids of the notes, or else the attachments, that no other file links to or uses. */
export function* findOrphans(db: Database, ofNotes: boolean): Work<number[]> {
  const filesNamed = cachedFilesNamed(db);
  const orphans: number[] = [];
  for (const range of nameRanges(db)) {
    const doubtful = db.all<{ id: number; path: string; key: string; isNote: number }>(
      `SELECT id, path, name_key AS key, is_note AS isNote FROM files AS goal
       WHERE name_key > ? AND name_key <= ? AND (${GOAL_HAS_NAMESAKE}
         OR NOT EXISTS (SELECT 1 FROM links WHERE ${FITS_GOAL} AND file != goal.id))`,
      ...range,
    );
    const candidates = doubtful.filter(({ isNote }) => isNote === Number(ofNotes));
    const linked = new Set<string | null>();
    const keys = new Set(candidates.map(({ key }) => key));
    for (const { path, target } of [...linksNamed(db, keys), ...linksNamed(db, keys, 'mentions')]) {
      const goal = resolveLink(target, path, filesNamed);
      if (goal !== path) linked.add(goal);
      yield;
    }
    for (const { id, path } of candidates)
      if (!linked.has(path) && !SITE_FILES.test(path)) orphans.push(id);
    yield;
  }
  return orphans;
}

/** By the id of its file, each target that leads nowhere, and each missing `Note#Heading`. */
export function* findBrokenLinks(db: Database): Work<Map<number, string[]>> {
  const filesNamed = cachedFilesNamed(db);
  const anchorsIn = remembering((path) => anchorTestOf(db, path));
  const broken = new Map<number, string[]>();
  for (const range of linkRanges(db)) {
    const doubtful = db.all<{ id: number; path: string; target: string; fragments: string | null }>(
      `SELECT file AS id, (SELECT path FROM files WHERE id = file) AS path, target, fragments
       FROM links WHERE (file, position) > (?, ?) AND (file, position) <= (?, ?)
         AND NOT EXISTS (SELECT 1 FROM files AS goal WHERE ${FITS_GOAL}
           AND (fragments IS NULL OR NOT ${GOAL_HAS_NAMESAKE} AND ${FRAGMENTS_ARE_EXACT}))
       ORDER BY file, position`,
      ...range,
    );
    for (const { id, path, target, fragments } of doubtful) {
      const add = (fault: string): unknown =>
        broken.get(id)?.push(fault) ?? broken.set(id, [fault]);
      const goal = target === '' ? path : resolveLink(target, path, filesNamed);
      if (goal === null) add(target);
      else {
        for (const fragment of JSON.parse(fragments ?? '[]') as string[]) {
          if (!anchorsIn(goal)(fragment)) add(`${target}#${fragment}`);
          yield;
        }
      }
      yield;
    }
    yield;
  }
  return broken;
}

/** In a file that is not Markdown a fragment is a page, a view or a time, which cannot be checked. */
function anchorTestOf(db: Database, path: string): (fragment: string) => boolean {
  const sql = 'SELECT json FROM files CROSS JOIN anchors ON file = id WHERE path = ?';
  const row = db.get<{ json: string }>(sql, path);
  return row ? anchorTest(JSON.parse(row.json) as Anchors) : () => true;
}

/** Steps that cover all files: the `name_key` before each, and its last one. */
function* nameRanges(db: Database): Generator<[string, string]> {
  const sql = `SELECT max(name_key) AS last
    FROM (SELECT name_key FROM files WHERE name_key > ? ORDER BY name_key LIMIT ${FILES_PER_STEP})`;
  for (let after = ''; ;) {
    const last = db.get<{ last: string | null }>(sql, after)?.last;
    if (!last) return;
    yield [after, last];
    after = last;
  }
}

/** The same for `links`: the file and position before each range, and those of its last link. */
function* linkRanges(db: Database): Generator<number[]> {
  const sql = `SELECT file, position FROM links WHERE (file, position) > (?, ?)
    ORDER BY file, position LIMIT 1 OFFSET ${LINKS_PER_STEP}`;
  for (let after = [0, 0]; ;) {
    const last = db.get<{ file: number; position: number }>(sql, ...after);
    yield [...after, last?.file ?? Number.MAX_SAFE_INTEGER, last?.position ?? 0];
    if (!last) return;
    after = [last.file, last.position];
  }
}
