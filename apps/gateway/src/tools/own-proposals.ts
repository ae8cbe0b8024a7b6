import { inspectAsOwner, isRefused, type OnConflict, proposalNotFound } from '#proposals';
import { OneOf, Text } from '../arguments/fields';
import { ID_FORMAT, ON_CONFLICT } from '../arguments/formats';
import { reconcilePass } from '../commands/reconcile-pass';
import { NoArguments } from './shared-arguments';
import { tool } from './tool';

export class ProposalId {
  @Text("The proposal's id.", { format: ID_FORMAT })
  id!: string;
}

export class ReconcileArguments {
  @OneOf('What to do with a proposal that cannot be carried over; "keep" if left out.', ON_CONFLICT)
  onConflict?: OnConflict;
}

export const listMyProposals = tool({
  name: 'list_my_proposals',
  title: 'List my proposals',
  description:
    'Your pending proposals, oldest first. One that is missing was resolved: ' +
    'read the note again before proposing, and do not file the same thing blindly.',
  Arguments: NoArguments,
  needs: 'read',
  run(_args, { vault }) {
    return {
      proposals: vault.pendingAfresh().map(({ id, tool, path, operation, timestamp }) => ({
        id,
        tool,
        path,
        operation,
        timestamp,
      })),
    };
  },
});

export const readProposal = tool({
  name: 'read_proposal',
  title: 'Read a proposal',
  description:
    'One of your pending proposals: its reason, the files that it changes, and which are stale. ' +
    'For a text, pass the id to read_note as proposal.',
  Arguments: ProposalId,
  needs: 'read',
  run({ id }, { vault }) {
    const proposal = vault.proposal(id);
    if (!proposal) return proposalNotFound(id);
    const inspections = inspectAsOwner(proposal, vault);
    if (isRefused(inspections)) return inspections;
    const changes = inspections.map(({ change: { operation, path, newPath }, staleReason }) => ({
      operation,
      path,
      newPath,
      staleReason,
    }));
    const { tool, operation, timestamp, reason = null } = proposal;
    const staleReason = changes.find((change) => change.staleReason)?.staleReason ?? null;
    return { id, tool, operation, timestamp, reason, staleReason, changes };
  },
});

export const withdrawProposal = tool({
  name: 'withdraw_proposal',
  title: 'Withdraw a proposal',
  description: 'Takes back one of your pending proposals. Nothing is kept of it.',
  Arguments: ProposalId,
  needs: 'propose',
  destructive: true,
  run: ({ id }, { principal, commands }) => commands.send(principal, { type: 'withdraw', id }),
});

export const reconcileMyProposals = tool({
  name: 'reconcile_my_proposals',
  title: 'Reconcile my proposals',
  description:
    "Re-issues your stale proposals against their notes' current text, where the changes do " +
    'not collide, and withdraws those that a note already has. No note is changed.',
  Arguments: ReconcileArguments,
  needs: 'propose',
  destructive: true,
  run: ({ onConflict = 'keep' }, { principal, commands }) =>
    reconcilePass(commands, principal, { onConflict }),
});
