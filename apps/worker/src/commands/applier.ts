import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { type Decision, type Refusal, refuse } from '#proposals';
import {
  type CommandId,
  type Entry,
  isRelinking,
  plansRelinking,
  writesOf,
} from '../event-log/entry';
import type { EventLog } from '../event-log/event-log';
import type { Projections } from '../projections/projections';
import type { Planner } from '../write-path/plan';
import { type Relinking, relinkingReport } from '../write-path/relinking';
import type { SecondLook } from '../write-path/second-look';
import type { Staging } from '../write-path/staging';
import { pathsOf, type WritePath } from '../write-path/write-path';

/** One large transaction is far quicker than many, but must not keep the worker silent for long. */
const INDEXED_AT_ONCE = 1000;

export interface ApplierParts {
  log: EventLog;
  projections: Projections;
  staging: Staging;
  planner: Planner;
  writePath: WritePath;
  relinking: Relinking;
  secondLook: SecondLook;
  now: () => number;
}

/** Takes a decision into the log, and from the log into the files. */
export class Applier {
  constructor(private readonly parts: ApplierParts) {}

  /** Stages what the decision needs and logs it. If this throws, nothing has changed. */
  async append(id: CommandId, { write, events, answer }: Decision): Promise<Entry> {
    const { log, projections, planner, relinking, now } = this.parts;
    projections.prepare(events);
    if (!write) return log.begin(id, answer, events);

    const { path: from, newPath: to, before } = write.change;
    const relinks = to === undefined ? [] : await relinking.plan({ from, to }, before);
    return log.begin(id, answer, [await planner.write(write, events, now()), ...relinks]);
  }

  /** Projects an entry that has just been appended. */
  async project(entry: Entry): Promise<void> {
    this.parts.projections.apply(entry.events);
    this.parts.writePath.perform(entry, writesOf(entry));
    await this.finish(entry);
  }

  /** Rewrites the links after a move, brings the index up to date, and closes the entry. */
  async finish(entry: Entry): Promise<void> {
    const { log, projections, relinking } = this.parts;
    const refusal = refusalOf(entry);
    if (!refusal) await relinking.complete(entry);
    const changed = writesOf(entry)
      .filter(({ verdict }) => verdict?.type === 'writeCommitted')
      .flatMap(({ step }) => pathsOf(step));
    for (let start = 0; start < changed.length; start += INDEXED_AT_ONCE) {
      if (start > 0) await yieldToEvents();
      projections.notesChanged(changed.slice(start, start + INDEXED_AT_ONCE));
    }
    log.finish(entry, refusal?.code ?? 'done');
  }
}

/** The answer to a finished entry's command. */
export function answerOf(entry: Entry): object {
  if (entry.outcome === 'setAside') {
    return refuse('outcomeUnknown', 'The command could not be completed.', 'See `lettuce status`.');
  }
  const error = refusalOf(entry);
  if (error) return { error };
  return plansRelinking(entry) ? { ...entry.answer, ...relinkingReport(entry) } : entry.answer;
}

function refusalOf(entry: Entry): Refusal | undefined {
  const verdict = writesOf(entry).find(({ step }) => !isRelinking(step))?.verdict;
  return verdict?.type === 'writeAbandoned' ? verdict.refusal : undefined;
}
