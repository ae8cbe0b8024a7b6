import { type Entry, writesOf } from '../event-log/entry';
import { relinkingReport } from '../write-path/relinking';
import type { Rescue } from '../write-path/second-look';
import type { Applier, ApplierParts } from './applier';
import { describeFault, isPassing } from './failures';

/** Brings the files into line with the log: at start-up, and after a fault. */
export class Recovery {
  /** Why the last attempt failed. No command runs until one succeeds. */
  fault?: string;
  private needed = true;

  constructor(
    private readonly parts: ApplierParts,
    private readonly applier: Applier,
    private readonly onRescue: (rescue: Rescue) => void,
    private readonly report: (problem: string) => void,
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
      const known = new Set<string>();
      for (const entry of log.entries()) await this.recover(entry, known);
      secondLook.clearStrays(known, now(), this.onRescue);
      secondLook.settle(now(), this.onRescue, true);
    } catch (fault) {
      this.fault = describeFault(fault);
      throw fault;
    }
    this.fault = undefined;
    this.needed = false;
  }

  /** Adds the names of the staged files that the entry accounts for to `known`. */
  private async recover(entry: Entry, known: Set<string>): Promise<void> {
    if (entry.outcome === 'setAside') return;
    try {
      if (entry.outcome) this.applier.watchDisplaced(entry);
      else await this.replay(entry);
      for (const { step } of writesOf(entry)) known.add(step.staged);
    } catch (fault) {
      if (isPassing(fault)) throw fault;
      console.error('An entry of the event log cannot be projected, and is set aside:', fault);
      this.parts.log.setAside(entry);
    }
  }

  private async replay(entry: Entry): Promise<void> {
    await this.applier.replay(entry);
    const { skipped } = relinkingReport(entry);
    // Whoever asked for the move may never get its answer.
    if (entry.outcome === 'done' && skipped.length > 0) {
      this.report(`After an interrupted move, links were not rewritten in: ${skipped.join(', ')}`);
    }
  }
}
