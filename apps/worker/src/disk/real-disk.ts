import fs from 'node:fs';
import { promisify } from 'node:util';
import { swapSync } from 'fs-native-extensions';
import { errorCode, isMissing } from '#vault';
import type { Disk } from './disk';
import { StorageFault } from './storage-fault';

const open = promisify(fs.open);
const fsync = promisify(fs.fsync);

export const realDisk: Disk = {
  write(file, content, like) {
    withFile(fs.openSync(file, 'w', firstMode(like)), (descriptor) =>
      fill(descriptor, content, like),
    );
  },
  append: (file, content) => fs.appendFileSync(file, content),
  sync: (file) => withFile(fs.openSync(file, 'r'), fs.fsyncSync),
  async writeAndSync(file, content, like) {
    const descriptor = await open(file, 'w', firstMode(like));
    try {
      fill(descriptor, content, like);
      await fsync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  },
  makeFolder: (folder) => fs.mkdirSync(folder),
  rename: (from, to) => fs.renameSync(from, to),
  link: (from, to) => fs.linkSync(from, to),
  exchange: swapSync,
  remove(file) {
    try {
      fs.unlinkSync(file);
    } catch (error) {
      if (!isMissing(error)) throw error;
    }
  },
};

/** A private note's new text is never readable by others, not even for a moment. */
function firstMode(like?: fs.BigIntStats): number {
  return like ? 0o600 : 0o666;
}

function fill(descriptor: number, content: Buffer | string, like?: fs.BigIntStats): void {
  fs.writeFileSync(descriptor, content);
  if (like) imitate(descriptor, like);
}

function imitate(descriptor: number, like: fs.BigIntStats): void {
  const own = fs.fstatSync(descriptor, { bigint: true });
  if (own.uid !== like.uid || own.gid !== like.gid) giveAway(descriptor, like);
  if (own.mode !== like.mode) fs.fchmodSync(descriptor, Number(like.mode) & 0o7777);
  if (process.platform === 'darwin') {
    // macOS moves a file's creation time back to any earlier modification time that it is given.
    fs.futimesSync(descriptor, own.atime, like.birthtime);
    fs.futimesSync(descriptor, own.atime, own.mtime);
  }
}

function giveAway(descriptor: number, { uid, gid }: fs.BigIntStats): void {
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

function withFile(descriptor: number, use: (descriptor: number) => void): void {
  try {
    use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
