import {
  nameKey,
  relocationOf,
  remembering,
  resolveLink,
  rewriteLinks,
  type FilesNamed,
} from '#markdown';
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

export function leftDangling(db: Database, path: string): string[] {
  const before = remembered(db);
  const after: FilesNamed = (key) => before(key).filter((file) => file !== path);
  return pathsOf(
    linksTo(db, path, before).filter(
      (link) => link.path !== path && resolveLink(link.target, link.path, after) === null,
    ),
  );
}

export function rewrittenBy(db: Database, move: { from: string; to: string }): string[] {
  const { from, to } = move;
  const relocation = relocationOf({ moves: [move] }, remembered(db));
  const breaks = ({ path, target }: { path: string; target: string }): boolean => {
    const file = relocation.follow(target, path);
    return file !== null && resolveLink(target, path, relocation.filesNamed) !== file.to;
  };
  const changes = (path: string): boolean => {
    const text = db.get<{ text: string }>(
      'SELECT text FROM files JOIN texts USING (id) WHERE files.path = ?',
      path,
    )?.text;
    if (text === undefined) return false;
    const result = rewriteLinks({ path: path === from ? to : path, text }, relocation);
    return !isRefused(result) && result !== text;
  };
  // Parsing thousands of notes would hold up the gateway, and their targets say enough. A canvas
  // has a rule of its own, and the moved note's links start from another folder.
  const links = linksNamed(db, relocation.keys).filter(({ path }) => path !== from);
  const isCanvas = ({ path }: { path: string }): boolean => /\.canvas$/i.test(path);
  return [
    ...pathsOf(links.filter((link) => !isCanvas(link) && breaks(link))),
    ...pathsOf(links.filter(isCanvas)).filter(changes),
    ...(changes(from) ? [from] : []),
  ].sort();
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
