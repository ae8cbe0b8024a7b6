import { nameKey, remembering, resolveLink, type FilesNamed } from '#markdown';
import { isRefused, type Refused } from '#proposals';
import type { Database } from './database';
import { boundsOf, bytesOf, cursorAt, fill, positionOf, type Paging } from './paging';

export interface LinksAnswer {
  outgoing: { target: string; path: string | null }[];
  backlinks: { path: string }[];
  nextCursor?: string;
}

export function filesNamedIn(db: Database, key: string): string[] {
  return db
    .all<{ path: string }>('SELECT path FROM files WHERE name_key = ?', key)
    .map(({ path }) => path);
}

/** Every link whose target has one of these `nameKey`s, by its file's path. */
export function linksNamed(
  db: Database,
  keys: Iterable<string>,
): { path: string; target: string }[] {
  return db.all(
    `SELECT path, target FROM links JOIN files ON id = file
     WHERE links.name_key IN (SELECT value FROM json_each(?)) ORDER BY path`,
    JSON.stringify([...keys]),
  );
}

/** Both lists advance together, so that the first page shows some of each. */
export function linksOf(db: Database, args: { path: string } & Paging): LinksAnswer | Refused {
  const scope = ['links', args.path];
  const position = positionOf<[number, number]>(scope, args.cursor, [0, 0]);
  if (isRefused(position)) return position;
  const filesNamed = remembered(db);
  const { count, bytes } = boundsOf(args, 500);
  const targets = db.all<{ target: string }>(
    `SELECT target FROM links JOIN files ON id = file
     WHERE path = ? ORDER BY position LIMIT ? OFFSET ?`,
    args.path,
    count + 1,
    position[0],
  );
  const sources = pathsOf(linksTo(db, args.path, filesNamed)).slice(position[1]);
  const share = sources.length > 0 ? bytes / 2 : bytes;
  const outgoing = fill(targets, { count, bytes: share }, ({ target }) => ({
    target,
    path: resolveLink(target, args.path, filesNamed),
  }));
  const backlinks = fill(sources, { count, bytes: bytes - bytesOf(outgoing) }, (path) => ({
    path,
  }));
  const more = outgoing.length < targets.length || backlinks.length < sources.length;
  const next = [position[0] + outgoing.length, position[1] + backlinks.length];
  return { outgoing, backlinks, ...(more && { nextCursor: cursorAt(scope, next) }) };
}

function linksTo(
  db: Database,
  path: string,
  filesNamed: FilesNamed,
): { path: string; target: string }[] {
  return linksNamed(db, [nameKey(path)]).filter(
    (link) => resolveLink(link.target, link.path, filesNamed) === path,
  );
}

function pathsOf(links: readonly { path: string }[]): string[] {
  return [...new Set(links.map(({ path }) => path))];
}

function remembered(db: Database): FilesNamed {
  return remembering((key) => filesNamedIn(db, key));
}
