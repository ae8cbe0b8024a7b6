// What the person can ask for a proposal, alone or in a batch.
import { foldName } from '#markdown';
import {
  sameLabel,
  type Accepted,
  type ListedProposal,
  type ReconcileAnswer,
  type Rejected,
  type Resolution,
} from '#proposals';
import { awaitResolution, resolutions, queue } from '../queue/pending';
import type { VerifiableRequest } from '../server/lost-answers';
import { queries } from '../server/queries';
import { admin, refusalOf, RequestFailed } from '../server/request';
import { receipts } from './receipts';

export type Verdict = 'accept' | 'reject' | 'refresh';
export type Act = Verdict | 'undo';

export const WORDS = {
  accept: { name: 'Accept', doing: 'Accepting', done: 'Accepted' },
  reject: { name: 'Reject', doing: 'Rejecting', done: 'Rejected' },
  refresh: { name: 'Refresh', doing: 'Refreshing', done: 'Refreshed' },
  undo: { name: 'Undo', doing: 'Undoing', done: 'Undid' },
} as const;

export interface Result extends Partial<Pick<Accepted, 'rewritten' | 'skipped'>> {
  /**
   * `withdrawn`: a refresh found that the vault already has the change.
   * `unknown`: the answer was lost, and all that the server can say is that it is no longer pending.
   */
  outcome: 'done' | 'withdrawn' | 'unknown';
  /** For a refresh: the proposal that took its place. */
  newId?: string;
}

export const WHY_UNKNOWN =
  'The answer was lost, and it is no longer pending. Its agent may have withdrawn it, or it may have been resolved elsewhere.';

export const NOT_CARRIED = 'This change cannot be carried over to the vault as it is now';

const RESOLUTIONS: Record<Verdict, Resolution> = {
  accept: 'accepted',
  reject: 'rejected',
  refresh: 'reissued',
};

export function requestFor(
  act: Act,
  proposal: ListedProposal,
  overrideLock?: true,
): VerifiableRequest<Result> {
  const { id } = proposal;
  if (act === 'undo') {
    return {
      send: () =>
        admin('POST', '/undo', { ...receipts.get(id)?.receipt, overrideLock }).then(() =>
          undone(id),
        ),
      verify: async () => ((await isPending(id)) ? undone(id) : undefined),
    };
  }
  return {
    send: () => (act === 'refresh' ? refresh(id) : resolve(act, proposal, overrideLock)),
    verify: () => verify(act, proposal),
  };
}

async function resolve(
  verdict: Verdict,
  proposal: ListedProposal,
  overrideLock?: true,
): Promise<Result> {
  const { id } = proposal;
  const route = `/proposals/${id}/${verdict}`;
  const { undo, ...answer } = await admin<Accepted | Rejected>('POST', route, {
    overrideLock,
    undo: true,
  });
  if (undo) receipts.set(id, { proposal, receipt: undo });
  else receipts.delete(id);
  return { ...answer, outcome: 'done' };
}

/** Forgets all that the page knew of the proposal as a resolved one. */
function undone(id: string): Result {
  receipts.delete(id);
  resolutions.delete(id);
  for (const kind of ['proposal', 'change']) void queries.resetQueries({ queryKey: [kind, id] });
  return { outcome: 'done' };
}

async function refresh(id: string): Promise<Result> {
  const [result] = (await admin<ReconcileAnswer>('POST', '/reconcile', { ids: [id] })).results;
  if (!result) throw noLongerPending();
  if (result.newId) return { outcome: 'done', newId: result.newId };
  if (result.outcome !== 'kept') return { outcome: 'withdrawn' };
  throw new RequestFailed(
    result.staleReason
      ? { code: result.staleReason, message: `${NOT_CARRIED}.` }
      : { code: 'invalidArguments', message: 'It was not stale, or its note could not be read.' },
  );
}

export async function isPending(id: string): Promise<boolean> {
  try {
    await admin('GET', `/proposals/${id}/changes/0`);
    return true;
  } catch (error) {
    if (refusalOf(error).code !== 'proposalNotFound') throw error;
    return false;
  }
}

/** Only the server's event says how a proposal ended, since nothing is kept of it. */
async function verify(verdict: Verdict, proposal: ListedProposal): Promise<Result | undefined> {
  if (await isPending(proposal.id)) return undefined;
  await queue.reload();
  const heard = await awaitResolution(proposal.id);
  if (!heard) return { outcome: 'unknown' };
  if (heard !== RESOLUTIONS[verdict]) {
    const message = `The answer was lost. The proposal was ${heard}.`;
    throw new RequestFailed({ code: 'proposalNotFound', message });
  }
  const successor =
    verdict === 'refresh' ? successorOf(proposal, queue.get().proposals) : undefined;
  return { outcome: 'done', newId: successor?.id };
}

function noLongerPending(): RequestFailed {
  return new RequestFailed({ code: 'proposalNotFound', message: 'It is no longer pending.' });
}

/** The agent's latest proposal that may have replaced this one. Nothing stored ties the two. */
export function successorOf(
  old: ListedProposal,
  proposals: ListedProposal[],
): ListedProposal | undefined {
  const paths = [old.path, old.newPath ?? old.path].map(foldName);
  const newer = proposals.filter(
    ({ id, agentLabel, timestamp }) =>
      // The halves of a split keep the time of the whole.
      sameLabel(agentLabel, old.agentLabel) && timestamp >= old.timestamp && id !== old.id,
  );
  return newer.findLast(({ path }) => paths.includes(foldName(path)));
}
