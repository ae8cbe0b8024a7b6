import type { Layout } from '#vault';
import type { Disk } from '../disk/disk';
import { isRelinking, type Step } from '../event-log/entry';
import { conflictPath } from './spare-names';
import { inodeOf, type Staging } from './staging';
import type { Steps } from './steps';

const WAIT_MS = 1000;
const RECOVERED = 'Recovered note.md';

/** Hears of each save that was found in the staging folder. */
export interface Rescues {
  /** It is the note again, and so has undone the step. A restart may tell of it once more. */
  wentBack(step: Step, committed: boolean): void;
  keptAs(copy: string): void;
}

interface Displaced {
  step: Step;
  /** False too once the step has been undone. */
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
  /** Names that are gone, but that a power cut could bring back. */
  private readonly unsynced = new Set<string>();

  constructor(
    private readonly layout: Layout,
    private readonly disk: Disk,
    private readonly staging: Staging,
    private readonly steps: Steps,
  ) {}

  /** Takes charge of the staged file of a step whose verdict is in the log. */
  watch(step: Step, committed: boolean, now: number): void {
    const staged = inodeOf(this.staging.file(step.staged));
    const livesOn = committed && (step.kind === 'create' || step.kind === 'move');
    const isNote = staged === inodeOf(this.layout.note(step.path));
    // Such a file is only a second name of a note.
    if (staged === undefined || livesOn || isNote) return this.remove(step.staged);
    const due = this.displaced.get(step.staged)?.due ?? now + WAIT_MS;
    this.displaced.set(step.staged, { step, committed, due });
  }

  /** While this is true of a staged file, the log has to keep its entry. */
  isWatching(name: string): boolean {
    return this.displaced.has(name) || this.unsynced.has(name);
  }

  /**
   * Settles the files that are due. `early` also rescues from those that are not. `midCommand`
   * leaves those of link rewrites for later, so that a large move answers sooner.
   */
  settle(now: number, rescues: Rescues, { early = false, midCommand = false }): void {
    for (const displaced of this.displaced.values()) {
      const { step, due } = displaced;
      if ((now < due && !early) || (midCommand && isRelinking(step))) continue;
      if (this.isSwappedBack(displaced)) this.wentBack(displaced, now, rescues);
      else if (!this.mustBeKept(displaced)) this.removeIfDue(displaced, now);
      else if (this.steps.putBack(step)) this.wentBack(displaced, now, rescues);
      else this.keepBeside(step.staged, step.path, now, rescues);
    }
    if (this.unsynced.size > 0) this.staging.sync();
    this.unsynced.clear();
  }

  /** Clears files that no entry of the log accounts for. */
  clearStrays(known: ReadonlySet<string>, now: number, rescues: Rescues): void {
    for (const name of this.staging.names().filter((other) => !known.has(other))) {
      if (this.staging.isExpendable(name)) this.remove(name);
      else this.keepBeside(name, RECOVERED, now, rescues);
    }
  }

  /** True if a crash or a fault came between putting a save back and telling of it. */
  private isSwappedBack({ step, committed }: Displaced): boolean {
    const staged = inodeOf(this.staging.file(step.staged));
    return committed && step.kind === 'replace' && staged === step.inode;
  }

  private mustBeKept({ step, committed }: Displaced): boolean {
    const isHomeless = !committed && 'to' in step && !!inodeOf(this.staging.file(step.staged));
    return isHomeless || !this.staging.isExpendable(step.staged);
  }

  private removeIfDue({ step, due }: Displaced, now: number): void {
    if (now >= due) this.remove(step.staged);
  }

  private wentBack(displaced: Displaced, now: number, rescues: Rescues): void {
    const { step, committed } = displaced;
    this.steps.sync([step.path]);
    rescues.wentBack(step, committed);
    if (step.kind === 'replace') {
      // What came out this time is a displaced file in its turn.
      Object.assign(displaced, { committed: false, due: now + WAIT_MS });
      return;
    }
    const trashed = step.kind === 'delete' && this.layout.note(step.to);
    const inode = inodeOf(this.layout.note(step.path));
    if (trashed && inodeOf(trashed) === inode) this.disk.remove(trashed);
    this.remove(step.staged);
  }

  private keepBeside(name: string, note: string, now: number, rescues: Rescues): void {
    let copy: string;
    do copy = conflictPath(this.layout, note, now);
    while (!this.staging.place(name, this.layout.note(copy)));
    this.steps.sync([copy]);
    rescues.keptAs(copy);
    this.remove(name);
  }

  private remove(name: string): void {
    this.disk.remove(this.staging.file(name));
    this.displaced.delete(name);
    this.unsynced.add(name);
  }
}
