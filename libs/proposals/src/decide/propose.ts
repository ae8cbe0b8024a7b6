import type { WriteAnswer } from '../answers';
import type { CommandOf, WriteCall } from '../commands';
import { LIMITS } from '../limits';
import { proposalNotFound } from '../not-found';
import type { Change, Proposal, RepeatableArgs } from '../proposal';
import { isRefused, type Refused, refuse } from '../refusal';
import { inspect, staleRefusal } from '../staleness';
import { changesNothing, draftChange, textAfter, versionFault } from './draft';
import type { Decision, Facts } from './facts';
import { ownProposal, resolved } from './resolve';
import { writeAnswer } from './write-answer';

type Propose = CommandOf<'propose'>;

export function propose(command: Propose, facts: Facts): Decision<WriteAnswer> | Refused {
  if (command.amend === undefined) {
    const change = draftChange(command, facts);
    return isRefused(change) ? change : file(command, change, facts);
  }
  const amended = ownProposal(command.amend, command.agentLabel, facts);
  if (!amended) return proposalNotFound(command.amend);
  const change = draftAmendment(command, amended, facts);
  return isRefused(change) ? change : file(command, change, facts, amended);
}

function draftAmendment(command: Propose, amended: Proposal, facts: Facts): Change | Refused {
  const { call } = command;
  const { id, operation, path, before, after: base } = amended;
  if (call.tool === 'move_note' || call.tool === 'delete_note') {
    return refuse('invalidArguments', `${call.tool} takes no amend.`);
  }
  if (base === null || operation === 'move') {
    return refuse('invalidArguments', `amend: ${id} is a ${operation}, not a create or a modify.`);
  }
  const named = facts.note(call.path);
  if (named.kind === 'notAllowed') return { error: named.error };
  const inspection = inspect(amended, facts);
  if (isRefused(inspection)) return inspection;
  const { staleReason, note } = inspection;
  if (named.path !== note.path) {
    return refuse('invalidArguments', `amend: ${id} is about ${path}, not ${named.path}.`);
  }
  if (staleReason) return staleRefusal(staleReason, amended);
  const after = versionFault(note, command.ifVersion) ?? textAfter(call, base);
  return isRefused(after) ? after : ({ operation, path, before, after } as Change);
}

function file(
  { agentLabel, call, reason }: Propose,
  change: Change,
  facts: Facts,
  amended?: Proposal,
): Decision<WriteAnswer> | Refused {
  const identical = facts.identicalTo(change, agentLabel);
  const old = amended && amended.id !== identical ? amended : undefined;
  const withdrawal = old ? [resolved(old)] : [];
  const answer = (status: WriteAnswer['status'], id?: string): WriteAnswer =>
    writeAnswer(change, { status, agentLabel, id, replaced: old?.id }, facts);

  if (changesNothing(change)) return { events: withdrawal, answer: answer('unchanged') };
  if (identical) return { events: withdrawal, answer: answer('proposed', identical) };
  if (!amended && facts.pending(agentLabel).length >= LIMITS.pendingPerAgent) {
    return refuse(
      'tooManyProposals',
      'You have reached the limit of 10,000 pending proposals.',
      'Withdraw some, or wait until the person has reviewed them.',
    );
  }
  const proposal: Proposal = {
    ...facts.stamp(),
    agentLabel,
    tool: call.tool,
    ...change,
    // Making only the last call again would drop what the amended proposal held.
    args: amended ? undefined : repeatableArgs(call),
    reason: reason ?? amended?.reason,
  };
  return {
    events: [{ type: 'proposalFiled', proposal }, ...withdrawal],
    answer: answer('proposed', proposal.id),
  };
}

function repeatableArgs(call: WriteCall): RepeatableArgs | undefined {
  if (call.tool !== 'append_to_note' && call.tool !== 'update_frontmatter') return undefined;
  const { tool, path, ...args } = call;
  return args;
}
