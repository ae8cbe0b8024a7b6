import { type Decision, type Refusal, refuse } from '#proposals';
import { type Entry, isRelinking, type LoggedEvent, writesOf } from '../event-log/entry';
import type { EventLog } from '../event-log/event-log';
import type { Indexer } from '../indexing';
import type { Projections } from '../projections/projections';
import type { Planner } from '../write-path/plan';
import { type Relinking, relinkingReport } from '../write-path/relinking';
import type { SecondLook } from '../write-path/second-look';
import type { Staging } from '../write-path/staging';
import { pathsOf, type WritePath } from '../write-path/write-path';

export interface ApplierParts {
  log: EventLog;
  projections: Projections;
  staging: Staging;
  planner: Planner;
  writePath: WritePath;
  relinking: Relinking;
  secondLook: SecondLook;
  indexer: Indexer;
  now: () => number;
}

type CommandId = Pick<Entry, 'command' | 'deadline'>;

/** Takes a decision into the log, and from the log into the files. */
export class Applier {
  constructor(private readonly parts: ApplierParts) {}

  /** Stages what the decision needs and logs it. If this throws, nothing has changed. */
  async append(id: CommandId, { write, events, answer }: Decision): Promise<Entry> {
    const { log, projections, planner, relinking, indexer, now } = this.parts;
    projections.prepare(events);
    if (!write) return log.begin(id, answer, events);

    const { path, newPath, before } = write.change;
    let relinks: LoggedEvent[] = [];
    if (newPath !== undefined) {
      await indexer.catchUp();
      relinks = relinking.plan({ from: path, to: newPath }, before);
    }
    return log.begin(id, answer, [planner.write(write, events, now()), ...relinks]);
  }

  /** Projects an entry that has just been appended. */
  async project(entry: Entry): Promise<void> {
    this.parts.projections.apply(entry.events);
    this.parts.writePath.perform(entry, writesOf(entry));
    await this.finish(entry);
  }

  /** Projects an entry that a crash or a fault left unfinished. */
  async replay(entry: Entry): Promise<void> {
    const { projections, writePath, indexer } = this.parts;
    const writes = writesOf(entry);
    this.watchDisplaced(entry);
    projections.apply(entry.events);
    writePath.resume(
      entry,
      writes.filter(({ verdict }) => !verdict),
    );
    projections.notesChanged(writes.flatMap(({ step }) => pathsOf(step)));
    if (entry.events.some(({ type }) => type === 'relinkingPlanned')) await indexer.catchUp();
    await this.finish(entry);
  }

  /** Hands the entry's staged files to the second look again. */
  watchDisplaced(entry: Entry): void {
    const { secondLook, now } = this.parts;
    for (const { step, verdict } of writesOf(entry)) {
      if (verdict) secondLook.watch(step, verdict.type === 'writeCommitted', now());
    }
  }

  private async finish(entry: Entry): Promise<void> {
    const refusal = refusalOf(entry);
    if (!refusal) await this.parts.relinking.complete(entry);
    this.parts.log.finish(entry, refusal?.code ?? 'done');
  }
}

/** The answer to a finished entry's command. */
export function answerOf(entry: Entry): object {
  if (entry.outcome === 'setAside') {
    return refuse('outcomeUnknown', 'The command could not be completed.', 'See `lettuce status`.');
  }
  const error = refusalOf(entry);
  if (error) return { error };
  const isMove = entry.events.some(({ type }) => type === 'relinkingPlanned');
  return isMove ? { ...entry.answer, ...relinkingReport(entry) } : entry.answer;
}

function refusalOf(entry: Entry): Refusal | undefined {
  const verdict = writesOf(entry).find(({ step }) => !isRelinking(step))?.verdict;
  return verdict?.type === 'writeAbandoned' ? verdict.refusal : undefined;
}
