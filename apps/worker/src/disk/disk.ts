import type fs from 'node:fs';

/**
 * Every way in which the worker changes a file, one system call or so each. Nothing is durable
 * until it is synced: a file's bytes by syncing the file, a name by syncing its folder.
 */
export interface Disk {
  /** Makes or empties the file, and writes it. It gets the mode and owner of `like`. */
  write(file: string, content: Buffer | string, like?: fs.BigIntStats): void;
  append(file: string, content: string): void;
  sync(fileOrFolder: string): void;
  /** `write` and `sync`. Other threads wait for the disk, so that work can go on meanwhile. */
  writeAndSync(file: string, content: string, like?: fs.BigIntStats): Promise<void>;
  /** Makes one folder, whose parent exists. */
  makeFolder(folder: string): void;
  rename(from: string, to: string): void;
  /** Gives a file a second name; fails with EEXIST rather than overwrite. */
  link(from: string, to: string): void;
  /** Swaps two existing files in one atomic step. */
  exchange(a: string, b: string): void;
  /** Does nothing if the file is gone. */
  remove(file: string): void;
}
