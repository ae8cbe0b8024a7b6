import type { Accepted } from '../answers';
import type { Command, CommandOf } from '../commands';
import { resolved, RESOLUTIONS } from '../events';
import { proposalNotFound } from '../not-found';
import { actorOf } from '../principal';
import type { Change } from '../proposal';
import { isRefused, type Refused } from '../refusal';
import { inspect, staleRefusal } from '../staleness';
import { authorize } from './authorize';
import { type Decision, type Facts, type SignedDecision, transactionFor } from './facts';
import { createKey, removeSchedule, revokeKey, rotateKey, setSchedule } from './keys';
import { lock, lockEventsAfter, softLocked, unlock } from './locks';
import { reconcile, runSchedule } from './reconcile';
import { write } from './write';

/** What a command should change, or why it may not. It changes nothing itself. */
export function decide(command: Command, facts: Facts): SignedDecision | Refused {
  const decision = authorize(command, facts) ?? decideByType(command, facts);
  if (isRefused(decision)) return decision;
  const actor = actorOf(command.principal);
  return { ...decision, actor, events: decision.events.map((event) => ({ ...event, actor })) };
}

function decideByType(command: Command, facts: Facts): Decision | Refused {
  switch (command.type) {
    case 'accept':
      return accept(command, facts);
    case 'reject':
      return discard('proposalRejected', command.id, facts);
    case 'withdraw':
      return discard('proposalWithdrawn', command.id, facts);
    case 'write':
      return write(command, facts);
    case 'reconcile':
      return reconcile(command, facts);
    case 'runSchedule':
      return runSchedule(command, facts);
    case 'lock':
      return lock(command, facts);
    case 'unlock':
      return unlock(command, facts);
    case 'createKey':
      return createKey(command, facts);
    case 'rotateKey':
      return rotateKey(command, facts);
    case 'revokeKey':
      return revokeKey(command, facts);
    case 'setSchedule':
      return setSchedule(command, facts);
    case 'removeSchedule':
      return removeSchedule(command, facts);
  }
}

function accept(command: CommandOf<'accept'>, { vault, now }: Facts): Decision<Accepted> | Refused {
  const proposal = vault.proposal(command.id);
  if (!proposal) return proposalNotFound(command.id);

  const inspection = inspect(proposal, vault);
  if (isRefused(inspection)) return inspection;
  const { staleReason, note, destination } = inspection;
  if (staleReason) return staleRefusal(staleReason, proposal);

  const held = vault.lockOn(note.path, now);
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
    transaction: transactionFor(change, agentLabel),
    events: [resolved('proposalAccepted', proposal), ...lockEventsAfter(change, held)],
    answer: { id, status: 'accepted', path, rewritten: [], skipped: [] },
  };
}

function discard(
  type: 'proposalRejected' | 'proposalWithdrawn',
  id: string,
  { vault }: Facts,
): Decision | Refused {
  const proposal = vault.proposal(id);
  if (!proposal) return proposalNotFound(id);
  return { events: [resolved(type, proposal)], answer: { id, status: RESOLUTIONS[type] } };
}
