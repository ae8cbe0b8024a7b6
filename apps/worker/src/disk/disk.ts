import fs from 'node:fs';
import { promisify } from 'node:util';
import { swapSync } from 'fs-native-extensions';
import { errorCode, unlessMissing } from '#vault';
import { StorageFault } from './storage-fault';

/**
 * Every way in which the worker changes a file, one system call or so each. Nothing is durable
 * until it is synced: a file's bytes by syncing the file, a name by syncing its folder.
 */
export interface Disk {
  /** Makes or empties one of the worker's own files, which only its user may read, and writes it. */
  write(file: string, content: string): void;
  append(file: string, content: string): void;
  sync(fileOrFolder: string): void;
  /** `write` and `sync`, side by side with others. The file gets the mode and owner of `like`. */
  writeAndSync(file: string, content: string, like?: fs.BigIntStats): Promise<void>;
  /** Makes one folder, whose parent exists. */
  makeFolder(folder: string, mode?: number): void;
  /** Fails unless the folder is empty. */
  removeFolder(folder: string): void;
  rename(from: string, to: string): void;
  /** Gives a file a second name; fails with EEXIST rather than overwrite. */
  link(from: string, to: string): void;
  /** Swaps two existing files in one atomic step. */
  exchange(a: string, b: string): void;
  /** Does nothing if the file is gone. */
  remove(file: string): void;
}

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

const ON_THIS_THREAD = { open: fs.openSync, fsync: fs.fsyncSync };
const ON_OTHER_THREADS = { open: promisify(fs.open), fsync: promisify(fs.fsync) };

let batch: { writes: number } | undefined;

/** Other threads speed up writes that start together, but only delay one that starts alone. */
async function isLoneWrite(): Promise<boolean> {
  const own = (batch ??= { writes: 0 });
  own.writes += 1;
  await Promise.resolve();
  batch = undefined;
  return own.writes === 1;
}

export const realDisk: Disk = {
  write: (file, content) => fs.writeFileSync(file, content, { mode: PRIVATE_FILE }),
  append: (file, content) => fs.appendFileSync(file, content, { mode: PRIVATE_FILE }),
  sync(file) {
    const descriptor = fs.openSync(file, 'r');
    try {
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  },
  async writeAndSync(file, content, like) {
    const calls = (await isLoneWrite()) ? ON_THIS_THREAD : ON_OTHER_THREADS;
    // A private note's new text is never readable by others, not even for a moment.
    const descriptor = await calls.open(file, 'w', like ? PRIVATE_FILE : 0o666);
    try {
      fs.writeFileSync(descriptor, content);
      if (like) copyModeAndOwner(descriptor, like);
      await calls.fsync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  },
  makeFolder(folder, mode) {
    fs.mkdirSync(folder, { mode });
    // The umask has no say in the mode of a folder that is only renamed.
    if (mode !== undefined) fs.chmodSync(folder, mode);
  },
  removeFolder: (folder) => fs.rmdirSync(folder),
  rename: (from, to) => fs.renameSync(from, to),
  link: (from, to) => fs.linkSync(from, to),
  exchange: swapSync,
  remove: (file) => unlessMissing(() => fs.unlinkSync(file)),
};

export function copyModeAndOwner(descriptor: number, like: fs.BigIntStats): void {
  const own = fs.fstatSync(descriptor, { bigint: true });
  if (own.uid !== like.uid || own.gid !== like.gid) setOwner(descriptor, like);
  if (own.mode !== like.mode) fs.fchmodSync(descriptor, Number(like.mode) & 0o7777);
  if (process.platform === 'darwin') {
    // macOS moves a file's creation time back to any earlier modification time that it is given.
    fs.futimesSync(descriptor, own.atime, like.birthtime);
    fs.futimesSync(descriptor, own.atime, own.mtime);
  }
}

function setOwner(descriptor: number, { uid, gid }: fs.BigIntStats): void {
  try {
    fs.fchownSync(descriptor, Number(uid), Number(gid));
  } catch (cause) {
    if (errorCode(cause) !== 'EPERM') throw cause;
    const owner = `user ${uid}, group ${gid}`;
    throw new StorageFault(`the note belongs to ${owner}, and Lettuce may not keep it so`, {
      cause,
    });
  }
}
