// A repository that the command makes in its copy keeps every text that was committed, and no one
// text can be taken out of it. So it is deleted when a text is taken from the key.
import { lastPart } from '#markdown';
import type { CopyFolder } from './copy-folder';
import { isLeftAlone } from './stored-copy';

const NAMES = ['.git', '.hg', '.jj', '.svn'];

export function isRepository(path: string): boolean {
  return NAMES.includes(lastPart(path));
}

/** Those at any depth of the copy, except among the clients' settings. */
export function findRepositories(copy: CopyFolder, folder = ''): string[] {
  return copy
    .subfolders(folder)
    .filter((path) => !isLeftAlone(path))
    .flatMap((path) => (isRepository(path) ? path : findRepositories(copy, path)));
}

export function deleteRepositories(copy: CopyFolder): void {
  for (const path of findRepositories(copy)) copy.removeAll(path);
}
