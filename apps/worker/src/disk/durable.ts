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

const STORAGE_FAULTS: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EIO: 'the disk reported an I/O error',
  EACCES: 'permission was refused',
  EPERM: 'permission was refused',
  EROFS: 'the file system is read-only',
  EXDEV: 'the note is on another file system than .lettuce',
  EFBIG: 'a file would be larger than the system allows',
  EMFILE: 'too many files are open',
  ENFILE: 'too many files are open',
  EBUSY: 'a file is busy',
  ESTALE: 'a network file system lost track of a file',
  ENOENT: 'a file or folder vanished',
};

/** In words, a fault that can clear without any change to Lettuce; undefined for any other. */
export function storageFault(error: unknown): string | undefined {
  const code = errorCode(error) ?? '';
  const file = (error as { path?: string } | undefined)?.path;
  const where = file === undefined ? '' : `, at ${path.basename(file)}`;
  return STORAGE_FAULTS[code] && `${STORAGE_FAULTS[code]} (${code}${where})`;
}
