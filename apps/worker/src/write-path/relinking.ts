import { type Relocation, relocationOf, remembering, rewriteLinks } from '#markdown';
import {
  Access,
  type Actor,
  asText,
  FULL_ACCESS,
  type AccessRules,
  isRefused,
  LIMITS,
  type TransactionPlan,
  type Write,
} from '#proposals';
import { logFault } from '#service';
import { statsOf, type Vault } from '#vault';
import { isWritable } from '../disk/attributes';
import { indexFault, isDiskFull, StorageFault, storageFault } from '../disk/storage-fault';
import type { EventLog } from '../event-log/event-log';
import {
  isCommitted,
  type RelinkingEvent,
  type RelinkingPlan,
  type Transaction,
} from '../event-log/events';
import type { LogEntry } from '../event-log/log-entry';
import type { Indexer } from '../indexing/local-indexer';
import { BATCH_SIZE, type Clock, type TaskQueue } from './task-queue';
import type { Transactions } from './transaction';

/** A file that is being saved is tried again in rounds, each after a longer wait than the last. */
const ROUNDS = 8;
const ROUND_WAIT_MS = 10;
/** A file younger than this may be halfway through a save. It exceeds the sum of the rounds' waits. */
const SAVING_MS = (ROUND_WAIT_MS * ROUNDS * ROUNDS) / 2;
/** A chunk is a batch of files, which share one append to the log and one sync of each folder. */
const CHUNK_CHARACTERS = 4_000_000;

/**
 * What a file needs. One that is empty or has just changed under its rewrite (`retry`), or is gone or
 * was written just now (`unsure`), may be halfway through a save. Only the first kind ends as skipped.
 */
type Finding = { path: string; kind: 'fine' | 'unsure' | 'retry' | 'skip' };

type Rewrite = { write: Write; transaction: Transaction };

/**
 * Rewrites the links to files that a transaction has moved. Each linking file is a transaction of
 * its own, made from its text on disk at that moment. A file that cannot be written is skipped, but
 * a full disk throws: recovery then goes on from there, once there is room.
 */
export class Relinking {
  constructor(
    private readonly vault: Vault,
    private readonly clock: Clock,
    private readonly indexer: Indexer,
    private readonly tasks: TaskQueue,
    private readonly eventLog: EventLog,
    private readonly transactions: Transactions,
  ) {}

  /** Leaves out the new links of read-only notes, and lists those notes as skipped. */
  skipReadOnly(plan: TransactionPlan): TransactionPlan {
    const { layout } = this.vault;
    if (!plan.relink) return plan;
    const skipped = [...plan.relink.skipped];
    const writes = plan.writes.flatMap((write): Write[] => {
      const isRewrite = write.after !== null && write.after !== write.before && write.linksOnly;
      if (!isRewrite || isWritable(layout.note(write.path))) return [write];
      skipped.push(write.newPath ?? write.path);
      return write.operation === 'move' ? [{ ...write, after: write.before }] : [];
    });
    return { ...plan, writes, relink: { ...plan.relink, skipped } };
  }

  /** Before the transaction: finds the files whose links it may affect. */
  async plan({ relink }: TransactionPlan, actor: Actor): Promise<RelinkingEvent[]> {
    if (!relink) return [];
    const { ownPaths, rewriteToo, skipped, folderRules } = relink;
    const { map, linking, unreadable } = await this.tasks.yieldFor(
      this.indexer.affectedBy(relink.map).catch(indexFault),
    );
    const written = new Set(ownPaths);
    const access = accessOf(folderRules);
    const others = (paths: string[]): string[] =>
      paths.filter((path) => !written.has(path) && access.canSee(path));
    return [
      {
        type: 'relinkingPlanned',
        map,
        paths: [...rewriteToo, ...others(linking)],
        actor,
        folderRules,
      },
      { type: 'relinkingSkipped', paths: [...skipped, ...others(unreadable)] },
    ];
  }

