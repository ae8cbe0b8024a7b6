import type { Decider } from '../commands';
import { filed } from '../events';
import { headline, PROPOSAL_ID } from '../proposal';
import { isRefused, refuse } from '../refusal';
import { DAMAGED, openReceipt } from '../undo/receipt';
import { planRestore } from '../undo/restore';
import { lockEventsFor } from './locks';

/** Restores what an accept changed, and makes an accepted or rejected proposal pending again. */
export const undo: Decider<'undo'> = (command, facts) => {
  const { vault } = facts;
  const contents = openReceipt(command.receipt);
  if (isRefused(contents)) return contents;
  const { proposal, applied, keyCreatedAt } = contents;
  const { id, agentLabel } = proposal;
  if (!PROPOSAL_ID.test(id)) return DAMAGED;
  const transaction = applied && planRestore(proposal, applied, vault.files);
  if (isRefused(transaction)) return transaction;
  if (vault.proposals.summary(id)) {
    return refuse('targetAlreadyExists', `Proposal ${id} is pending again already.`);
  }
  const key = vault.key(agentLabel);
  if (key && key.createdAt !== keyCreatedAt) {
    const message = `The receipt is outdated: ${agentLabel} is another key now, and would get the proposal.`;
    return refuse('labelTaken', message);
  }

  const lockEvents = lockEventsFor(transaction?.writes ?? [], command, facts);
  if (isRefused(lockEvents)) return lockEvents;
  return {
    transaction,
    events: [filed(proposal), ...lockEvents],
    answer: { id, status: 'pending', path: headline(proposal).path },
  };
};
