// Absolute paths on this machine. Paths within a vault have their functions in libs/markdown.
import fs from 'node:fs';
import path from 'node:path';

/** The paths that are not inside another of them, each once. */
export function outermost(paths: string[]): string[] {
  return [...new Set(paths)].filter((inner) => !paths.some((outer) => isInside(inner, outer)));
}

/** The absolute path with its symlinks resolved, as far as it exists. */
export function realPath(given: string): string {
  const file = path.resolve(given);
  if (fs.existsSync(file)) return fs.realpathSync.native(file);
  return path.join(realPath(path.dirname(file)), path.basename(file));
}

export function isInside(file: string, folder: string): boolean {
  return file.startsWith(`${folder}/`);
}

/** The folders above an absolute path, the nearest first. */
export function foldersAbove(file: string): string[] {
  const parent = path.dirname(file);
  return parent === file ? [] : [parent, ...foldersAbove(parent)];
}