  /**
   * Stages and logs the rewrites that are left, a chunk at a time. The caller gives each chunk its
   * verdicts. No file is rewritten twice: that could misdirect a link.
   */
  async *stageRewrites(
    entry: LogEntry,
    onRewritten: (write: Write) => void,
  ): AsyncGenerator<Transaction[]> {
    const plan = entry.relinking;
    if (!plan || entry.refusal) return;
    const index = this.vault.index.within(accessOf(plan.folderRules));
    const filesNamed = remembering((key) => index.filesNamed(key));
    const relocation = relocationOf(plan.map, filesNamed);
    const done = new Set([...entry.rewritten(), ...entry.skipped]);
    // Sorted, so that a chunk has few folders to sync.
    let left = plan.paths.filter((path) => !done.has(path)).sort();
    for (let round = 1; round <= ROUNDS && left.length > 0; round += 1) {
      if (round > 1) await this.tasks.yieldFor(this.clock.sleep((round - 1) * ROUND_WAIT_MS));
      const again: string[] = [];
      while (left.length > 0) {
        const chunk = await this.stageChunk(left, plan, relocation);
        const rewrites = chunk.filter((each) => 'write' in each);
        const started = rewrites.map(({ transaction }) => transaction);
        this.transactions.syncStaged(started);
        this.eventLog.extend(entry, started);
        yield started;
        for (const { write, transaction } of rewrites)
          if (isCommitted(transaction.verdict)) onRewritten(write);
        const skipped: string[] = [];
        for (const { path, kind } of chunk.map(findingAfter)) {
          if (kind === 'skip' || (kind === 'retry' && round === ROUNDS)) skipped.push(path);
          else if (kind !== 'fine') again.push(path);
        }
        if (skipped.length > 0)
          this.eventLog.extend(entry, [{ type: 'relinkingSkipped', paths: skipped }]);
      }
      left = again;
    }
  }

  /** Takes the chunk's paths off the front of `paths`. */
  private async stageChunk(
    paths: string[],
    { actor, folderRules }: RelinkingPlan,
    relocation: Relocation,
  ): Promise<(Finding | Rewrite)[]> {
    const access = accessOf(folderRules);
    const stage = async (found: Finding | Write): Promise<Finding | Rewrite> => {
      if ('kind' in found) return found;
      // The link was saved after the decision, which would otherwise have made this a proposal.
      if (access.at(found.path) !== 'write') return { path: found.path, kind: 'skip' };
      try {
        const started = await this.transactions.stage({ writes: [found], folders: [] }, [], actor);
        return { write: found, transaction: { ...started, relinking: true } };
      } catch (fault) {
        if (storageFault(fault) && !isDiskFull(fault)) return { path: found.path, kind: 'skip' };
        throw fault;
      }
    };
    const chunk: Promise<Finding | Rewrite>[] = [];
    let characters = 0;
    for (const path of paths.slice(0, BATCH_SIZE)) {
      const found = this.read(path, relocation);
      chunk.push(stage(found));
      if ('before' in found && found.before?.kind === 'text')
        characters += found.before.text.length;
      if (characters >= CHUNK_CHARACTERS) break;
    }
    paths.splice(0, chunk.length);
    // Wait for all before throwing any fault; otherwise recovery would meet writes in progress.
    await this.tasks.yieldFor(Promise.allSettled(chunk));
    return Promise.all(chunk);
  }

  private read(path: string, relocation: Relocation): Finding | Write {
    // `notes.note` would take a backslash for a slash, and so find another file.
    if (path.includes('\\')) return { path, kind: 'skip' };
    try {
      // Asking first saves listing the folder for other spellings, in every round.
      const note = statsOf(this.vault.layout.note(path)) && this.vault.notes.note(path);
      if (!note || note.kind === 'absent') return { path, kind: 'unsure' };
      if (note.kind !== 'present') return { path, kind: 'skip' };
      if (note.text === '') return { path, kind: 'retry' };
      const after = rewriteLinks(note, relocation);
      if (isRefused(after) || Buffer.byteLength(after) > LIMITS.noteBytes) {
        return { path, kind: 'skip' };
      }
      if (after !== note.text) {
        return {
          operation: 'modify',
          path: note.path,
          before: asText(note.text),
          after: asText(after),
        };
      }
      const isFresh = Math.abs(this.clock.now() - Number(note.stats.mtimeMs)) < SAVING_MS;
      return { path, kind: isFresh && relocation.oldPathOf(path) === path ? 'unsure' : 'fine' };
    } catch (fault) {
      logFault("A file's links could not be rewritten", fault);
      return { path, kind: 'skip' };
    }
  }
}

/** What a file still needs once its rewrite, if it had one, has a verdict. */
function findingAfter(staged: Finding | Rewrite): Finding {
  if ('kind' in staged) return staged;
  const { steps, verdict } = staged.transaction;
  const path = String(steps[0]?.path);
  if (verdict?.type !== 'transactionRolledBack') return { path, kind: 'fine' };
  if (verdict.diskFull) throw new StorageFault('the disk is full (ENOSPC)');
  return { path, kind: verdict.refusal.code === 'storageFailed' ? 'skip' : 'retry' };
}

function accessOf(folderRules: AccessRules | undefined): Access {
  return folderRules ? new Access(folderRules) : FULL_ACCESS;
}
