import type { SignedDecision, Write } from '#proposals';
import type { Vault } from '#vault';
import { indexFault } from '../disk/storage-fault';
import type { EventLog } from '../event-log/event-log';
import { isCommitted, pathsOf, type Transaction, type Verdict } from '../event-log/events';
import type { CommandId, LogEntry } from '../event-log/log-entry';
import { planKeyChanges } from '../hiding/own-writes';
import type { Indexer } from '../indexing/local-indexer';
import type { Relinking } from '../write-path/relinking';
import type { SecondLook } from '../write-path/second-look';
import type { TaskQueue } from '../write-path/task-queue';
import type { Transactions } from '../write-path/transaction';
import type { Projections } from './projections';
import type { ReceiptWriter } from './receipt-writer';

/** With more events than this, a command syncs their files itself, before it answers. */
const MAX_SYNCED_LATER = 100;

/** Logs a decision, and takes the logged command to its end, live or in recovery. */
export class Runner {
  private isWatcherPaused = false;

  constructor(
    private readonly vault: Vault,
    private readonly indexer: Indexer,
    private readonly tasks: TaskQueue,
    private readonly eventLog: EventLog,
    private readonly transactions: Transactions,
    private readonly relinking: Relinking,
    private readonly secondLook: SecondLook,
    private readonly projections: Projections,
  ) {}

  /** Stages what the decision needs, where nobody sees it, and appends it to the event log. */
  async begin(id: CommandId, decision: SignedDecision, receipt?: ReceiptWriter): Promise<LogEntry> {
    const { transaction, events, answer, actor } = decision;
    this.projections.prepare(events);
    if (!transaction) return this.eventLog.begin(id, answer, events);
    const plan = this.relinking.skipReadOnly(transaction);
    const relinking = await this.relinking.plan(plan, actor);
    const keyChanges = planKeyChanges(plan, actor, this.vault);
    const staged = await this.transactions.stage(plan, [...events, ...keyChanges.onCommit], actor);
    receipt?.addTransaction(plan.writes, staged);
    this.transactions.syncStaged([staged]);
    // Until a disclosed file has moved, the watcher would find it in its hidden folder and hide it again.
    this.pauseWatcher(keyChanges.hiding.length > 0);
    try {
      await this.projections.changeHiding(keyChanges.hiding);
      return this.eventLog.begin(id, answer, [...keyChanges.beforeWrites, staged, ...relinking]);
    } catch (fault) {
      this.pauseWatcher(false);
      throw fault;
    }
  }

  /** An `interrupted` command's open transactions are kept or rolled back, never carried on. */
  async complete(
    entry: LogEntry,
    state: 'new' | 'interrupted',
    receipt?: ReceiptWriter,
  ): Promise<void> {
    // `begin` logged these, or a worker that has crashed since.
    const transactions = [...entry.transactions.values()];
    const open = transactions.filter(({ verdict }) => !verdict);
    const isLong = entry.relinking !== undefined || open.some(({ steps }) => steps.length > 1);
    // The watcher would take the files of a long command for another program's changes.
    if (isLong) this.pauseWatcher(true);
    try {
      await this.projections.apply(entry.changes);
      if (state === 'new') {
        await this.conclude(entry, open, this.attempt(open));
      } else {
        this.projections.reindex(pathsOf(transactions.filter((each) => isCommitted(each.verdict))));
        const verdicts = open.map((each) => this.transactions.resume(each));
        await this.conclude(entry, open, verdicts);
        if (entry.relinking) await this.indexer.catchUp().catch(indexFault);
      }
      // An undo that was rolled back has prepared a proposal's file in vain.
      if (entry.refusal) this.projections.discardPrepared();
      const onRewritten = (write: Write): void => receipt?.addRewrite(write);
      for await (const rewrites of this.relinking.stageRewrites(entry, onRewritten)) {
        await this.conclude(entry, rewrites, this.attempt(rewrites));
      }
      // An entry is erased within two seconds, too few for syncing thousands of attribution files.
      if (entry.changes.length > MAX_SYNCED_LATER)
        await this.tasks.yieldFor(this.projections.sync([entry]));
      if (entry.touchesNotes()) await this.tasks.yieldFor(this.projections.indexed);
    } finally {
      this.pauseWatcher(false);
    }
    this.eventLog.finish(entry, entry.refusal?.code ?? 'done');
  }

  private pauseWatcher(isPaused: boolean): void {
    if (isPaused !== this.isWatcherPaused) this.indexer.pauseWatching(isPaused);
    this.isWatcherPaused = isPaused;
  }

  private attempt(transactions: readonly Transaction[]): Verdict[] {
    return transactions.map((each) => this.transactions.attempt(each));
  }

  /** Syncs the transactions' folders, logs their verdicts, and projects the committed events. */
  private async conclude(
    entry: LogEntry,
    transactions: readonly Transaction[],
    verdicts: readonly Verdict[],
  ): Promise<void> {
    const committed = transactions.filter((_, index) => isCommitted(verdicts[index]));
    const events = committed.flatMap(({ onCommit }) => onCommit);
    // The index works on its own thread while this one waits for the disk.
    this.projections.reindex(pathsOf(committed));
    this.transactions.syncFolders(transactions);
    this.eventLog.extend(entry, [...verdicts, ...events]);
    // This unlinks the staged names of placed files, and keeps displaced notes for a second look.
    for (const transaction of transactions) this.secondLook.watch(entry, transaction);
    await this.tasks.inBatches(events, (event) => this.projections.apply([event]));
  }
}
