import fs from 'node:fs';
import { tryLock } from 'fs-native-extensions';
import { type Layout, statsOf } from '#vault';
import { StartupFault } from '#vault/settings';
import type { Disk } from './disk';
import { makeFolders, replaceDurably } from './durable';
import { StorageFault, storageFault } from './storage-fault';

/**
 * The kernel's lock on `.lettuce/lock`, which alone decides who may write. It is released when
 * the process ends, however it ends, and never while the process is merely paused.
 */
export class VaultLock {
  private held?: { descriptor: number; inode: bigint };

  constructor(
    private readonly layout: Layout,
    private readonly disk: Disk,
  ) {}

  /**
   * Takes the lock if it is free, and says whether this process has it. Call it before every command:
   * once `.lettuce` has been deleted, a lock on the old file would keep nobody out.
   */
  acquire(): boolean {
    this.refuseSymlinks();
    if (this.held && statsOf(this.layout.lock)?.ino === this.held.inode) return true;
    this.release();
    makeFolders(this.disk, this.layout.own);
    const descriptor = fs.openSync(this.layout.lock, 'a');
    if (!tryLock(descriptor)) {
      fs.closeSync(descriptor);
      return false;
    }
    this.held = { descriptor, inode: fs.fstatSync(descriptor, { bigint: true }).ino };
    const ignore = `${this.layout.own}/.gitignore`;
    if (!statsOf(ignore)) replaceDurably(this.disk, ignore, '*\n');
    return true;
  }

  /** Git or a sync tool can deliver one, and the worker would then clear out some other folder. */
  private refuseSymlinks(): void {
    const { own, staging, proposals, lock } = this.layout;
    const link = [own, staging, proposals, lock].find((file) => statsOf(file)?.isSymbolicLink());
    if (link) throw new StorageFault(`${link} is a symlink, which must be removed`);
  }

  private release(): void {
    if (this.held) fs.closeSync(this.held.descriptor);
    this.held = undefined;
  }
}

/**
 * The kernel's lock on the state folder, held until the process ends. The vault's lock file goes
 * when `.lettuce` is deleted; this one still keeps a standby out of the event log and the queue.
 */
export function lockStateFolder(stateDir: string): boolean {
  try {
    const descriptor = fs.openSync(`${stateDir}/lock`, 'a', 0o600);
    if (tryLock(descriptor)) return true;
    fs.closeSync(descriptor);
    return false;
  } catch (cause) {
    throw new StartupFault(
      `Cannot write in the state folder ${stateDir}: ${storageFault(cause) ?? String(cause)}. ` +
        'Make it writable, or set LETTUCE_STATE_DIR to a folder that is.',
      { cause },
    );
  }
}
