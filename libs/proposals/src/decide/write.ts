import type { WriteAnswer } from '../answers';
import type { CommandOf, WriteCall } from '../commands';
import { resolved } from '../events';
import { sameLabel } from '../key';
import { LIMITS } from '../limits';
import { proposalNotFound } from '../not-found';
import { labelOf } from '../principal';
import type { Change, Position, Proposal, RepeatableArgs } from '../proposal';
import { isRefused, type Refused, refuse } from '../refusal';
import { inspect, staleRefusal } from '../staleness';
import { changesNothing, draftChange, textAfter, versionFault } from './draft';
import { type Decision, type Facts, transactionFor } from './facts';
import { lockEventsAfter, softLocked } from './locks';

type Write = CommandOf<'write'>;

const MESSAGES: Record<WriteAnswer['status'], string> = {
  proposed:
    'Nothing has changed yet: this is a proposal, and the person will accept or reject it. ' +
    'Do not file it again.',
  applied: 'The change has been made in the vault.',
  unchanged: 'Nothing has changed, and nothing was filed: the note is already like that.',
};

const OTHERS_PENDING =
  ' You have other pending proposals on this note, and accepting one makes the rest stale. ' +
  'To build on one, pass its id as amend.';

/** A call of a writing tool: applied at once for a `write` key, and otherwise proposed. */
export function write(command: Write, facts: Facts): Decision<WriteAnswer> | Refused {
  const isLive = facts.vault.key(labelOf(command.principal))?.mode === 'write';
  if (command.amend === undefined) {
    const change = draftChange(command, facts.vault);
    return isRefused(change) ? change : (isLive ? apply : propose)(command, change, facts);
  }
  if (isLive) {
    return refuse('invalidArguments', 'amend is for proposals, and this key writes at once.');
  }
  const amended = facts.vault.proposal(command.amend);
  if (!amended) return proposalNotFound(command.amend);
  const change = draftAmendment(command, amended, facts);
  return isRefused(change) ? change : propose(command, change, facts, amended);
}

function draftAmendment(command: Write, amended: Proposal, { vault }: Facts): Change | Refused {
  const { call } = command;
  const { id, operation, path, before, after: base } = amended;
  if (call.tool === 'move_note' || call.tool === 'delete_note') {
    return refuse('invalidArguments', `${call.tool} takes no amend.`);
  }
  if (base === null || operation === 'move') {
    return refuse('invalidArguments', `amend: ${id} is a ${operation}, not a create or a modify.`);
  }
  const named = vault.note(call.path);
  if (named.kind === 'notAllowed') return { error: named.error };
  const inspection = inspect(amended, vault);
  if (isRefused(inspection)) return inspection;
  const { staleReason, note } = inspection;
  if (named.path !== note.path) {
    return refuse('invalidArguments', `amend: ${id} is about ${path}, not ${named.path}.`);
  }
  if (staleReason) return staleRefusal(staleReason, amended);
  const after = versionFault(note, command.ifVersion) ?? textAfter(call, base);
  return isRefused(after) ? after : ({ operation, path, before, after } as Change);
}

function apply(
  { principal }: Write,
  change: Change,
  facts: Facts,
): Decision<WriteAnswer> | Refused {
  if (changesNothing(change)) {
    return { events: [], answer: answerOf(change, { status: 'unchanged' }, facts) };
  }
  const agentLabel = labelOf(principal);
  const held = facts.vault.lockOn(change.path, facts.now);
  if (held && !sameLabel(held.holder, agentLabel)) return softLocked(change.path, held);
  return {
    transaction: transactionFor(change, agentLabel),
    events: lockEventsAfter(change, held),
    answer: answerOf(change, { status: 'applied' }, facts),
  };
}

function propose(
  { principal, call, reason }: Write,
  change: Change,
  facts: Facts,
  amended?: Proposal,
): Decision<WriteAnswer> | Refused {
  const agentLabel = labelOf(principal);
  const identical = facts.vault.identicalTo(change, agentLabel);
  const old = amended && amended.id !== identical ? amended : undefined;
  const withdrawal = old ? [resolved('proposalWithdrawn', old)] : [];
  const answer = (status: WriteAnswer['status'], id?: string): WriteAnswer =>
    answerOf(change, { status, id, replaced: old?.id }, facts);

  if (changesNothing(change)) return { events: withdrawal, answer: answer('unchanged') };
  if (identical) return { events: withdrawal, answer: answer('proposed', identical) };
  if (!amended && facts.vault.pending().length >= LIMITS.pendingPerAgent) {
    return refuse(
      'tooManyProposals',
      'You have reached the limit of 10,000 pending proposals.',
      'Withdraw some, or wait until the person has reviewed them.',
    );
  }
  const proposal: Proposal = {
    ...(facts.stamps[0] as Position),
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

/** `replaced` is a proposal that this write withdraws. */
function answerOf(
  { path, newPath, operation }: Change,
  { status, id, replaced }: { status: WriteAnswer['status']; id?: string; replaced?: string },
  { vault }: Facts,
): WriteAnswer {
  const pending = vault
    .pendingOn(path)
    .map((other) => other.id)
    .filter((other) => other !== id && other !== replaced);
  const message =
    MESSAGES[status] +
    (replaced ? ` Proposal ${replaced} is withdrawn.` : '') +
    (status === 'proposed' && pending.length > 0 ? OTHERS_PENDING : '');
  if (status === 'unchanged') return { status, path, pending, message };
  return { status, id, path, newPath, operation, pending, message };
}
