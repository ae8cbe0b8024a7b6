import { nameKey } from '../names';
import { type FilesNamed, remembering, resolveLink } from './resolve';

export interface Move {
  from: string;
  to: string;
}

/** Changes of path that all happen at once, so two files may swap names. */
export interface PathMap {
  moves: Move[];
  created?: string[];
  deleted?: string[];
}

/** What rewriting a file's links needs to know of the vault, before and after files have moved. */
export interface Relocation {
  /** The `nameKey`s of the links that may have to change, in a file that has not itself moved. */
  keys: ReadonlySet<string>;
  /** Where the file that is now at `path` was before. */
  oldPathOf(path: string): string;
  /** The file that a link led to from `oldPath`, before and after. Null if none, or if it is gone. */
  follow(target: string, oldPath: string): Move | null;
  /** The vault afterwards. */
  filesNamed: FilesNamed;
}

/** `filesNamed` may show the vault before the changes or after them. */
export function relocationOf(map: PathMap, filesNamed: FilesNamed): Relocation {
  const { moves, created = [], deleted = [] } = map;
  const oldPaths = new Map(moves.map(({ from, to }) => [to, from]));
  const newPaths = new Map(moves.map(({ from, to }) => [from, to]));
  const gone = new Set(deleted);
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
      return from === null || gone.has(from) ? null : { from, to: newPaths.get(from) ?? from };
    },
    filesNamed: vaultWith(arrived),
  };
}

/** A new file counts too, since it can capture the links to an older one of the same name. */
export function keysOf({ moves, created = [] }: PathMap): Set<string> {
  return new Set([...moves.flatMap(({ from, to }) => [from, to]), ...created].map(nameKey));
}

export function filesNamedAmong(paths: Iterable<string>): FilesNamed {
  const files = new Map<string, string[]>();
  for (const path of paths) {
    const key = nameKey(path);
    if (!files.get(key)?.push(path)) files.set(key, [path]);
  }
  return (key) => files.get(key) ?? [];
}
