import type { Announcement } from '#proposals';
import type { Envelope, WorkerStatus } from '#queue';
import type { Vault } from '#vault';
import type { ApplierParts } from './commands/applier';
import { CommandLoop, type Handled } from './commands/command-loop';
import { describeFault } from './commands/failures';
import type { Disk } from './disk/disk';
import { EventLog } from './event-log/event-log';
import type { Indexer } from './indexing';
import { Projections } from './projections/projections';
import { ProposalStore } from './projections/proposal-store';
import { StateStore } from './projections/state-store';
import { Planner } from './write-path/plan';
import { Relinking } from './write-path/relinking';
import { SecondLook } from './write-path/second-look';
import { Staging } from './write-path/staging';
import { Steps } from './write-path/steps';
import { WritePath } from './write-path/write-path';

export interface EngineOptions {
  vault: Vault;
  disk: Disk;
  indexer: Indexer;
  holdLock: () => boolean;
  announce: (announcements: Announcement[]) => void;
  now: () => number;
}

/** The worker without Redis or timers. Make it only while holding the vault's lock. */
export class Engine {
  private readonly parts: ApplierParts;
  private readonly loop: CommandLoop;
  private tidyFault?: string;

  constructor(private readonly options: EngineOptions) {
    this.parts = assemble(options);
    this.loop = new CommandLoop(options.vault, this.parts, options.holdLock);
  }

  handle(envelope: Envelope, earlierStarts?: number): Promise<Handled> {
    return this.loop.handle(envelope, earlierStarts);
  }

  recover(): Promise<void> {
    return this.loop.recover();
  }

  idle(): Promise<void> {
    return this.loop.idle();
  }

  /** Never throws: a fault shows in `status`, and the next call tries again. */
  async tidy(): Promise<void> {
    if (this.loop.recovery.isNeeded()) await this.loop.recover();
    try {
      this.loop.tidy();
      this.tidyFault = undefined;
    } catch (fault) {
      this.tidyFault = describeFault(fault);
    }
  }

  /** When `tidy` next has something to do; undefined if never. */
  nextTidy(): number | undefined {
    const now = this.options.now();
    return this.loop.recovery.isNeeded() ? now : this.parts.log.nextErasure(now);
  }

  /** True while a displaced file waits for its second look, or an event for its erasure. */
  hasEntries(): boolean {
    return this.parts.log.entries().length > 0;
  }

  status(): WorkerStatus {
    const { vault, indexer } = this.options;
    const { log, staging } = this.parts;
    const { state, done, total, problems } = indexer.status();
    const { fault } = this.loop.recovery;
    const absence = vault.absence()?.error.message;
    const blocked = absence ?? (fault && `Commands are refused until this clears: ${fault}.`);
    const setAside = log.setAsideFiles().length;
    return {
      serving: !blocked,
      index: state,
      indexProgress: state === 'building' ? { done, total } : undefined,
      writeMethod: staging.method(),
      problems: [
        blocked,
        this.tidyFault && `Cannot tidy up after commands: ${this.tidyFault}.`,
        setAside > 0 && `The state folder's set-aside folder holds events that were not applied.`,
        ...this.loop.recovery.notices,
        ...problems,
      ].filter((problem) => typeof problem === 'string'),
    };
  }
}

function assemble({ vault, disk, indexer, announce, now }: EngineOptions): ApplierParts {
  const { layout } = vault;
  const log = new EventLog(layout, disk);
  const staging = new Staging(layout, disk);
  const proposals = new ProposalStore(vault, disk, staging);
  const projections = new Projections(
    proposals,
    new StateStore(vault, disk, now),
    indexer,
    announce,
  );
  const steps = new Steps(layout, disk, staging);
  const secondLook = new SecondLook(layout, disk, staging, steps);
  const planner = new Planner(vault, staging);
  const writePath = new WritePath(log, steps, secondLook, projections, now);
  const relinking = new Relinking(vault, indexer, log, staging, planner, writePath, now);
  return { log, projections, staging, planner, writePath, relinking, secondLook, now };
}
