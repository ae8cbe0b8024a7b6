import { foldName, lastPart, nameKey, parentOf } from '../names';
import { type FilesNamed, remembering, resolveLink } from './resolve';

export interface Move {
  from: string;
  to: string;
}

export interface HeadingRename {
  /** Where the note is after all moves. */
  path: string;
  /** The heading's old text, as it was written. */
  heading: string;
  newHeading: string;
}

/** Changes that all happen at once, so two files or two headings may swap names. */
export interface PathMap {
  moves: Move[];
  created?: string[];
  deleted?: string[];
  /** Links to `from`, which is also in `deleted`, go to the file that is at `to` after all moves. */
  redirects?: Move[];
  headings?: HeadingRename[];
}

/** What rewriting a file's links needs to know of the vault, before and after files have moved. */
export interface Relocation {
  /** The `nameKey`s of the links that may have to change, in a file that has not itself moved. */
  keys: ReadonlySet<string>;
  /** Where the file that is now at `path` was before. */
  oldPathOf(path: string): string;
  /** The file that a link led to from `oldPath`, before and after. Null if none, or if it is gone. */
  follow(target: string, oldPath: string): Move | null;
  /** The renames in the file that is now at `path`. */
  renamedHeadings(path: string): readonly HeadingRename[];
  /** The vault afterwards. */
  filesNamed: FilesNamed;
}

/** `filesNamed` may show the vault before the changes or after them. */
export function relocationOf(map: PathMap, filesNamed: FilesNamed): Relocation {
  const { moves, created = [], deleted = [], redirects = [], headings = [] } = map;
  const oldPaths = new Map(moves.map(({ from, to }) => [to, from]));
  const newPaths = new Map(moves.map(({ from, to }) => [from, to]));
  const redirected = new Map(redirects.map(({ from, to }) => [from, to]));
  const gone = new Set(deleted);
  const renames = new Map<string, HeadingRename[]>();
  for (const rename of headings) {
    if (!renames.get(rename.path)?.push(rename)) renames.set(rename.path, [rename]);
  }
  const left = [...newPaths.keys(), ...deleted];
  const arrived = [...oldPaths.keys(), ...created];
  const changed = new Set([...left, ...arrived]);
  const vaultWith = (paths: string[]): FilesNamed => {
    const named = filesNamedAmong(paths);
    return remembering((key) => [
      ...filesNamed(key).filter((file) => !changed.has(file)),
      ...named(key),
    ]);
  };
  const before = vaultWith(left);
  return {
    keys: keysOf(map),
    oldPathOf: (path) => oldPaths.get(path) ?? path,
    follow(target, oldPath) {
      const from = resolveLink(target, oldPath, before);
      if (from === null) return null;
      const to = gone.has(from) ? redirected.get(from) : (newPaths.get(from) ?? from);
      return to === undefined ? null : { from, to };
    },
    renamedHeadings: (path) => renames.get(path) ?? [],
    filesNamed: vaultWith(arrived),
  };
}

export function keysOf(map: PathMap): Set<string> {
  return new Set(pathsIn(map).map(nameKey));
}

/**
 * Makes a test for the links that have one of the map's keys. It is false for those that cannot
 * change, because they name a folder that none of the map's files is in, as `[[Oak/index]]` does.
 */
export function mayChangeTest(map: PathMap): (target: string, holder: string) => boolean {
  const paths = new Set(pathsIn(map));
  const endings = new Set([...paths].map(lastTwoParts));
  return (target, holder) =>
    paths.has(holder) ||
    !target.includes('/') ||
    target.split('/').some((part) => ['', '.', '..'].includes(part)) ||
    endings.has(lastTwoParts(target));
}

function lastTwoParts(path: string): string {
  return `${foldName(lastPart(parentOf(path)))}/${nameKey(path)}`;
}

/** A new file counts too, since it can capture the links to an older one of the same name. */
function pathsIn({ moves, created = [], redirects = [], headings = [] }: PathMap): string[] {
  return [
    ...moves.flatMap(({ from, to }) => [from, to]),
    ...created,
    ...redirects.map(({ from }) => from),
    ...headings.map(({ path }) => path),
  ];
}

export function filesNamedAmong(paths: Iterable<string>): FilesNamed {
  const files = new Map<string, string[]>();
  for (const path of paths) {
    const key = nameKey(path);
    if (!files.get(key)?.push(path)) files.set(key, [path]);
  }
  return (key) => files.get(key) ?? [];
}
