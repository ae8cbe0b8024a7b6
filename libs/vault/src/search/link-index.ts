import { type Anchors, foldName, keysOf, type PathMap, withLinkingHeadings } from '#markdown';
import type { LinkIndex, UsedName } from '#proposals';
import type { Database } from './database';
import { below, type Clause, tagOrNested } from './filter';
import { filesNamedIn, linksNamed } from './link-queries';
import { notesTagged } from './listings';
import { matchExpression } from './query';
import { wordsOf } from './words';

const PATHS = 'SELECT json_group_array(path) FROM';
const WITH_WORDS = `${PATHS} words CROSS JOIN files ON id = words.rowid WHERE words MATCH ?`;
const ALL_NOTES = `${PATHS} files WHERE is_note`;
const TEXT = 'SELECT text FROM files JOIN texts USING (id) WHERE files.path = ?';

export const NO_LINKS: LinkIndex = {
  isReady: false,
  filesNamed: () => [],
  linksNamed: () => [],
  notesNaming: () => [],
  notesTagged: () => [],
  notesWithBases: () => [],
  allNotes: () => [],
  filesUsing: () => [],
  unreadableNotes: () => [],
  withHeadingsToRelink: (map) => map,
  textOf: () => undefined,
};

export function linkIndexOf(db: Database, isReady: boolean): LinkIndex {
  return {
    isReady,
    filesNamed: (key) => filesNamedIn(db, key),
    linksNamed: (key) => linksNamed(db, [key]),
    notesNaming: (name) => notesNaming(db, name),
    notesTagged: (tag) => notesTagged(db, tag),
    notesWithBases: () => notesWithBases(db),
    allNotes: () => db.json(ALL_NOTES),
    filesUsing: (name, max) => filesUsing(db, name, max),
    unreadableNotes: () => db.json(`${ALL_NOTES} AND fault IS NOT NULL`),
    withHeadingsToRelink: (map) => withHeadingsToRelink(db, map),
    textOf: (path) => db.get<{ text: string }>(TEXT, path)?.text,
  };
}

/** The notes in which the words follow one another. All notes, for a name such as "&" that has none. */
export function notesNaming(db: Database, name: string): string[] {
  const words = wordsOf(name);
  return words.length > 0
    ? db.json(WITH_WORDS, `body: ${matchExpression([words])}`)
    : db.json(ALL_NOTES);
}

function filesUsing(db: Database, { kind, name }: UsedName, max: number): string[] {
  const uses: Record<UsedName['kind'], [table: string, condition: Clause]> = {
    folder: ['files', below('path', name)],
    tag: ['tags CROSS JOIN files ON id = file', tagOrNested(name)],
    property: [
      'properties CROSS JOIN files ON id = file',
      ['key = ? AND position = 0', foldName(name)],
    ],
  };
  const [table, [condition, ...values]] = uses[kind];
  const sql = `${PATHS} (SELECT DISTINCT path FROM ${table} WHERE ${condition} LIMIT ?)`;
  return db.json(sql, ...values, max);
}

export function notesWithBases(db: Database): string[] {
  return db.json(
    `${PATHS} files WHERE is_note AND (name_key GLOB '*.base' OR id IN
      (SELECT texts.id FROM words CROSS JOIN texts ON texts.id = words.rowid WHERE words MATCH 'body: base'
        AND (instr(text, '\`\`\`') OR instr(text, '~~~'))))`,
  );
}

/** A heading that holds a link is renamed when that link is rewritten. This adds such headings to the map. */
export function withHeadingsToRelink(db: Database, map: PathMap): PathMap {
  const notes = db.all<{ path: string; json: string }>(
    `SELECT path, json FROM anchors CROSS JOIN files ON id = anchors.file
     WHERE anchors.file IN (SELECT file FROM links WHERE name_key IN (SELECT value FROM json_each(?)))
       AND (instr(json, '[[') OR instr(json, ']('))`,
    JSON.stringify([...keysOf(map)]),
  );
  const outlines = notes.map(({ path, json }) => ({
    path,
    headings: (JSON.parse(json) as Anchors).headings,
  }));
  return withLinkingHeadings(map, outlines);
}
