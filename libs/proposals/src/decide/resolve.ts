import type { Accepted, Rejected } from '../answers';
import type { Answers, CommandOf } from '../commands';
import type { StateEvent } from '../events';
import { sameLabel } from '../key';
import { proposalNotFound } from '../not-found';
import type { Change, Proposal } from '../proposal';
import { isRefused, type Refused } from '../refusal';
import { inspect, staleRefusal } from '../staleness';
import type { Decision, Facts } from './facts';
import { lockEventsAfter, softLocked } from './locks';

export function accept(command: CommandOf<'accept'>, facts: Facts): Decision<Accepted> | Refused {
  const proposal = facts.proposal(command.id);
  if (!proposal) return proposalNotFound(command.id);

  const inspection = inspect(proposal, facts);
  if (isRefused(inspection)) return inspection;
  const { staleReason, note, destination } = inspection;
  if (staleReason) return staleRefusal(staleReason, proposal);

  const held = facts.lockOn(note.path);
  if (held && !command.overrideLock) {
    return softLocked(note.path, held, 'Wait until then, release the lock, or override it.');
  }

  const { id, agentLabel, operation, before, after } = proposal;
  const change = {
    operation,
    path: note.path,
    newPath: destination?.path,
    before,
    after,
  } as Change;
  const path = change.newPath ?? change.path;
  return {
    write: { change, agentLabel },
    events: [resolved(proposal), ...lockEventsAfter(change, held)],
    answer: { id, status: 'accepted', path, rewritten: [], skipped: [] },
  };
}

export function reject({ id }: CommandOf<'reject'>, facts: Facts): Decision<Rejected> | Refused {
  const proposal = facts.proposal(id);
  if (!proposal) return proposalNotFound(id);
  return { events: [resolved(proposal)], answer: { id, status: 'rejected' } };
}

export function withdraw(
  { id, agentLabel }: CommandOf<'withdraw'>,
  facts: Facts,
): Decision<Answers['withdraw']> | Refused {
  const proposal = ownProposal(id, agentLabel, facts);
  if (!proposal) return proposalNotFound(id);
  return { events: [resolved(proposal)], answer: { id, status: 'withdrawn' } };
}

/** To an agent, another's proposal does not exist. */
export function ownProposal(id: string, agentLabel: string, facts: Facts): Proposal | undefined {
  const proposal = facts.proposal(id);
  return proposal && sameLabel(proposal.agentLabel, agentLabel) ? proposal : undefined;
}

export function resolved({ id, path }: Proposal): StateEvent {
  return { type: 'proposalResolved', id, path };
}
