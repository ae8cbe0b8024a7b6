import fs from 'node:fs';
import { join } from 'node:path';
import { orIfDenied, unlessAbsent } from './copy-folder';
import { filesOpenIn } from './open-files';
import { type FileRecord, NO_STAMP, sameStamp, type Stamp, stampOf } from './records';
import type { StoredCopy } from './stored-copy';

/** A program may still write to a file that was replaced. It is kept this long, and while it is open. */
const KEEP_MS = 1000;

/** A file in the staging folder that is to go into the copy, or without one a path to clear. */
export interface Placing {
  path: string;
  staged?: { file: string; record: FileRecord };
}

interface Displaced {
  old: FileRecord;
  /** Where it is kept. */
  file: string;
  /** What took its place. */
  successor?: Stamp;
  keepUntil: number;
}

/** Puts files into the copy and takes them out, but never one that the command has changed. */
export class Placer {
  private displaced: Displaced[] = [];
  private serial = 0;

  constructor(private readonly copy: StoredCopy) {}

  /** Whether a displaced file is still being kept. */
  get isBusy(): boolean {
    return this.displaced.length > 0;
  }

  /** A free path in the staging folder. */
  newFile(): string {
    return join(this.copy.staging, `${this.serial++}`);
  }

  /** Deletes the files that were staged for a placing which never came. */
  discardStaged(): void {
    const kept = new Set(this.displaced.map(({ file }) => file));
    for (const name of fs.readdirSync(this.copy.staging)) {
      const file = join(this.copy.staging, name);
      if (!kept.has(file)) fs.rmSync(file);
    }
  }

  /** Gives the paths that were left as they are. Plans are recorded first, so a kill does no harm. */
  place(placings: Placing[]): string[] {
    if (placings.length === 0) return [];
    const { records } = this.copy;
    const done = new Set<string>();
    try {
      records.transaction(() => {
        for (const { path, staged } of placings) {
          records.plan(staged?.record ?? { path, version: '', ...NO_STAMP });
        }
      });
      for (const placing of placings) {
        if (orIfDenied(() => this.placeOne(placing), false)) done.add(placing.path);
      }
    } finally {
      for (const { staged } of placings) if (staged) unlessAbsent(() => fs.unlinkSync(staged.file));
      records.settlePlans(({ path }) => done.has(path));
    }
    this.checkDisplaced();
    return placings.map(({ path }) => path).filter((path) => !done.has(path));
  }

  /** Brings back each displaced file that has been written to, and deletes those whose time is up. */
  checkDisplaced({ isLast = false } = {}): void {
    const now = performance.now();
    const due = this.displaced.filter(({ keepUntil }) => keepUntil <= now);
    const open = due.length > 0 ? filesOpenIn(this.copy.folder.root) : undefined;
    for (const each of due) if (open?.has(each.old.identity)) each.keepUntil = now + KEEP_MS;
    this.displaced = this.displaced.filter((displaced) => {
      const isWritten = !sameStamp(stampOf(fs.lstatSync(displaced.file)), displaced.old);
      if (!isWritten && !isLast && now < displaced.keepUntil) return true;
      if (isWritten) this.bringBack(displaced);
      fs.rmSync(displaced.file, { force: true });
      return false;
    });
  }

  private placeOne({ path, staged }: Placing): boolean {
    const { folder, records } = this.copy;
    const old = records.get(path);
    if (!old) return !staged || folder.add(path, staged.file);
    if (!this.copy.isUnchanged(old)) return false;
    const file = this.newFile();
    const isPlaced = folder.at(path, (name) => {
      if (staged) fs.linkSync(name, file);
      else fs.renameSync(name, file);
      const isOld = sameStamp(stampOf(fs.lstatSync(file)), old);
      if (!staged && !isOld) fs.renameSync(file, name);
      else if (staged && isOld) fs.renameSync(staged.file, name);
      else if (staged) fs.unlinkSync(file);
      return isOld;
    });
    if (!isPlaced) return false;
    const successor = staged?.record;
    for (const each of this.displaced)
      if (each.successor && sameStamp(each.successor, old)) each.successor = successor;
    this.displaced.push({ old, file, successor, keepUntil: performance.now() + KEEP_MS });
    return true;
  }

  /** The file then differs from its record, and is filed like any other work. */
  private bringBack({ old, file, successor }: Displaced): void {
    const { folder, records } = this.copy;
    const current = records.get(old.path);
    const isFree = successor
      ? current && sameStamp(current, successor) && this.copy.isUnchanged(current)
      : !folder.stat(old.path);
    if (isFree) {
      records.put(old);
      if (successor) folder.at(old.path, (name) => fs.renameSync(file, name));
      else folder.add(old.path, file);
      return;
    }
    const time = new Date().toISOString().replaceAll(':', '.');
    folder.add(old.path.replace(/(\.[^./]*)?$/, ` (conflict ${time})$1`), file);
  }
}
