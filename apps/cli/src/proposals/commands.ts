import type { Command } from 'commander';
import { onConflictOption, vaultOption } from '../options';
import { adminCommand } from '../rest/admin-command';
import type { AgentFlag } from './pending';
import type { ReconcileFlags } from './reconcile';
import type { ResolveFlags } from './resolve';
import type { ShowFlags } from './show';

const AGENT = ['--agent <label>', "only this agent's proposals"] as const;

export function addProposalCommands(program: Command): void {
  program
    .command('review')
    .summary('step through the proposals')
    .description(
      'Show each pending proposal in turn, oldest first, and ask what to do with it. ' +
        'Answer ? to see the choices.',
    )
    .option(...AGENT)
    .addOption(vaultOption())
    .action(async (flags: AgentFlag) => (await import('./review.js')).review(flags));

  const proposals = program
    .command('proposals')
    .description('list, show, accept and reject proposals');

  adminCommand(
    proposals
      .command('list')
      .description('list the pending proposals, oldest first')
      .option(...AGENT),
    async (admin, flags: AgentFlag) => (await import('./list.js')).list(admin, flags),
  );
  adminCommand(
    proposals
      .command('show')
      .description('show one proposal and its diff')
      .option('--all', 'every file of a large changeset; with --json, their texts too')
      .option('--file <path>', 'only the change to this file')
      .argument('<id>', "the proposal's id, or enough of its start"),
    async (admin, flags: ShowFlags, id) => (await import('./show.js')).show(admin, id, flags),
  );
  adminCommand(
    withProposalSelection(proposals.command('accept'))
      .description('apply proposals to the vault; a stale one is refused')
      .option('--override-lock', 'accept one proposal even though its note is locked'),
    async (admin, flags: ResolveFlags, ...ids) =>
      (await import('./resolve.js')).resolve(admin, 'accept', ids, flags),
  );
  adminCommand(
    withProposalSelection(proposals.command('reject')).description('discard proposals, for good'),
    async (admin, flags: ResolveFlags, ...ids) =>
      (await import('./resolve.js')).resolve(admin, 'reject', ids, flags),
  );

  adminCommand(
    program
      .command('reconcile')
      .summary('bring stale proposals up to date')
      .description(
        'File stale proposals afresh against their notes as they are now, wherever the changes ' +
          'do not collide. No note is touched, and the new proposals wait for review.',
      )
      .option(...AGENT)
      .addOption(onConflictOption()),
    async (admin, flags: ReconcileFlags) =>
      (await import('./reconcile.js')).reconcile(admin, flags),
  );
}

function withProposalSelection(command: Command): Command {
  return command
    .argument('[ids...]', "each a proposal's id, or enough of its start")
    .option('--all', 'every pending proposal of the agent named by --agent')
    .option('--agent <label>', 'the agent, for --all');
}
