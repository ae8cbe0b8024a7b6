import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { swapSync } from 'fs-native-extensions';
import { digestOf, errorCode, READ_FLAGS, statsOf, unlessMissing } from '#vault';
import {
  type Attributes,
  setAttributes,
  setFolderAttributes,
  setModified,
  withOpen,
} from './attributes';

export type Data = string | Uint8Array;

export type Disk = typeof realDisk;

export interface FileCopy {
  bytes: Buffer;
  attributes: Attributes;
  mtimeNs: bigint;
}

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER: Attributes = { mode: 0o700 };

const fsync = promisify(fs.fsync);

/**
 * Every way in which the worker changes a file, one system call or so each. Nothing is durable
 * until it is synced: a file's bytes by syncing the file, a name by syncing its folder.
 */
export const realDisk = {
  /** Makes or empties a file, and writes it. Without `like`, a new file is private. */
  write(file: string, content: Data, like?: Attributes): void {
    withOpen(file, 'w', (descriptor) => {
      fs.writeFileSync(descriptor, content);
      if (!like) return;
      setAttributes(descriptor, like);
      setModified(descriptor, fs.fstatSync(descriptor, { bigint: true }).mtimeNs);
    });
  },
  append: (file: string, data: Data): void => fs.appendFileSync(file, data, { mode: PRIVATE_FILE }),
  sync: (fileOrFolder: string): void => withOpen(fileOrFolder, 'r', fs.fsyncSync),
  /** Syncs on another thread, so that many go side by side. Does nothing if the file is gone. */
  async syncInBackground(file: string): Promise<void> {
    const descriptor = unlessMissing(() => fs.openSync(file, 'r'));
    if (descriptor !== undefined) await fsync(descriptor).finally(() => fs.closeSync(descriptor));
  },
  /** Makes an empty file, with the group and ACL that `folder` gives to its new files. */
  createAsIn(folder: string, file: string): void {
    const draft = `${folder}/.${randomUUID()}.tmp`;
    fs.closeSync(fs.openSync(draft, 'wx'));
    try {
      fs.renameSync(draft, file);
    } catch (fault) {
      fs.unlinkSync(draft);
      throw fault;
    }
  },
  /** Makes an existing file a copy of another, unless its content lacks the digest `expected`. */
  overwrite(file: string, expected: string, { bytes, attributes, mtimeNs }: FileCopy): void {
    const { O_APPEND, O_NOFOLLOW, O_RDWR } = fs.constants;
    // Another program may have the file open. So it is compared at the last moment, is cut only
    // from where the texts differ, and is then appended to, which overwrites nothing.
    withOpen(file, O_RDWR | O_APPEND | O_NOFOLLOW, (descriptor) => {
      const old = fs.readFileSync(descriptor);
      const { ctimeNs } = fs.fstatSync(descriptor, { bigint: true });
      let same = 0;
      while (same < old.length && old[same] === bytes[same]) same += 1;
      // The same text is what a failed sync leaves, and only writing it again makes it durable.
      if (old.equals(bytes)) same = 0;
      if (digestOf(old) !== expected) return;
      const now = fs.fstatSync(descriptor, { bigint: true });
      if (now.ctimeNs !== ctimeNs || now.size !== BigInt(old.length)) return;
      if (same < old.length) fs.ftruncateSync(descriptor, same);
      fs.writeFileSync(descriptor, bytes.subarray(same));
      setAttributes(descriptor, attributes);
      setModified(descriptor, mtimeNs);
    });
  },
  /** Makes one folder, whose parent exists. */
  makeFolder(folder: string, like?: Attributes): void {
    fs.mkdirSync(folder, like && PRIVATE_FOLDER.mode);
    if (like) withOpen(folder, READ_FLAGS, (open) => setFolderAttributes(open, like));
  },
  /** Fails unless the folder is empty. */
  removeFolder: (folder: string): void => fs.rmdirSync(folder),
  rename: (from: string, to: string): void => fs.renameSync(from, to),
  /** Gives a file a second name; fails with EEXIST rather than overwrite. */
  link: (from: string, to: string): void => fs.linkSync(from, to),
  /** Swaps two existing files in one atomic step. */
  exchange: swapSync,
  /** Does nothing if the file is gone. */
  remove: (file: string): void => unlessMissing(() => fs.unlinkSync(file)),
  /** How many hard links a file has. */
  countNames: ({ nlink }: fs.BigIntStats): number => Number(nlink),
};

/** For the worker's own files, which nobody else writes. Notes go through the write path. */
export function replaceDurably(disk: Disk, file: string, content: string | Buffer): void {
  const draft = `${file}.tmp`;
  disk.write(draft, content);
  disk.sync(draft);
  disk.rename(draft, file);
  disk.sync(path.dirname(file));
}

export function makeFolders(disk: Disk, folder: string, like?: Attributes): void {
  if (statsOf(folder)) return;
  const parent = path.dirname(folder);
  makeFolders(disk, parent);
  try {
    disk.makeFolder(folder, like);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
  syncFoldersOf(disk, [folder]);
}

/** Makes the arrival or removal of these files durable, with one sync for each folder. */
export function syncFoldersOf(disk: Disk, files: readonly string[]): void {
  for (const parent of new Set(files.map((file) => path.dirname(file)))) {
    if (statsOf(parent)?.isDirectory()) disk.sync(parent);
  }
}
