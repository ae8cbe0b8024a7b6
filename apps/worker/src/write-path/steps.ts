import path from 'node:path';
import type { StaleReason } from '#proposals';
import { isMissing, type Layout, statsOf } from '#vault';
import type { Disk } from '../disk/disk';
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
      else if (step.kind !== 'replace') this.disk.rename(note, staged);
      else if (this.staging.can('exchange')) this.disk.exchange(staged, note);
      else if (look(note)?.digest === step.before) this.disk.rename(staged, note);
    } catch (error) {
      if (!isMissing(error)) throw error;
    }
  }

  /** With `onward` false, a note that was taken away is not brought to its destination. */
  conclude(step: Step, onward: boolean): Conclusion {
    if (step.kind === 'create') return this.concludeCreate(step);
    if (step.kind === 'replace') return this.concludeReplace(step);
    return this.concludeTakeAway(step, onward);
  }

  /** Makes the steps' renames durable: new places first, so that no file is ever nameless. */
  sync(steps: readonly Step[]): void {
    const paths = steps.flatMap((step) => ('to' in step ? [step.to, step.path] : [step.path]));
    for (const folder of new Set(paths.map((note) => path.dirname(this.layout.note(note))))) {
      if (statsOf(folder)?.isDirectory()) this.disk.sync(folder);
    }
    this.staging.sync();
  }

  /** Returns a displaced file to its place, unless the note has been touched since. */
  putBack(step: Step): boolean {
    const staged = this.staging.file(step.staged);
    const note = this.layout.note(step.path);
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
    const destination = this.layout.note(step.to);
    const arrived = inodeOf(destination);
    if (!taken) {
      return !this.staging.can('link') && arrived === step.inode ? 'committed' : 'sourceMissing';
    }
    if (taken.inode === arrived) return 'committed';
    const intact = taken.digest === step.before;
    const isBack = taken.inode === inodeOf(this.layout.note(step.path));
    if (intact && onward && !isBack && this.staging.place(step.staged, destination)) {
      return 'committed';
    }
    this.putBack(step);
    return intact ? 'destinationOccupied' : 'contentDrifted';
  }
}
