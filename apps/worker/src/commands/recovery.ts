import { type Entry, plansRelinking, type Step, writesOf } from '../event-log/entry';
import { relinkingReport } from '../write-path/relinking';
import type { Rescues } from '../write-path/second-look';
import type { Applier, ApplierParts } from './applier';
import { describeFault, isPassing } from './failures';

const MAX_NOTICES = 20;

/** Brings the files into line with the log: at start-up, after a fault, and after a late save. */
export class Recovery implements Rescues {
  /** Why the last attempt failed. No command runs until one succeeds. */
  fault?: string;
  /** Things that happened unasked and that the person should hear of. */
  readonly notices: string[] = [];
  private needed = true;

  constructor(
    private readonly parts: ApplierParts,
    private readonly applier: Applier,
  ) {}

  isNeeded(): boolean {
    return this.needed;
  }

  require(): void {
    this.needed = true;
  }

  async run(): Promise<void> {
    if (!this.needed) return;
    const { log, projections, secondLook, staging, now } = this.parts;
    try {
      projections.discardPrepared();
      staging.can('exchange');
      staging.secure();
      log.secure();
      do {
        const known = new Set<string>();
        for (const entry of log.entries()) await this.recover(entry, known);
        secondLook.clearStrays(known, now(), this);
        secondLook.settle(now(), this, { early: true });
      } while (log.entries().some(({ outcome }) => !outcome));
    } catch (fault) {
      this.fault = describeFault(fault);
      throw fault;
    }
    this.fault = undefined;
    this.needed = false;
  }

  /** Takes the second look at displaced files, and erases what is safely in the files. */
  tidy(): void {
    const { log, secondLook, now } = this.parts;
    const isWatched = (entry: Entry): boolean =>
      secondLook.isWatching(entry.command) ||
      writesOf(entry).some(({ step }) => secondLook.isWatching(step.staged));
    const midCommand = !this.needed && log.entries().some(({ outcome }) => !outcome);
    try {
      secondLook.settle(now(), this, { midCommand });
    } finally {
      log.erase(
        now(),
        (entry) => entry.outcome !== 'setAside' && (this.needed || isWatched(entry)),
      );
    }
  }

  wentBack(step: Step, committed: boolean): void {
    const { log, projections, now } = this.parts;
    const { path, staged } = step;
    projections.notesChanged([path]);
    const move = committed && step.kind === 'replace' && step.relinking;
    if (committed && !move)
      this.notice(`A save of ${path} came just after a change, and undid it.`);
    if (!move) return;
    // The save has the old links. Its entry is named after the step, so there is only ever one.
    if (log.entry(staged)) return;
    this.require();
    log.begin({ command: staged, deadline: now() }, {}, [
      { type: 'relinkingPlanned', move, paths: [path] },
    ]);
  }

  keptAs(copy: string): void {
    this.parts.projections.notesChanged([copy]);
    this.notice(`A save that had no other place is in ${copy}.`);
  }

  /** Adds the names of the staged files that the entry accounts for to `known`. */
  private async recover(entry: Entry, known: Set<string>): Promise<void> {
    if (entry.outcome === 'setAside') return;
    try {
      if (entry.outcome) this.watchDisplaced(entry);
      else await this.replay(entry);
      for (const { step } of writesOf(entry)) known.add(step.staged);
      // Whoever asked for a move may never get its answer.
      const skipped = entry.outcome === 'done' ? relinkingReport(entry).skipped.join(', ') : '';
      if (skipped) this.notice(`After a move, links were not rewritten in: ${skipped}`);
    } catch (fault) {
      if (isPassing(fault)) throw fault;
      console.error('An entry of the event log cannot be projected, and is set aside:', fault);
      this.parts.log.setAside(entry);
    }
  }

  /** Projects an entry that a crash or a fault left unfinished. */
  private async replay(entry: Entry): Promise<void> {
    const { projections, writePath, relinking } = this.parts;
    const undecided = writesOf(entry).filter(({ verdict }) => !verdict);
    this.watchDisplaced(entry);
    projections.apply(entry.events);
    writePath.resume(entry, undecided);
    if (plansRelinking(entry)) await relinking.catchUp();
    await this.applier.finish(entry);
  }

  /** Hands the entry's staged files to the second look again. */
  private watchDisplaced(entry: Entry): void {
    const { secondLook, now } = this.parts;
    for (const { step, verdict } of writesOf(entry)) {
      if (verdict) secondLook.watch(step, verdict.type === 'writeCommitted', now());
    }
  }

  private notice(text: string): void {
    if (this.notices.includes(text)) return;
    console.error(text.replace(/\p{Cc}/gu, '?'));
    if (this.notices.push(text) > MAX_NOTICES) this.notices.shift();
  }
}
