// What the commands that file proposals have in common.
import { filed, type StateChange } from '../events';
import type { VaultFacts } from '../facts';
import { LIMITS } from '../limits';
import { dataIn, type Effect, type Proposal } from '../proposal';
import { type Refused, refuse } from '../refusal';

/** No command files more proposals than this. */
export const MAX_FILED = 20;

/** Adds the filing to `events`, unless the owner has the very same pending. Gives the id of whichever stands. */
export function fileUnlessPending(
  proposal: Proposal,
  vault: VaultFacts,
  events: StateChange[],
): string {
  const identical = vault.proposals.identicalTo(proposal, proposal.agentLabel);
  if (identical === undefined) events.push(filed(proposal));
  return identical ?? proposal.id;
}

export function checkQueueLimits(
  effect: Effect,
  vault: VaultFacts,
  amended?: Proposal,
): Refused | undefined {
  const growth = bytesOf(effect) - (amended ? bytesOf(amended) : 0);
  const hasTooMany = !amended && vault.proposals.pending().length >= LIMITS.pendingPerAgent;
  const hasTooMuch =
    growth > 0 && vault.proposals.pendingBytes() + growth > LIMITS.pendingBytesPerAgent;
  if (!hasTooMany && !hasTooMuch) return undefined;
  return refuse(
    'tooManyProposals',
    `You have reached the limit of ${hasTooMany ? '10,000' : '512 MiB of'} pending proposals.`,
    'Withdraw some, or wait until the person has reviewed them.',
  );
}

/** Of the texts and attachments that the effect holds. */
export function bytesOf(effect: Effect): number {
  const contents = effect.changes.flatMap(({ before, after }) => [before, after]);
  return contents.reduce((sum, each) => sum + Buffer.byteLength(dataIn(each) ?? ''), 0);
}
