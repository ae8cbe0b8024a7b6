import fs from 'node:fs';
import { foldName, keysOf, mayChangeTest, type PathMap } from '#markdown';
import { LIMITS } from '#proposals';
import { type Database, linksNamed, statsOf } from '#vault';
import type { Affected } from './indexer';
import type { Store } from './store';

const FORMER_LINKS_MS = 1000;
const MAX_BYTES = 4 * LIMITS.noteBytes;

interface Sources {
  store: Store;
  root: string;
  formerLinks: FormerLinks;
  passedOver: ReadonlyMap<string, string>;
}

export const UNLISTED = 'cannot be listed';

export function affectedBy(
  { store, root, formerLinks, passedOver }: Sources,
  map: PathMap,
): Affected {
  const keys = keysOf(map);
  const mayChange = mayChangeTest(map);
  const links = linksNamed(store.db, keys).filter(({ path, target }) => mayChange(target, path));
  const linking = new Set(links.map(({ path }) => path));
  const former = formerLinks.filesLinkingTo(keys);
  for (const path of former) if (store.stamps.has(path)) linking.add(path);
  // Where the disk ignores case, a path that is gone may mean another, to be rewritten twice.
  const moved = map.moves.flatMap(({ from, to }) => [from, to]);
  const taken = new Set([...moved, ...linking].map(foldName));
  for (const path of former) {
    if (!taken.has(foldName(path))) linking.add(path);
    taken.add(foldName(path));
  }
  const unreadable = [...store.faults.keys()].filter((path) => mayMention(`${root}/${path}`, keys));
  for (const [folder, why] of passedOver)
    if (why.startsWith(UNLISTED)) unreadable.push(`${folder}/`);
  return { linking: [...linking], unreadable: unreadable.sort() };
}

/**
 * The links that files had before another program changed them, kept for a second. A file that is
 * read halfway through a save looks empty, cut off or gone, and a move must not pass it over.
 */
export class FormerLinks {
  /** Oldest first. */
  private readonly files = new Map<string, { keys: Set<string>; until: number }>();

  constructor(private readonly db: Database) {}

  /** To be called before the file's links leave the index. */
  keep(path: string): void {
    this.expire();
    const sql = 'SELECT links.name_key AS key FROM links JOIN files ON id = file WHERE path = ?';
    const keys = this.db.all<{ key: string }>(sql, path).map(({ key }) => key);
    if (keys.length === 0) return;
    const earlier = this.files.get(path)?.keys ?? [];
    this.files.delete(path);
    this.files.set(path, {
      keys: new Set([...earlier, ...keys]),
      until: performance.now() + FORMER_LINKS_MS,
    });
  }

  forget(path: string): void {
    this.files.delete(path);
  }

  /** The files that had a link which has one of these `nameKey`s. */
  filesLinkingTo(wanted: ReadonlySet<string>): string[] {
    this.expire();
    return [...this.files]
      .filter(([, { keys }]) => [...keys].some((key) => wanted.has(key)))
      .map(([path]) => path);
  }

  private expire(): void {
    const now = performance.now();
    for (const [path, { until }] of this.files) {
      if (until > now) return;
      this.files.delete(path);
    }
  }
}

/**
 * Whether a file that cannot be parsed might link to one of the names. It cannot if it lacks a
 * name's ASCII letters, which read alike in Latin-1, UTF-8 and, without the zeros, UTF-16.
 */
function mayMention(file: string, keys: ReadonlySet<string>): boolean {
  try {
    const stats = statsOf(file);
    if (!stats?.isFile()) return false;
    if (stats.size > MAX_BYTES) return true;
    const text = fs
      .readFileSync(file, 'latin1')
      .replaceAll('\0', '')
      .replace(/(?:%|\\u00|\\x)([2-7][\da-f])/gi, (_, hex: string) =>
        String.fromCharCode(parseInt(hex, 16)),
      )
      .toLowerCase();
    return [...keys].some((key) =>
      (key.match(/[a-z\d]+/g) ?? []).every((run) => text.includes(run)),
    );
  } catch {
    return true;
  }
}
