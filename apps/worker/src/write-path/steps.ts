import fs from 'node:fs';
import path from 'node:path';
import type { StaleReason } from '#proposals';
import { isMissing, type Layout, statsOf } from '#vault';
import type { Disk } from '../disk/disk';
import { syncUpTo } from '../disk/durable';
import type { Step } from '../event-log/entry';
import { inodeOf, look, type Staging } from './staging';

type StepOf<Kind> = Step & { kind: Kind };

/** Committed, or why not. */
export type Conclusion = 'committed' | StaleReason;

/**
 * The file operations of a step. `begin` makes the one atomic change; `conclude` finds out what
 * came of it from where the staged file is, and so serves just as well after a crash.
 *
 * Checking a note and then renaming over it would lose a save that lands in between. So the note
 * is taken out of its place first, and checked afterwards, when nobody can open it any more.
 */
export class Steps {
  constructor(
    private readonly layout: Layout,
    private readonly disk: Disk,
    private readonly staging: Staging,
  ) {}

  begin(step: Step): void {
    const staged = this.staging.file(step.staged);
    const note = this.layout.note(step.path);
    try {
      if (step.kind === 'create') this.staging.place(step.staged, note);
      else if (step.kind !== 'replace') this.takeAway(note, staged);
      else if (this.staging.can('exchange')) this.disk.exchange(staged, note);
      else if (look(note)?.digest === step.before) this.disk.rename(staged, note);
    } catch (error) {
      if (!isMissing(error)) throw error;
    }
  }

  conclude(step: Step): Conclusion {
    if (step.kind === 'create') return this.concludeCreate(step);
    if (step.kind === 'replace') return this.concludeReplace(step);
    return this.concludeTakeAway(step, true);
  }

  /** After a crash or a fault. A note that was taken away and has not arrived goes back. */
  wasCommitted(step: Step): boolean {
    if (step.kind === 'replace') return this.conclude(step) === 'committed';
    const conclusion = 'to' in step ? this.concludeTakeAway(step, false) : this.conclude(step);
    // The step may have made folders on the way there.
    const above = path.dirname(this.folderOf('to' in step ? step.to : step.path));
    if (above.length >= this.layout.root.length) syncUpTo(this.disk, above, this.layout.root);
    return conclusion === 'committed';
  }

  /** Makes the changes at these paths durable. */
  sync(notes: readonly string[]): void {
    for (const folder of new Set(notes.map((note) => this.folderOf(note)))) {
      if (statsOf(folder)?.isDirectory()) this.disk.sync(folder);
    }
  }

  /** Returns a displaced file to its place, unless the note has been touched since. */
  putBack(step: Step): boolean {
    const staged = this.staging.file(step.staged);
    const note = this.layout.note(step.path);
    if (step.kind === 'create') return false;
    if (step.kind !== 'replace') {
      return inodeOf(note) === inodeOf(staged) || this.staging.place(step.staged, note);
    }
    if (!this.staging.can('exchange') || look(note)?.digest !== step.after) return false;
    try {
      this.disk.exchange(staged, note);
      return true;
    } catch (error) {
      if (isMissing(error)) return false;
      throw error;
    }
  }

  /** Synced at once, or a power cut could leave the note in both of its places. */
  private takeAway(note: string, staged: string): void {
    this.disk.rename(note, staged);
    this.disk.sync(path.dirname(note));
  }

  private concludeCreate(step: StepOf<'create'>): Conclusion {
    const staged = inodeOf(this.staging.file(step.staged));
    const note = inodeOf(this.layout.note(step.path));
    const placed = staged === undefined ? !this.staging.can('link') : staged === note;
    return placed ? 'committed' : 'targetAlreadyExists';
  }

  private concludeReplace(step: StepOf<'replace'>): Conclusion {
    const out = look(this.staging.file(step.staged));
    const note = inodeOf(this.layout.note(step.path));
    const refusal = note === undefined ? 'sourceMissing' : 'contentDrifted';
    if (!out && !this.staging.can('exchange')) return 'committed';
    if (!out || out.inode === note) return note === step.inode ? 'committed' : refusal;
    // The digest too, as some file systems number their inodes anew on every mount.
    if (out.inode === step.inode || out.digest === step.after) return refusal;
    if (out.digest === step.before) return 'committed';
    // Someone's save came out. If it cannot go back, the second look makes it a conflict copy.
    return this.putBack(step) ? 'contentDrifted' : 'committed';
  }

  private concludeTakeAway(step: StepOf<'move' | 'delete'>, onward: boolean): Conclusion {
    const taken = look(this.staging.file(step.staged));
    const left = inodeOf(this.layout.note(step.path));
    const destination = this.layout.note(step.to);
    let arrived = inodeOf(destination);
    // Where the disk ignores case, a note answers to its new name before it has it.
    if (arrived && arrived === left && !isSpelledSo(destination)) arrived = undefined;
    if (!taken) {
      const seemsMoved = arrived && !left && !this.staging.can('link');
      return arrived === step.inode || seemsMoved ? 'committed' : 'sourceMissing';
    }
    if (taken.inode === arrived) return 'committed';
    const intact = taken.digest === step.before;
    if (intact && onward && this.staging.place(step.staged, destination)) return 'committed';
    this.putBack(step);
    return intact ? 'destinationOccupied' : 'contentDrifted';
  }

  private folderOf(note: string): string {
    return path.dirname(this.layout.note(note));
  }
}

function isSpelledSo(file: string): boolean {
  return fs.readdirSync(path.dirname(file)).includes(path.basename(file));
}
