import type fs from 'node:fs';

/** What tells, without reading a file, that it is still as it was when last read. */
export interface Stamp {
  size: number;
  modified: number;
  changed: number;
  inode: number;
  /** False if the file was read so soon after a save that another save could leave the same stamp. */
  settled: boolean;
}

/** To be taken before the file is read. */
export function stampOf(stats: fs.Stats): Stamp {
  // Round times suggest a file system that keeps no finer ones. FAT's tick is two seconds.
  const tick = stats.ctimeMs % 10 === 0 ? 2050 : 30;
  return {
    size: stats.size,
    modified: stats.mtimeMs,
    changed: stats.ctimeMs,
    inode: stats.ino,
    settled: Math.abs(Date.now() - stats.ctimeMs) > tick,
  };
}

export function isUnchanged(stamp: Stamp | undefined, stats: fs.Stats): boolean {
  return stamp?.settled === true && stampMatches(stamp, stats);
}

export function stampMatches(stamp: Stamp, stats: fs.Stats): boolean {
  return (
    stamp.changed === stats.ctimeMs &&
    stamp.modified === stats.mtimeMs &&
    stamp.size === stats.size &&
    stamp.inode === stats.ino
  );
}
