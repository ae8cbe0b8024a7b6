import type { Layout } from '#vault';
import type { Disk } from '../disk/disk';
import type { Step } from '../event-log/entry';
import { conflictPath } from './spare-names';
import { inodeOf, type Staging } from './staging';
import type { Steps } from './steps';

const WAIT_MS = 1000;
const RECOVERED = 'Recovered note.md';

/** A save that was found in the staging folder, and the path at which it is now. */
export interface Rescue {
  path: string;
  step?: Step;
}

interface Displaced {
  step: Step;
  committed: boolean;
  due: number;
}

/**
 * An editor that opened a note just before it was replaced writes into the displaced file. So a
 * displaced file is deleted only after a second, and only if it still holds what was expected.
 * Otherwise it is someone's save: it goes back if the note is untouched since, and else becomes
 * a conflict copy beside the note.
 */
export class SecondLook {
  private readonly displaced = new Map<string, Displaced>();
  private removedAny = false;

  constructor(
    private readonly layout: Layout,
    private readonly disk: Disk,
    private readonly staging: Staging,
    private readonly steps: Steps,
  ) {}

  /** Takes charge of the staged file of a step whose verdict is in the log. */
  watch(step: Step, committed: boolean, now: number): void {
    const staged = inodeOf(this.staging.file(step.staged));
    if (staged === undefined) return;
    const livesOn = step.kind === 'move' && committed;
    const isNote = staged === inodeOf(this.layout.note(step.path));
    // These are only a second name of a note, or text that never had a place.
    if (step.kind === 'create' || livesOn || isNote) this.remove(step.staged);
    else this.displaced.set(step.staged, { step, committed, due: now + WAIT_MS });
  }

  isWatching(step: Step): boolean {
    return this.displaced.has(step.staged);
  }

  /** Settles the files that are due. `early` also rescues from those that are not. */
  settle(now: number, onRescue: (rescue: Rescue) => void, early = false): void {
    for (const displaced of this.displaced.values()) {
      const { step, committed, due } = displaced;
      if (now < due && !early) continue;
      const isHomeless = !committed && 'to' in step && inodeOf(this.staging.file(step.staged));
      if (isHomeless || !this.staging.isExpendable(step.staged)) {
        onRescue({ step, path: this.rescue(displaced, now) });
      } else if (now >= due) {
        this.remove(step.staged);
      }
    }
    // The log's entry may be erased next, and a file must not come back without it.
    if (this.removedAny) this.staging.sync();
    this.removedAny = false;
  }

  /** Clears files that no entry of the log accounts for. */
  clearStrays(known: ReadonlySet<string>, now: number, onRescue: (rescue: Rescue) => void): void {
    for (const name of this.staging.names().filter((other) => !known.has(other))) {
      if (this.staging.isExpendable(name)) this.remove(name);
      else onRescue({ path: this.keepBeside(name, RECOVERED, now) });
    }
  }

  private rescue(displaced: Displaced, now: number): string {
    const { step } = displaced;
    const inode = inodeOf(this.staging.file(step.staged));
    if (!this.steps.putBack(step)) return this.keepBeside(step.staged, step.path, now);
    this.steps.sync([step]);
    if (step.kind === 'replace') {
      // What came out this time is a displaced file in its turn.
      displaced.due = now + WAIT_MS;
      return step.path;
    }
    const trashed = step.kind === 'delete' && this.layout.note(step.to);
    if (trashed && inodeOf(trashed) === inode) this.disk.remove(trashed);
    this.remove(step.staged);
    return step.path;
  }

  private keepBeside(name: string, note: string, now: number): string {
    for (;;) {
      const copy = conflictPath(this.layout, note, now);
      if (!this.staging.place(name, this.layout.note(copy))) continue;
      this.remove(name);
      return copy;
    }
  }

  private remove(name: string): void {
    this.disk.remove(this.staging.file(name));
    this.displaced.delete(name);
    this.removedAny = true;
  }
}
