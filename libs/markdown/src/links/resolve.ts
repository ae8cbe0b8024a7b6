import { folderOf, foldName, lastPart, nameKey } from '../names';

/** The paths of all files in the vault, attachments included, that have this `nameKey`. */
export type FilesNamed = (key: string) => readonly string[];

/** Asks once for each key, and so shows the vault as it was then. */
export function remembering(filesNamed: FilesNamed): FilesNamed {
  const answers = new Map<string, readonly string[]>();
  return (key) => {
    let files = answers.get(key);
    if (!files) answers.set(key, (files = filesNamed(key)));
    return files;
  };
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
  const at = (path: string): string | null => {
    const wanted = normalise(path);
    return wanted === null ? null : best(files, wanted, (file, name) => file === name);
  };
  if (target.startsWith('/')) return at(target);
  if (isRelative(target)) return at(folderOf(fromPath) + target);
  return (
    at(target) ??
    at(folderOf(fromPath) + target) ??
    best(files, `/${target}`, (file, ending) => file.endsWith(ending))
  );
}

/** Null for a path that leaves the vault. */
export function normalise(path: string): string | null {
  if (!/(?:^|\/)\.{0,2}\//.test(path)) return path;
  const parts: string[] = [];
  for (const part of path.split('/')) {
    if (part === '..') {
      if (parts.pop() === undefined) return null;
    } else if (part !== '.' && part !== '') parts.push(part);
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
    const found = files.filter((file) => fits(foldName(file), folded));
    if (found.length > 0) return found.reduce((a, b) => (order(b, a) < 0 ? b : a));
  }
  return null;
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
