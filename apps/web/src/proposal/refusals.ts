// Whether a proposal's staleness, or the cause of its refusal, can be got past or has passed.
import { foldName } from '#markdown';
import type { ListedProposal, ProposalDetail, Refusal } from '#proposals';
import { queue } from '../queue/pending';
import { knownLocks } from '../server/locks';
import { findFailure } from '../server/mutations';

const STALE_CODES = [
  'contentDrifted',
  'sourceMissing',
  'targetAlreadyExists',
  'destinationOccupied',
];

export function isAboutStaleness({ code }: Refusal): boolean {
  return STALE_CODES.includes(code);
}

/** Whether a refresh is worth asking for. Only the server can tell whether it will succeed. */
export function mayRefresh({ staleReason }: ListedProposal): boolean {
  return staleReason !== null && staleReason !== 'invalidPath';
}

/** The same for a proposal that is open. A view that calls this must subscribe to `mutations`. */
export function canRefresh(proposal: ProposalDetail): boolean {
  if (!mayRefresh(proposal)) return false;
  if (proposal.reconcileOutcome) return proposal.reconcileOutcome !== 'kept';
  // The server has not said what a refresh would do, so one is offered until it is refused.
  const failure = findFailure(proposal.id);
  return !(failure?.intent === 'refresh' && isAboutStaleness(failure.refusal));
}

/** False once the proposal is gone, or the staleness or lock for which it was refused has passed. */
export function refusalStillHolds(id: string, refusal: Refusal): boolean {
  const proposal = queue.find(id);
  if (!proposal) return false;
  if (isAboutStaleness(refusal)) return proposal.staleReason !== null;
  if (refusal.code !== 'softLocked') return true;
  return knownLocks().some(
    ({ path, holder }) =>
      holder === refusal.holder &&
      (proposal.operation === 'changeset' || foldName(path) === foldName(proposal.path)),
  );
}
