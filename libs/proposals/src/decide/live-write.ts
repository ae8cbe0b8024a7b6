import type { WriteAnswer } from '../answers';
import type { CommandOf } from '../commands';
import { sameLabel } from '../key';
import { isRefused, type Refused, refuse } from '../refusal';
import { changesNothing, draftChange } from './draft';
import type { Decision, Facts } from './facts';
import { lockEventsAfter, softLocked } from './locks';
import { writeAnswer } from './write-answer';

export function writeLive(
  command: CommandOf<'writeLive'>,
  facts: Facts,
): Decision<WriteAnswer> | Refused {
  const { agentLabel } = command;
  if (command.amend !== undefined) {
    return refuse('invalidArguments', 'amend is for proposals, and this key writes at once.');
  }
  const change = draftChange(command, facts);
  if (isRefused(change)) return change;
  if (changesNothing(change)) {
    return { events: [], answer: writeAnswer(change, { status: 'unchanged', agentLabel }, facts) };
  }

  const held = facts.lockOn(change.path);
  if (held && !sameLabel(held.holder, agentLabel)) return softLocked(change.path, held);

  return {
    write: { change, agentLabel },
    events: lockEventsAfter(change, held),
    answer: writeAnswer(change, { status: 'applied', agentLabel }, facts),
  };
}
