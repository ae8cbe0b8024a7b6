import { setImmediate as yieldToEvents, setTimeout as sleep } from 'node:timers/promises';
import { rewriteLinks } from '#markdown';
import { isRefused, LIMITS } from '#proposals';
import type { Vault } from '#vault';
import { StorageFault, storageFault } from '../disk/storage-fault';
import {
  type Entry,
  isRelinking,
  type Move,
  type Started,
  type WriteEvent,
  writesOf,
} from '../event-log/entry';
import type { EventLog } from '../event-log/event-log';
import type { Indexer } from '../indexing';
import type { Planner } from './plan';
import type { Staging } from './staging';
import type { WritePath } from './write-path';

/** Files that share one append to the log and one sync of each folder. */
const CHUNK = 100;
/** How often a file that is being saved is tried again, a little later each time. */
const ROUNDS = 8;
const ROUND_WAIT_MS = 10;

/** Rewrites the links to a moved note, each file from its text on disk at that moment. */
export class Relinking {
  constructor(
    private readonly vault: Vault,
    private readonly indexer: Indexer,
    private readonly log: EventLog,
    private readonly staging: Staging,
    private readonly planner: Planner,
    private readonly writePath: WritePath,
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
    const { rewritten, skipped } = relinkingReport(entry);
    const done = new Set([...rewritten, ...skipped]);
    // Sorted, so that a chunk has few folders to sync.
    let left = planned.paths.filter((path) => !done.has(path)).sort();
    for (let round = 1; left.length > 0; round += 1) {
      const again: string[] = [];
      for (let start = 0; start < left.length; start += CHUNK) {
        if (start > 0) await yieldToEvents();
        const chunk = left.slice(start, start + CHUNK);
        again.push(...(await this.rewrite(entry, planned.move, chunk, round === ROUNDS)));
      }
      left = again;
      if (left.length > 0) await sleep(round * ROUND_WAIT_MS);
    }
  }

  /** Returns the files to try again. */
  private async rewrite(
    entry: Entry,
    move: Move,
    paths: string[],
    isLast: boolean,
  ): Promise<string[]> {
    const plans = await Promise.all(
      paths.map(async (path) => ({ path, plan: await this.planFile(path, move) })),
    );
    const pathsWhere = (plan: string): string[] =>
      plans.filter((each) => each.plan === plan).map(({ path }) => path);
    const writes = plans.flatMap(({ plan }) => (typeof plan === 'string' ? [] : [plan]));
    if (writes.length > 0) this.staging.sync();
    this.log.extend(entry, writes);
    const verdicts = this.writePath.perform(entry, writes);

    const skipped = pathsWhere('skip');
    const again = pathsWhere('absent');
    (isLast ? skipped : again).push(...pathsWhere('empty'));
    for (const [index, { step }] of writes.entries()) {
      const verdict = verdicts[index];
      if (verdict?.type !== 'writeAbandoned') continue;
      (isLast || verdict.refusal.code === 'storageFailed' ? skipped : again).push(step.path);
    }
    if (skipped.length > 0) this.log.extend(entry, [{ type: 'relinkingSkipped', paths: skipped }]);
    return isLast ? [] : again;
  }

  private async planFile(
    path: string,
    move: Move,
  ): Promise<Started | 'fine' | 'absent' | 'empty' | 'skip'> {
    try {
      // As a path, it would mean another file.
      if (path.includes('\\')) return 'skip';
      const note = this.vault.notes.note(path);
      // A file that had links a moment ago and is gone or empty is halfway through being saved.
      if (note.kind === 'absent') return 'absent';
      if (note.kind !== 'present') return 'skip';
      if (note.text === '') return 'empty';
      const after = rewriteLinks(note, move, this.indexer.filesNamed);
      if (isRefused(after) || Buffer.byteLength(after) > LIMITS.noteBytes) return 'skip';
      if (after === note.text) return 'fine';
      const texts = { path: note.path, before: note.text, after };
      return await this.planner.relink(texts, note.stats, move);
    } catch (fault) {
      if (storageFault(fault)) return 'skip';
      throw fault;
    }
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
