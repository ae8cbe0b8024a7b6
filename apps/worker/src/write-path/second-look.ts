import { RECOVERED_NOTE } from '#proposals';
import { syncFoldersOf } from '../disk/durable';
import type { Environment } from '../environment';
import {
  type LogEntry,
  type RelinkingPlan,
  relinkingPlanOf,
  type Step,
  type Transaction,
} from '../event-log/events';
import type { Rollback } from './rollback';
import { conflictPath } from './spare-names';
import { inodeOf, type Staging } from './staging';

export const SECOND_LOOK_MS = 1000;

/** Hears of each save that was found in the staging folder. */
export interface SaveListener {
  /** The save is the note again. After a restart, this may be called for it once more. */
  onRestored(step: Step, wasCommitted: boolean, relinking?: RelinkingPlan): void;
  onConflictCopy(copy: string): void;
}

interface Displaced {
  step: Step;
  /** False too once the step has been undone. */
  committed: boolean;
  /** Undoing this step alone would leave its transaction partly applied. */
  isOneOfMany: boolean;
  /** What the step rewrote links for, if it did. */
  relinking?: RelinkingPlan;
  due: number;
}

interface Parts extends Environment {
  staging: Staging;
  rollback: Rollback;
}

/**
 * An editor that opened a note just before it was replaced writes into the displaced file. So a
 * displaced file is deleted only after a second, and only if it still holds what was expected.
 * Otherwise it is someone's save. That goes back if it undoes a whole transaction and the note is
 * untouched since, and else becomes a conflict copy beside the note.
 */
export class SecondLook {
  private readonly displaced = new Map<string, Displaced>();
  /** Names that are gone, but that a power cut could bring back. */
  private readonly unsynced = new Set<string>();

  constructor(private readonly parts: Parts) {}

  /** Takes charge of the staged files of a transaction whose verdict is in the log. */
  watch(entry: LogEntry, { steps, relinking }: Transaction, committed: boolean): void {
    const { vault, staging, clock } = this.parts;
    const plan = relinking && relinkingPlanOf(entry);
    for (const step of steps) {
      const staged = inodeOf(staging.file(step.staged));
      const isPlaced = step.kind === 'create' || step.kind === 'move' || !step.before;
      const isSecondName =
        (committed && isPlaced) || staged === inodeOf(vault.layout.note(step.path));
      if (staged === undefined || isSecondName) {
        this.remove(step.staged);
        continue;
      }
      const due = this.displaced.get(step.staged)?.due ?? clock.now() + SECOND_LOOK_MS;
      const isOneOfMany = committed && steps.length > 1;
      this.displaced.set(step.staged, { step, committed, isOneOfMany, relinking: plan, due });
    }
  }

  /** While this is true of a staged file, the log has to keep its entry. */
  isWatching(name: string): boolean {
    return this.displaced.has(name) || this.unsynced.has(name);
  }

  /**
   * Looks at the files that are due. With `early` it also keeps the saves in those that are not.
   * With `isMidCommand` it leaves link rewrites for later, so that a large move answers sooner.
   */
  run(listener: SaveListener, { early = false, isMidCommand = false }): void {
    const { staging, rollback, clock } = this.parts;
    const now = clock.now();
    for (const displaced of this.displaced.values()) {
      const { step, due, isOneOfMany, relinking } = displaced;
      if ((now < due && !early) || (isMidCommand && relinking)) continue;
      if (this.isRestoredAlready(displaced)) this.finishRestoring(displaced, listener);
      else if (!this.isStranded(displaced) && staging.isExpendable(step.staged)) {
        if (now >= due) this.remove(step.staged);
      } else if (!isOneOfMany && rollback.restore(step)) this.finishRestoring(displaced, listener);
      else this.keepAsCopy(step.staged, step.path, listener);
    }
    if (this.unsynced.size > 0) staging.sync();
    this.unsynced.clear();
  }

  /** Clears the files that no entry of the log accounts for. */
  clearStrays(known: ReadonlySet<string>, listener: SaveListener): void {
    const { staging } = this.parts;
    for (const name of staging.names().filter((other) => !known.has(other))) {
      if (staging.isExpendable(name)) this.remove(name);
      else this.keepAsCopy(name, `${RECOVERED_NOTE}.md`, listener);
    }
  }

  /** True if a crash or a fault came between restoring a save and telling of it. */
  private isRestoredAlready({ step, committed }: Displaced): boolean {
    const staged = inodeOf(this.parts.staging.file(step.staged));
    return committed && step.kind === 'replace' && staged === step.inode;
  }

  /** True of a file that was taken away, and that a rollback could not return to its place. */
  private isStranded({ step, committed }: Displaced): boolean {
    const wasTaken = step.kind === 'move' || step.kind === 'delete';
    return !committed && wasTaken && !!inodeOf(this.parts.staging.file(step.staged));
  }

  private finishRestoring(displaced: Displaced, listener: SaveListener): void {
    const { vault, disk, clock } = this.parts;
    const { step, committed, relinking } = displaced;
    const note = vault.layout.note(step.path);
    syncFoldersOf(disk, [note]);
    listener.onRestored(step, committed, relinking);
    if (step.kind === 'replace') {
      // The file that came out this time needs a second look too.
      Object.assign(displaced, { committed: false, due: clock.now() + SECOND_LOOK_MS });
      return;
    }
    const trashed = step.kind === 'delete' && step.to && vault.layout.note(step.to);
    if (trashed && inodeOf(trashed) === inodeOf(note)) disk.remove(trashed);
    this.remove(step.staged);
  }

  private keepAsCopy(name: string, note: string, listener: SaveListener): void {
    const { vault, disk, staging, clock } = this.parts;
    let copy: string;
    do copy = conflictPath(vault.layout, note, clock.now());
    while (!staging.place(name, copy));
    syncFoldersOf(disk, [vault.layout.note(copy)]);
    listener.onConflictCopy(copy);
    this.remove(name);
  }

  private remove(name: string): void {
    this.parts.disk.remove(this.parts.staging.file(name));
    this.displaced.delete(name);
    this.unsynced.add(name);
  }
}
