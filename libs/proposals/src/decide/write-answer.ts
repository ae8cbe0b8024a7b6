import type { WriteAnswer } from '../answers';
import type { Change } from '../proposal';
import type { Facts } from './facts';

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

interface Outcome {
  status: WriteAnswer['status'];
  agentLabel: string;
  id?: string;
  /** A proposal that this write withdraws. */
  replaced?: string;
}

export function writeAnswer(change: Change, outcome: Outcome, facts: Facts): WriteAnswer {
  const { status, agentLabel, id, replaced } = outcome;
  const { path, newPath, operation } = change;
  const pending = facts
    .pendingOn(path, agentLabel)
    .map((other) => other.id)
    .filter((other) => other !== id && other !== replaced);
  const message =
    MESSAGES[status] +
    (replaced ? ` Proposal ${replaced} is withdrawn.` : '') +
    (status === 'proposed' && pending.length > 0 ? OTHERS_PENDING : '');
  if (status === 'unchanged') return { status, path, pending, message };
  return { status, id, path, newPath, operation, pending, message };
}
