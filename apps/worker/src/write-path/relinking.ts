import { setTimeout as sleep } from 'node:timers/promises';
import { type Move, remembering } from '#markdown';
import type { Vault } from '#vault';
import { StorageFault, storageFault } from '../disk/storage-fault';
import {
  type Entry,
  isRelinking,
  type Started,
  type WriteEvent,
  writesOf,
} from '../event-log/entry';
import type { EventLog } from '../event-log/event-log';
import type { Indexer } from '../indexing';
import type { Planner } from './plan';
import { type Rewrite, rewritesOf } from './rewrites';
import type { Staging } from './staging';
import type { WritePath } from './write-path';

/** How often a file that is being saved is tried again, a little later each time. */
const ROUNDS = 8;
const ROUND_WAIT_MS = 10;

type Staged =
  Exclude<Rewrite, { kind: 'change' }> | { path: string; kind: 'staged'; write: Started };

/** Rewrites the links to a moved note, each file from its text on disk at that moment. */
export class Relinking {
  constructor(
    private readonly vault: Vault,
    private readonly indexer: Indexer,
    private readonly log: EventLog,
    private readonly staging: Staging,
    private readonly planner: Planner,
    private readonly writePath: WritePath,
    private readonly now: () => number,
  ) {}

  /** Makes the index match the disk, whether or not the watcher has reported the latest saves. */
  async catchUp(): Promise<void> {
    await this.indexer.catchUp().catch((cause: Error) => {
      throw new StorageFault(`the index cannot be brought up to date (${cause.message})`, {
        cause,
      });
    });
  }

  /** Before the move. */
  async plan(move: Move, text: string): Promise<WriteEvent[]> {
    await this.catchUp();
    const { candidates, unreadable } = this.indexer.affectedByMove(move);
    return [
      { type: 'relinkingPlanned', move, paths: text ? [move.to, ...candidates] : candidates },
      { type: 'relinkingSkipped', paths: unreadable.filter((path) => path !== move.from) },
    ];
  }

  /** Does what the log says is left. No file is rewritten twice: that could misdirect a link. */
  async complete(entry: Entry): Promise<void> {
    const planned = entry.events.find((event) => event.type === 'relinkingPlanned');
    if (!planned) return;
    const { move } = planned;
    const { rewritten, skipped } = relinkingReport(entry);
    const done = new Set([...rewritten, ...skipped]);
    // Sorted, so that a chunk has few folders to sync.
    let left = planned.paths.filter((path) => !done.has(path)).sort();
    for (let round = 1; left.length > 0; round += 1) {
      const again: string[] = [];
      for await (const chunk of this.staged(left, move)) {
        again.push(...this.commit(entry, chunk, round === ROUNDS));
      }
      left = again;
      if (left.length > 0) await sleep(round * ROUND_WAIT_MS);
    }
  }

  /** One chunk at a time. The next is read and parsed while the disk syncs this one. */
  private async *staged(paths: readonly string[], move: Move): AsyncGenerator<Staged[], void> {
    const filesNamed = remembering(this.indexer.filesNamed);
    const chunks = rewritesOf(paths, move, { vault: this.vault, filesNamed, now: this.now });
    let next = chunks.next();
    for (let chunk; (chunk = (await next).value);) {
      const staging = chunk.map((rewrite) => this.stage(rewrite, move));
      next = chunks.next();
      // No fault is thrown before all of it has ended: recovery must find the staging folder at rest.
      await Promise.allSettled([...staging, next]);
      yield Promise.all(staging);
    }
  }

  private async stage(rewrite: Rewrite, move: Move): Promise<Staged> {
    if (rewrite.kind !== 'change') return rewrite;
    const { path, before, after, stats } = rewrite;
    try {
      const write = await this.planner.relink({ path, before, after }, stats, move);
      return { path, kind: 'staged', write };
    } catch (fault) {
      if (storageFault(fault)) return { path, kind: 'skip' };
      throw fault;
    }
  }

  /** Returns the files to try again. */
  private commit(entry: Entry, chunk: readonly Staged[], isLast: boolean): string[] {
    const pathsWhere = (kind: Staged['kind']): string[] =>
      chunk.filter((each) => each.kind === kind).map(({ path }) => path);
    const writes = chunk.flatMap((each) => (each.kind === 'staged' ? [each.write] : []));
    if (writes.length > 0) this.staging.sync();
    this.log.extend(entry, writes);
    const verdicts = this.writePath.perform(entry, writes);

    const skipped = pathsWhere('skip');
    const again = pathsWhere('unsure');
    (isLast ? skipped : again).push(...pathsWhere('empty'));
    for (const [index, { step }] of writes.entries()) {
      const verdict = verdicts[index];
      if (verdict?.type !== 'writeAbandoned') continue;
      (isLast || verdict.refusal.code === 'storageFailed' ? skipped : again).push(step.path);
    }
    if (skipped.length > 0) this.log.extend(entry, [{ type: 'relinkingSkipped', paths: skipped }]);
    return isLast ? [] : again;
  }
}

export function relinkingReport(entry: Entry): { rewritten: string[]; skipped: string[] } {
  return {
    rewritten: writesOf(entry)
      .filter(({ step, verdict }) => isRelinking(step) && verdict?.type === 'writeCommitted')
      .map(({ step }) => step.path),
    skipped: entry.events.flatMap((event) =>
      event.type === 'relinkingSkipped' ? event.paths : [],
    ),
  };
}
