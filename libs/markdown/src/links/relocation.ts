import { remembering } from '../maps';
import { nameKey } from '../names';
import type { Outline } from './outline';
import { type HeadingRename, keysOf, type Move, type PathMap } from './path-map';
import { type FilesNamed, filesNamedAmong, resolveLink } from './resolve';

/** What has become of the headings and blocks of one note. */
export interface ChangedAnchors {
  /** Where the links to the note lead afterwards. Null if nowhere. */
  path: string | null;
  before?: Outline;
  changes: HeadingRename[];
}

/** What rewriting a file's links needs to know of the vault, before and after files have moved. */
export interface Relocation {
  /** The `nameKey`s of the links that may have to change, in a file that has not itself moved. */
  keys: ReadonlySet<string>;
  /** Where the file that is now at `path` was before. */
  oldPathOf(path: string): string;
  /** The file that a link led to from `oldPath`, before and after. Null if none, or if it is gone. */
  follow(target: string, oldPath: string): Move | null;
  /** For the note that a link led to from `oldPath`, unless all links to its headings stay right. */
  anchorsBehind(target: string, oldPath: string): ChangedAnchors | undefined;
  /** The headings of the note that is now at `path`, if they are known. */
  outlineAt(path: string): Outline | undefined;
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
  const oldPathOf = (path: string): string => oldPaths.get(path) ?? path;
  const leadsTo = (from: string): string | null =>
    gone.has(from) ? (redirected.get(from) ?? null) : (newPaths.get(from) ?? from);
  /** By the paths that the notes had before. */
  const anchors = new Map<string, ChangedAnchors>();
  const anchorsAt = (path: string): ChangedAnchors => {
    const from = oldPathOf(path);
    const known = anchors.get(from) ?? { path: leadsTo(from), changes: [] };
    anchors.set(from, known);
    return known;
  };
  for (const rename of headings) anchorsAt(rename.path).changes.push(rename);
  const outlines = new Map<string, Outline>();
  for (const { path, before, after } of map.outlines ?? []) {
    if (before) anchorsAt(path).before = before;
    if (after) outlines.set(path, after);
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
  // The note that a section goes to may come with the other half of a changeset that was split.
  const isAwaited = (path: string): boolean =>
    !changed.has(path) && !filesNamed(nameKey(path)).includes(path);
  const awaited = [...new Set(headings.flatMap(({ newPath }) => newPath ?? []))].filter(isAwaited);
  const keys = keysOf(map);
  return {
    keys,
    oldPathOf,
    follow(target, oldPath) {
      const from = resolveLink(target, oldPath, before);
      const to = from === null ? null : leadsTo(from);
      return from === null || to === null ? null : { from, to };
    },
    anchorsBehind(target, oldPath) {
      if (target === '') return anchors.get(oldPath);
      const from = keys.has(nameKey(target)) ? resolveLink(target, oldPath, before) : null;
      if (from === null) return undefined;
      const redirect = redirected.get(from);
      return (
        anchors.get(from) ?? (redirect === undefined ? undefined : anchors.get(oldPathOf(redirect)))
      );
    },
    outlineAt: (path) => outlines.get(path),
    filesNamed: vaultWith([...arrived, ...awaited]),
  };
}
