import { nameKey, remembering, resolveLink, type FilesNamed, type PlacedLink } from '#markdown';
import { isRefused, type Refused } from '#proposals';
import type { Database } from './database';
import {
  boundsOf,
  bytesOf,
  cursorAt,
  takeWhatFits,
  INNER_LIST,
  positionOf,
  type Paging,
} from './paging';

interface LinksAnswer {
  outgoing: { target: string; path: string | null }[];
  backlinks: Backlink[];
  nextCursor?: string;
}

interface Backlink {
  path: string;
  links?: Place[];
  /** How many of its links did not fit. */
  omitted?: number;
}

type Place = Omit<PlacedLink, 'target'>;

type LinksArguments = { path: string; details?: boolean } & Paging;

export function filesNamedIn(db: Database, key: string): string[] {
  return db.json('SELECT json_group_array(path) FROM files WHERE name_key = ?', key);
}

/** Every link, or else every mention, whose target has one of these `nameKey`s, by its file's path. */
export function linksNamed(
  db: Database,
  keys: Iterable<string>,
  table: 'links' | 'mentions' = 'links',
): { path: string; target: string }[] {
  return db.json(
    `SELECT json_group_array(json_object('path', path, 'target', target) ORDER BY path)
     FROM ${table} JOIN files ON id = file
     WHERE ${table}.name_key IN (SELECT value FROM json_each(?))`,
    JSON.stringify([...keys]),
  );
}

export function filesLinkingTo(db: Database, keys: Iterable<string>): string[] {
  return [...new Set(linksNamed(db, keys).map(({ path }) => path))];
}

/** Both lists advance together, so that the first page shows some of each. */
export function linksOf(db: Database, args: LinksArguments): LinksAnswer | Refused {
  const scope = ['links', args.path];
  const position = positionOf<[number, number]>(scope, args.cursor, [0, 0]);
  if (isRefused(position)) return position;
  const filesNamed = cachedFilesNamed(db);
  const { count, bytes } = boundsOf(args, 500);
  const targets = db.all<{ target: string }>(
    `SELECT target FROM links JOIN files ON id = file
     WHERE path = ? AND target != '' ORDER BY position LIMIT ? OFFSET ?`,
    args.path,
    count + 1,
    position[0],
  );
  const wanted = position[1] + count + 1;
  const sources = [...targetsBySource(db, args.path, filesNamed, wanted)].slice(position[1]);
  const share = sources.length > 0 ? bytes / 2 : bytes;
  const outgoing = takeWhatFits(targets, { count, bytes: share }, ({ target }) => ({
    target,
    path: resolveLink(target, args.path, filesNamed),
  }));
  const backlinks = takeWhatFits(
    sources,
    { count, bytes: bytes - bytesOf(outgoing) },
    ([path, spellings]) => (args.details ? detailsOf(db, path, spellings) : { path }),
  );
  const more = outgoing.length < targets.length || backlinks.length < sources.length;
  const next = [position[0] + outgoing.length, position[1] + backlinks.length];
  return { outgoing, backlinks, ...(more && { nextCursor: cursorAt(scope, next) }) };
}

/** The first `max` files that link to `path`, each with the targets by which it does. */
function targetsBySource(
  db: Database,
  path: string,
  filesNamed: FilesNamed,
  max: number,
): Map<string, string[]> {
  const sources = new Map<string, string[]>();
  for (const { path: source, target } of linksNamed(db, [nameKey(path)])) {
    if (sources.size === max && !sources.has(source)) break;
    if (resolveLink(target, source, filesNamed) !== path) continue;
    if (!sources.get(source)?.push(target)) sources.set(source, [target]);
  }
  return sources;
}

function detailsOf(db: Database, path: string, targets: string[]): Backlink {
  const rows = db.all<{ uses: number; places: string }>(
    `SELECT uses, places FROM files CROSS JOIN links ON file = id
     WHERE path = ? AND target IN (SELECT value FROM json_each(?))`,
    path,
    JSON.stringify(targets),
  );
  const places = rows.flatMap((row) => JSON.parse(row.places) as Place[]);
  places.sort((a, b) => a.line - b.line);
  const links = takeWhatFits(places, INNER_LIST);
  const omitted = rows.reduce((sum, { uses }) => sum + uses, 0) - links.length;
  return { path, links, ...(omitted > 0 && { omitted }) };
}

export function cachedFilesNamed(db: Database): FilesNamed {
  return remembering((key) => filesNamedIn(db, key));
}
