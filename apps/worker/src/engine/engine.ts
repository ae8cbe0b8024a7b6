import { randomUUID } from 'node:crypto';
import {
  type Command,
  decide,
  type Facts,
  indexNeedOf,
  isRefused,
  outcomeOf,
  type Position,
  type Refused,
  type SignedDecision,
} from '#proposals';
import { type Envelope, INDEX_NOT_READY } from '#queue';
import { log } from '#service';
import { IndexNotReady, type Vault } from '#vault';
import { indexFault } from '../disk/storage-fault';
import type { EventLog } from '../event-log/event-log';
import type { CommandId, LogEntry } from '../event-log/log-entry';
import type { Indexer } from '../indexing/local-indexer';
import type { Clock, TaskQueue } from '../write-path/task-queue';
import * as failures from './failures';
import { announcementsOf } from './projections';
import { ReceiptWriter } from './receipt-writer';
import type { Recovery } from './recovery';
import type { Runner } from './runner';

/** A command that has brought the worker down this often is refused. */
const MAX_CRASHES = 3;
/** A pending proposal further ahead than this came from a wrong clock, and is not followed. */
const CLOCK_SLACK_MS = 60_000;

interface Handled {
  answer: object;
  /** The proposals that the command filed or resolved. */
  touched: string[];
  /** True if the event log has no trace of the command, so that a second delivery would run it. */
  unrecorded?: boolean;
}

/** Has each command decided, logged and completed, once, and gives its answer. */
export class Engine {
  constructor(
    private readonly vault: Vault,
    private readonly clock: Clock,
    private readonly indexer: Indexer,
    private readonly tasks: TaskQueue,
    private readonly eventLog: EventLog,
    private readonly recovery: Recovery,
    private readonly runner: Runner,
  ) {}

  /** Runs a command in its turn. `earlierStarts` counts the times that it began and never ended. */
  handle(envelope: Envelope, earlierStarts = 0): Promise<Handled> {
    return this.tasks.enqueue(async () => {
      const start = performance.now();
      const handled = await this.run(envelope, earlierStarts);
      const outcome = outcomeOf(handled.answer);
      const ms = Math.round(performance.now() - start);
      log.debug({ type: envelope.command.type, ms, outcome }, 'Ran a command');
      return handled;
    });
  }

  /** Decide, log, apply, answer. A fault before the log has the decision changes nothing. */
  private async run(envelope: Envelope, earlierStarts: number): Promise<Handled> {
    const { command, deadline } = envelope;
    const id = { command: envelope.id, deadline };
    const refuseWithoutRunning = (why: Refused): Handled =>
      this.refuseWithoutRunning(id, earlierStarts, why);
    let entry: LogEntry;
    let receipt: ReceiptWriter | undefined;
    try {
      const obstacle = this.recovery.acquireVault() ?? this.vault.mismatch(envelope.vault);
      if (obstacle) return refuseWithoutRunning(obstacle);
      await this.recovery.runIfNeeded();

      const redelivered = this.answerAgain(id);
      if (redelivered) return redelivered;
      if (this.clock.now() > deadline) return refuseWithoutRunning(failures.tooLate());
      if (earlierStarts >= MAX_CRASHES) return this.answerOnly(id, failures.crashedTooOften());

      const decision = await this.decideWithIndex(command);
      if (isRefused(decision)) return this.answerOnly(id, decision);
      if (!decision.transaction && decision.events.length === 0) {
        return this.answerOnly(id, decision.answer);
      }
      receipt = decision.receiptFor && new ReceiptWriter(this.vault, decision.receiptFor);
      entry = await this.runner.begin(id, decision, receipt);
    } catch (fault) {
      this.recovery.markNeeded();
      return refuseWithoutRunning(failures.notApplied(fault));
    }
    try {
      await this.runner.complete(entry, 'new', receipt);
      return answerFromLog(entry, receipt);
    } catch (fault) {
      this.recovery.markNeeded();
      return { ...answerFromLog(entry), answer: failures.interrupted(fault) };
    }
  }

  /** It does not wait for an index that is being built, which would hold up every other command. */
  private async decideWithIndex(command: Command): Promise<SignedDecision | Refused> {
    const { vault, indexer, clock } = this;
    const need = indexNeedOf(command, vault.as(command.principal), clock.now());
    if (need && vault.index.isReady())
      await this.tasks.yieldFor(indexer.catchUp().catch(indexFault));
    else if (need === 'needs') return INDEX_NOT_READY;
    try {
      return decide(command, this.factsFor(command));
    } catch (fault) {
      if (fault instanceof IndexNotReady) return INDEX_NOT_READY;
      throw fault;
    }
  }

  private factsFor({ principal }: Command): Facts {
    const { vault, clock } = this;
    const now = clock.now();
    const newest = vault.proposals.newestBefore(now + CLOCK_SLACK_MS);
    // Rising timestamps keep the proposals in the order of their filing.
    const first = Math.max(now, newest + 1);
    const newPosition = (nth: number): Position => ({
      id: randomUUID(),
      timestamp: new Date(first + nth).toISOString(),
    });
    return { vault: vault.as(principal), now, newPosition };
  }

  private answerAgain({ command }: CommandId): Handled | undefined {
    const entry = this.eventLog.entry(command);
    if (entry?.answer) return answerFromLog(entry);
    const outcome = this.eventLog.outcomeOf(command);
    return outcome === undefined
      ? undefined
      : { answer: failures.answerLost(outcome), touched: [] };
  }

  private answerOnly(id: CommandId, answer: object): Handled {
    this.eventLog.addOutcome(id, outcomeOf(answer));
    return { answer, touched: [] };
  }

  /** Refuses a command without running it. One that may have run earlier gets `outcomeUnknown`. */
  private refuseWithoutRunning(id: CommandId, earlierStarts: number, refusal: Refused): Handled {
    // Past the deadline an outcome is erased, so an earlier start may have been a whole run.
    const mayBeForgotten = earlierStarts > 0 && this.clock.now() > id.deadline;
    if (mayBeForgotten || this.answerAgain(id)) {
      return { answer: failures.answerLost(undefined), touched: [] };
    }
    return { answer: refusal, touched: [], unrecorded: true };
  }
}

/** The log never has a receipt for undoing, so an answer that is given again has none. */
function answerFromLog(entry: LogEntry, receipt?: ReceiptWriter): Handled {
  const report = entry.relinking && { rewritten: entry.rewritten(), skipped: entry.skipped };
  const answer = entry.refusal
    ? { error: entry.refusal }
    : { ...entry.answer, ...report, ...(receipt && { undo: receipt.seal() }) };
  return { answer, touched: announcementsOf(entry.changes).map(({ id }) => id) };
}
