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
import type { WritePath } from '../write-path/write-path';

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
    return log.begin(id, answer, [planner.write(write, events, now()), ...relinks]);
  }

  /** Projects an entry that has just been appended. */
  async project(entry: Entry): Promise<void> {
    this.parts.projections.apply(entry.events);
    this.parts.writePath.perform(entry, writesOf(entry));
    await this.finish(entry);
  }

  /** Rewrites the links after a move, and closes the entry. */
  async finish(entry: Entry): Promise<void> {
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
  return plansRelinking(entry) ? { ...entry.answer, ...relinkingReport(entry) } : entry.answer;
}

function refusalOf(entry: Entry): Refusal | undefined {
  const verdict = writesOf(entry).find(({ step }) => !isRelinking(step))?.verdict;
  return verdict?.type === 'writeAbandoned' ? verdict.refusal : undefined;
}
