// Folders come and go with the files of a transaction. They hold no text, so one that cannot be
// removed just stays, and never fails the transaction.
import fs from 'node:fs';
import path from 'node:path';
import { foldName } from '#markdown';
import type { FolderChange } from '#proposals';
import { type Layout, statsOf, unlessMissing } from '#vault';
import type { Disk } from '../disk/disk';
import { makeFolders, syncFoldersOf } from '../disk/durable';
import { type Folder, type Step, targetOf, type Transaction } from '../event-log/events';

/** Finder's record of a window's layout, which alone is no reason to keep a folder. */
const FINDER_FILE = '.DS_Store';

/** The folders that the steps need and that do not exist, and those that they should empty. */
export function planFolders(
  layout: Layout,
  steps: readonly Step[],
  changes: readonly FolderChange[] = [],
): Pick<Transaction, 'newFolders' | 'oldFolders'> {
  const needed = new Map<string, Folder>();
  const need = (folder: string, mode?: number): void => {
    if (folder === '.') return;
    if (mode !== undefined || !needed.has(folder)) needed.set(folder, { path: folder, mode });
    if (!needed.has(path.dirname(folder))) need(path.dirname(folder));
  };
  for (const step of steps) if (step.kind !== 'replace') need(path.dirname(targetOf(step) ?? '.'));

  const old = new Map<string, Folder>();
  // Deepest first, since an inner folder may go somewhere else than the one around it.
  for (const { path: top, newPath } of changes.toSorted((a, b) => b.path.length - a.path.length)) {
    for (const { isEmpty, ...folder } of foldersIn(layout, top)) {
      if (old.has(folder.path)) continue;
      old.set(folder.path, folder);
      const moved = newPath && newPath + folder.path.slice(top.length);
      if (moved && (isEmpty || needed.has(moved))) need(moved, folder.mode);
    }
  }
  const oldFolders = [...old.values()].filter((folder) => !needed.has(folder.path));
  const renamedInCase = new Set(oldFolders.map((folder) => foldName(folder.path)));
  const isNew = (folder: Folder): boolean =>
    renamedInCase.has(foldName(folder.path)) || !statsOf(layout.note(folder.path));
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
  for (const { path: folder, mode } of wanted.toSorted((a, b) => a.path.length - b.path.length)) {
    unlessMissing(() => makeFolders(disk, layout.note(folder), mode));
  }
}

/** The folder and the visible ones below it. */
function foldersIn(layout: Layout, top: string): (Folder & { isEmpty: boolean })[] {
  const file = layout.note(top);
  const stats = statsOf(file);
  if (!stats?.isDirectory()) return [];
  const visible = fs
    .readdirSync(file, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'));
  const inner = visible.filter((entry) => entry.isDirectory());
  return [
    { path: top, mode: Number(stats.mode) & 0o7777, isEmpty: visible.length === 0 },
    ...inner.flatMap(({ name }) => foldersIn(layout, `${top}/${name}`)),
  ];
}
