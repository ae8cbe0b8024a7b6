import path from 'node:path';
import { errorCode, statsOf } from '#vault';
import type { Disk } from './disk';

/** For the worker's own files, which nobody else writes. Notes go through the write path. */
export function replaceDurably(disk: Disk, file: string, content: string): void {
  const draft = `${file}.tmp`;
  disk.write(draft, content);
  disk.sync(draft);
  disk.rename(draft, file);
  disk.sync(path.dirname(file));
}

export function makeFolders(disk: Disk, folder: string): void {
  if (statsOf(folder)) return;
  const parent = path.dirname(folder);
  makeFolders(disk, parent);
  try {
    disk.makeFolder(folder);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
  disk.sync(parent);
}

/** Syncs a folder and those above it, up to `top`: a crash may have left any of them unsynced. */
export function syncUpTo(disk: Disk, folder: string, top: string): void {
  if (statsOf(folder)?.isDirectory()) disk.sync(folder);
  if (folder.length > top.length) syncUpTo(disk, path.dirname(folder), top);
}
