import { decide, isRefused, refuse, type Refused } from '#proposals';
import type { Envelope } from '#queue';
import type { Vault } from '#vault';
import type { CommandId, Entry } from '../event-log/entry';
import { proposalAnnouncements } from '../projections/projections';
import { answerOf, Applier, type ApplierParts } from './applier';
import { DiskFacts } from './disk-facts';
import { answerLost, interrupted, notApplied, poisonous, tooLate } from './failures';
import { Recovery } from './recovery';

/** A command that has brought the worker down this often is refused. */
const MAX_CRASHES = 3;

export interface Handled {
  answer: object;
  touched: string[];
  /** True if the log has no trace of the command, so that a second delivery would run it. */
  unrecorded?: boolean;
}

/** Runs commands one at a time: decide, append, project, answer. Later, `tidy` erases. */
export class CommandLoop {
  readonly recovery: Recovery;
  private readonly facts: DiskFacts;
  private readonly applier: Applier;
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly vault: Vault,
    private readonly parts: ApplierParts,
    private readonly holdLock: () => boolean,
  ) {
    this.facts = new DiskFacts(vault);
    this.applier = new Applier(parts);
    this.recovery = new Recovery(parts, this.applier);
  }

  /** `earlierStarts` counts the times that this job was begun and never ended. */
  handle(envelope: Envelope, earlierStarts = 0): Promise<Handled> {
    return this.inTurn(() => this.run(envelope, earlierStarts));
  }

  /** Finishes what the log says is unfinished. A fault is kept in `recovery.fault`. */
  recover(): Promise<void> {
    return this.inTurn(async () => {
      if (!this.obstacle()) await this.recovery.run();
    }).catch(() => {});
  }

  /** Takes the second look at displaced files, and erases what is safely in the files. */
  tidy(): void {
    if (!this.obstacle()) this.recovery.tidy();
  }

  /** Resolves once the commands in hand are done. */
  idle(): Promise<void> {
    return this.inTurn(() => Promise.resolve());
  }

  private async run(envelope: Envelope, earlierStarts: number): Promise<Handled> {
    const { log, now } = this.parts;
    const id = { command: envelope.id, deadline: envelope.deadline };
    let entry: Entry;
    try {
      const obstacle = this.obstacle() ?? this.vault.mismatch(envelope.vault);
      if (obstacle) return this.turnAway(envelope, earlierStarts, obstacle);
      await this.recovery.run();

      const known = log.entry(envelope.id);
      if (known) return handled(known);
      const outcome = log.outcomeOf(envelope.id);
      if (outcome !== undefined) return { answer: answerLost(outcome), touched: [] };
      if (now() > envelope.deadline) return this.turnAway(envelope, earlierStarts, tooLate());

      const decision =
        earlierStarts < MAX_CRASHES ? decide(envelope.command, this.facts.at(now())) : poisonous();
      if (isRefused(decision)) return this.answerOnly(id, decision);
      if (!decision.write && decision.events.length === 0) {
        return this.answerOnly(id, decision.answer);
      }
      entry = await this.applier.append(id, decision);
    } catch (fault) {
      this.recovery.require();
      return this.turnAway(envelope, earlierStarts, notApplied(fault));
    }
    try {
      await this.applier.project(entry);
      return handled(entry);
    } catch (fault) {
      this.recovery.require();
      return { ...handled(entry), answer: interrupted(fault) };
    }
  }

  private answerOnly(id: CommandId, answer: object): Handled {
    this.parts.log.receipt(id, isRefused(answer) ? answer.error.code : 'done');
    return { answer, touched: [] };
  }

  /** A command that was begun before cannot be told that nothing has happened. */
  private turnAway({ id, deadline }: Envelope, earlierStarts: number, refusal: Refused): Handled {
    const { log, now } = this.parts;
    // Past the deadline a receipt is erased, so an earlier start may have been a whole run.
    const begun = log.entry(id) ?? log.outcomeOf(id) ?? (earlierStarts > 0 && now() > deadline);
    return { answer: begun ? answerLost(undefined) : refusal, touched: [], unrecorded: !begun };
  }

  private obstacle(): Refused | undefined {
    const absence = this.vault.absence();
    if (absence || this.holdLock()) return absence;
    return refuse('unavailable', 'Another worker has taken the lock on the vault.');
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.last.then(work);
    this.last = result.catch(() => {});
    return result;
  }
}

function handled(entry: Entry): Handled {
  return {
    answer: answerOf(entry),
    touched: proposalAnnouncements(entry.events).map(({ id }) => id),
  };
}
