// Folders come and go with the files of a transaction. They hold no text, so one that cannot be
// removed just stays, and never fails the transaction.
import fs from 'node:fs';
import path from 'node:path';
import { foldName } from '#markdown';
import { type Layout, statsOf, unlessMissing, UNLISTED_NAME } from '#vault';
import { type Attributes, attributesAt } from '../disk/attributes';
import { type Disk, makeFolders, syncFoldersOf } from '../disk/disk';
import { StorageFault } from '../disk/storage-fault';
import { type Folder, type Step, targetOf, type Transaction } from '../event-log/events';

/** Finder's record of a window's layout, which alone is no reason to keep a folder. */
const FINDER_FILE = '.DS_Store';

export interface FolderMove {
  path: string;
  newPath: string;
}

/** One folder that moves. Each of its subfolders has an entry of its own. */
export interface MovingFolder extends FolderMove {
  attributes: Attributes;
  isEmpty: boolean;
  /** The names that no proposal lists: dot files, symlinks, and those that no path can spell. */
  unlisted: string[];
}

/** The folders that move, and all below them. An inner one may go elsewhere than its parent. */
export function movingFolders(layout: Layout, moves: readonly FolderMove[]): MovingFolder[] {
  const tops = new Set(moves.map((move) => move.path));
  const visit = ({ path, newPath }: FolderMove, isListed: boolean): MovingFolder[] => {
    const file = layout.note(path);
    const attributes = statsOf(file)?.isDirectory() && attributesAt(file);
    if (!attributes) return [];
    const entries = fs.readdirSync(file, { withFileTypes: true });
    if (entries.some(({ name }) => name.includes('\uFFFD') && !statsOf(`${file}/${name}`))) {
      throw new StorageFault(`${path}/ holds a name that is not valid UTF-8`);
    }
    const isShown = (name: string): boolean => isListed && !UNLISTED_NAME.test(name);
    const unlisted = entries
      .filter((entry) => !entry.isDirectory() && !(entry.isFile() && isShown(entry.name)))
      .map(({ name }) => name)
      .filter((name) => name !== FINDER_FILE || !statsOf(layout.note(`${newPath}/${name}`)));
    const inner = entries
      .filter((entry) => entry.isDirectory() && !tops.has(`${path}/${entry.name}`))
      .flatMap(({ name }) =>
        visit({ path: `${path}/${name}`, newPath: `${newPath}/${name}` }, isShown(name)),
      );
    return [{ path, newPath, attributes, isEmpty: entries.length === 0, unlisted }, ...inner];
  };
  return moves.flatMap((move) => visit(move, true));
}

/** The existing folder from which a new note inherits its group and ACL. */
export function folderAround(layout: Layout, note: string, moves: readonly FolderMove[]): string {
  const folder = path.dirname(note);
  const moved = moves.find(({ newPath }) => newPath === folder)?.path;
  const existing = [folder, moved].find(
    (each) => each && statsOf(layout.note(each))?.isDirectory(),
  );
  if (existing !== undefined || folder === '.') return layout.note(existing ?? folder);
  return folderAround(layout, folder, moves);
}

/** The moving folders at their old paths, to be removed once they are empty. */
export function leftBy(moving: readonly MovingFolder[]): Folder[] {
  return moving.map(({ path, attributes }) => ({ path, ...attributes }));
}

/** Those of the paths that are folders, each with its attributes. */
export function foldersAt(layout: Layout, paths: readonly string[]): Folder[] {
  const folders = paths.filter((path) => statsOf(layout.note(path))?.isDirectory());
  return folders.map((path) => ({ path, ...attributesAt(layout.note(path)) }));
}

/**
 * The folders to make: those in `toMake`, or needed by the steps or for the `moving` ones, and
 * do not exist. And the folders to remove: those in `toRemove`, if nothing needs them.
 */
export function planFolders(
  layout: Layout,
  steps: readonly Step[],
  {
    toRemove,
    toMake,
    moving = [],
  }: { toRemove: Folder[]; toMake: Folder[]; moving?: MovingFolder[] },
): Pick<Transaction, 'newFolders' | 'oldFolders'> {
  const needed = new Map<string, Folder>();
  const need = (folder: string, like?: Partial<Attributes>): void => {
    if (folder === '.') return;
    if (like || !needed.has(folder)) needed.set(folder, { ...like, path: folder });
    if (!needed.has(path.dirname(folder))) need(path.dirname(folder));
  };
  for (const step of steps) if (step.kind !== 'replace') need(path.dirname(targetOf(step) ?? '.'));
  for (const folder of toMake) need(folder.path, folder);
  for (const { newPath, isEmpty } of moving) if (isEmpty) need(newPath);
  for (const { newPath, attributes } of moving) if (needed.has(newPath)) need(newPath, attributes);

  // A mode marks a move's destination. A folder that is there now is removed first.
  const isReplaced = (folder: string): boolean => needed.get(folder)?.mode !== undefined;
  const stays = (folder: string): boolean => needed.has(folder) && !isReplaced(folder);
  const oldFolders = toRemove.filter((folder) => !stays(folder.path));
  const vacated = new Set(oldFolders.map((folder) => foldName(folder.path)));
  const isNew = (folder: Folder): boolean =>
    vacated.has(foldName(folder.path)) || !statsOf(layout.note(folder.path));
  const newFolders = [...needed.values()].filter(isNew);
  return newFolders.length + oldFolders.length > 0 ? { newFolders, oldFolders } : {};
}

/** Removes the `obsolete` folders that are empty, and then makes the `wanted` ones. */
export function replaceFolders(
  layout: Layout,
  disk: Disk,
  obsolete: readonly Folder[] = [],
  wanted: readonly Folder[] = [],
): void {
  const deepestFirst = obsolete
    .map((each) => layout.note(each.path))
    .sort()
    .reverse();
  for (const folder of deepestFirst) {
    const names = unlessMissing(() => fs.readdirSync(folder));
    if (!names?.every((name) => name === FINDER_FILE)) continue;
    try {
      if (names.length > 0) disk.remove(`${folder}/${FINDER_FILE}`);
      disk.removeFolder(folder);
    } catch {
      // A file has just arrived in it, or the folder above may not be changed.
    }
  }
  syncFoldersOf(disk, deepestFirst);
  for (const folder of wanted.toSorted((a, b) => a.path.length - b.path.length)) {
    const like = folder.mode === undefined ? undefined : { ...folder, mode: folder.mode };
    unlessMissing(() => makeFolders(disk, layout.note(folder.path), like));
  }
}
