import { addTo, groupBy } from '../maps';
import { ancestorsOf, folderOf, foldName, lastPart, nameKey } from '../names';

/** The paths of all files in the vault, attachments included, that have this `nameKey`. */
export type FilesNamed = (key: string) => readonly string[];

/** For each ending, the first of the shortest folded paths with it, and the files spelled so. */
type Endings = Map<string, { path: string; files: string[] }>;

/** Thousands of files can share a name such as `index.md`: too many to search for every link. */
const FEW_FILES = 16;
const shortestByEnding = new WeakMap<readonly string[], Endings>();
const byFoldedFolder = new WeakMap<readonly string[], Map<string, string[]>>();

export function filesNamedAmong(paths: Iterable<string>): FilesNamed {
  const files = groupBy(paths, nameKey);
  return (key) => files.get(key) ?? [];
}

export function isRelative(target: string): boolean {
  return target.startsWith('./') || target.startsWith('../');
}

export function resolveLink(
  target: string,
  fromPath: string,
  filesNamed: FilesNamed,
): string | null {
  const files = filesNamed(nameKey(target));
  if (files.length === 0) return null;
  const at = (path: string): string | null =>
    best(files, normalise(path), (file, name) => file === name);
  if (target.startsWith('/')) return at(target);
  if (isRelative(target)) return at(folderOf(fromPath) + target);
  const byEnding = (some: readonly string[]): string | null =>
    best(some, `/${target}`, (file, ending) => file.endsWith(ending));
  return (
    at(target) ??
    at(folderOf(fromPath) + target) ??
    byEnding(filesBelow(folderOf(fromPath), files)) ??
    byEnding(files)
  );
}

/**
 * The folded path at which `resolveLink` looks first, with or without `.md`. Null for a bare name,
 * which leads to a file in any folder.
 */
export function firstPathOf(target: string, fromPath: string): string | null {
  if (!target.includes('/')) return null;
  return foldName(normalise(isRelative(target) ? folderOf(fromPath) + target : target));
}

/** Those of the files that are in the folder, at any depth. None where the choice changes nothing. */
function filesBelow(folder: string, files: readonly string[]): readonly string[] {
  if (folder === '' || files.length === 1) return [];
  let folders = byFoldedFolder.get(files);
  if (!folders) {
    byFoldedFolder.set(files, (folders = new Map<string, string[]>()));
    for (const file of files) {
      for (const each of ancestorsOf(foldName(file))) addTo(folders, each, file);
    }
  }
  return folders.get(foldName(folder).slice(0, -1)) ?? [];
}

/** As in Obsidian, a `..` too many stops at the top of the vault. */
export function normalise(path: string): string {
  if (!/(?:^|\/)\.{0,2}\//.test(path)) return path;
  const parts: string[] = [];
  for (const part of path.split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return parts.join('/');
}

function best(
  files: readonly string[],
  wanted: string,
  fits: (file: string, wanted: string) => boolean,
): string | null {
  // "Oak" means Oak.md before a file with no extension; "map.png" means the image before map.png.md.
  const spellings = lastPart(wanted).includes('.')
    ? [wanted, `${wanted}.md`]
    : [`${wanted}.md`, wanted];
  for (const spelling of spellings) {
    const folded = foldName(spelling);
    const order = (a: string, b: string): number =>
      foldName(a).length - foldName(b).length ||
      compare(foldName(a), foldName(b)) ||
      Number(fits(b, spelling)) - Number(fits(a, spelling)) ||
      compare(a, b);
    const found = candidatesFor(folded, files).filter((file) => fits(foldName(file), folded));
    if (found.length > 0) return found.reduce((a, b) => (order(b, a) < 0 ? b : a));
  }
  return null;
}

/** The files that may be the best for a folded path, or for an ending that starts with a slash. */
function candidatesFor(folded: string, files: readonly string[]): readonly string[] {
  if (files.length <= FEW_FILES) return files;
  let endings = shortestByEnding.get(files);
  if (!endings) shortestByEnding.set(files, (endings = indexByEnding(files)));
  return endings.get(folded)?.files ?? [];
}

function indexByEnding(files: readonly string[]): Endings {
  const endings: Endings = new Map();
  for (const file of files) {
    const path = foldName(file);
    for (let from = 0; from >= 0; from = path.indexOf('/', from + 1)) {
      const known = endings.get(path.slice(from));
      const order = known ? path.length - known.path.length || compare(path, known.path) : -1;
      if (order < 0) endings.set(path.slice(from), { path, files: [file] });
      else if (order === 0) known?.files.push(file);
    }
  }
  return endings;
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
