import type { Accepted, BatchAnswer, ListedProposal, Refusal, Rejected } from '#proposals';
import { say } from '../controls/toast';
import { holdStill, inbox, moveOnFrom } from '../inbox/inbox';
import { chosen, clearSelection } from '../inbox/selection';
import { startGlance } from '../proposal/decision';
import { queue } from '../queue/pending';
import { admin, refusalOf } from '../server/request';
import { Store } from '../store';
import { count } from '../text/wording';

interface Batch {
  phase: 'none' | 'asking' | 'running' | 'stopping' | 'ended';
  verdict: 'accept' | 'reject';
  proposals: ListedProposal[];
  done: number;
  refused: { proposal: ListedProposal; refusal: Refusal }[];
  /** Files whose links an accept could not rewrite. */
  skipped: string[];
  /** What cut the batch short. */
  failure?: Refusal;
}

/** Small enough for the progress bar to move and for Stop to be prompt. */
const CHUNK = 25;

export const PAST = { accept: 'Accepted', reject: 'Rejected' } as const;

export const batch = new Store<Batch>({
  phase: 'none',
  verdict: 'accept',
  proposals: [],
  done: 0,
  refused: [],
  skipped: [],
});

/** How many files these proposals change and delete. A file counts once for each proposal on it. */
export function countFiles(proposals: ListedProposal[]): { files: number; deletes: number } {
  const total = { files: 0, deletes: 0 };
  for (const { operation, files, deletes = Number(operation === 'delete') } of proposals) {
    total.files += files;
    total.deletes += deletes;
  }
  return total;
}

export function askBatch(verdict: Batch['verdict']): void {
  const { listed, selected } = inbox.get();
  const proposals = chosen(listed, selected);
  if (batch.get().phase !== 'none') return;
  if (proposals.length === 0) return say('None of the selected proposals is still pending.');
  batch.set({ verdict, proposals, done: 0, refused: [], skipped: [], failure: undefined });
  // One row can stand for many deleted files, so that is spelled out first.
  if (verdict === 'reject' || proposals.some(({ deletes }) => deletes))
    batch.set({ phase: 'asking' });
  else void runBatch();
}

export async function runBatch(): Promise<void> {
  const { verdict, proposals } = batch.get();
  batch.set({ phase: 'running' });
  const resolved: string[] = [];
  holdStill(true);
  try {
    for (let at = 0; at < proposals.length && batch.get().phase === 'running'; at += CHUNK) {
      resolved.push(...(await sendChunk(proposals.slice(at, at + CHUNK))));
    }
  } catch (error) {
    batch.set({ failure: refusalOf(error) });
    void queue.reload();
  }
  holdStill(false);
  moveOnFrom(resolved);
  const { done, refused, skipped } = batch.get();
  if (done + refused.length === proposals.length) clearSelection();
  // The keys go back to the open proposal now, and the second of a double press is not for it.
  inbox.set({ unasked: true });
  startGlance();
  queue.recheck(refused.map(({ proposal }) => proposal));
  if (done < proposals.length || skipped.length > 0) return batch.set({ phase: 'ended' });
  batch.set({ phase: 'none' });
  say(`${PAST[verdict]} ${count(done, 'proposal')}.`);
}

/** Stops a running batch after the chunk in hand, or closes its question or its report. */
export function leaveBatch(): void {
  const { phase } = batch.get();
  batch.set({ phase: phase === 'running' || phase === 'stopping' ? 'stopping' : 'none' });
}

/** Gives the ids that were resolved. */
async function sendChunk(chunk: ListedProposal[]): Promise<string[]> {
  const { verdict, done, refused, skipped } = batch.get();
  const { results } = await admin<BatchAnswer<Accepted | Rejected>>(
    'POST',
    `/proposals/${verdict}`,
    { ids: chunk.map(({ id }) => id) },
  );
  const resolved = results.filter((result) => 'status' in result);
  const refusals = results
    .filter((result) => 'error' in result)
    .map(({ id, error }) => ({ proposal: chunk.find((one) => one.id === id)!, refusal: error }));
  batch.set({
    done: done + resolved.length,
    refused: [...refused, ...refusals],
    skipped: [...skipped, ...resolved.flatMap((one) => ('skipped' in one ? one.skipped : []))],
  });
  // With the worker down, every later chunk would be refused the same way.
  const down = refusals.find(({ refusal }) => /^(unavailable|outcomeUnknown)$/.test(refusal.code));
  if (down) batch.set({ phase: 'stopping', failure: down.refusal });
  return resolved.map(({ id }) => id);
}
