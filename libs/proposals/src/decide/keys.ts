import type { ScheduleAnswer } from '../answers';
import type { Answers, CommandOf } from '../commands';
import { isRefused, type Refused, refuse } from '../refusal';
import { describeSchedule, readTiming } from '../schedule';
import type { Decision, Facts } from './facts';

export function createKey(
  { label, mode, hash }: CommandOf<'createKey'>,
  facts: Facts,
): Decision<Answers['createKey']> | Refused {
  const taken = facts.vault.key(label);
  if (taken) {
    return refuse(
      'labelTaken',
      `There is already a key labelled ${taken.label}.`,
      'Choose another label, or rotate that key to get a new token for it.',
    );
  }
  const key = { label, mode, hash, createdAt: new Date(facts.now).toISOString() };
  return { events: [{ type: 'keyCreated', key }], answer: { label, mode } };
}

export function rotateKey(
  { label, hash }: CommandOf<'rotateKey'>,
  facts: Facts,
): Decision<Answers['rotateKey']> | Refused {
  const key = facts.vault.key(label);
  if (!key) return keyNotFound(label);
  return {
    events: [{ type: 'keyRotated', key: { ...key, hash } }],
    answer: { label: key.label, mode: key.mode },
  };
}

export function revokeKey(
  { label }: CommandOf<'revokeKey'>,
  facts: Facts,
): Decision<Answers['revokeKey']> | Refused {
  const key = facts.vault.key(label);
  if (!key) return keyNotFound(label);
  return {
    events: [{ type: 'keyRevoked', label: key.label }],
    answer: { label: key.label, status: 'revoked' },
  };
}

export function setSchedule(
  command: CommandOf<'setSchedule'>,
  facts: Facts,
): Decision<ScheduleAnswer> | Refused {
  const timing = readTiming(command, facts.now);
  if (isRefused(timing)) return timing;
  const key = facts.vault.key(command.label);
  if (!key) return keyNotFound(command.label);
  const setAt = new Date(facts.now).toISOString();
  const schedule = { ...timing, onConflict: command.onConflict ?? 'keep', setAt };
  return {
    events: [{ type: 'scheduleChanged', key: { ...key, schedule } }],
    answer: describeSchedule(schedule, facts.now),
  };
}

export function removeSchedule(
  { label }: CommandOf<'removeSchedule'>,
  facts: Facts,
): Decision<Answers['removeSchedule']> | Refused {
  const found = facts.vault.key(label);
  if (!found) return keyNotFound(label);
  const { schedule, ...key } = found;
  return {
    events: schedule ? [{ type: 'scheduleChanged', key }] : [],
    answer: { label: key.label, schedule: null },
  };
}

function keyNotFound(label: string): Refused {
  return refuse('keyNotFound', `There is no key labelled ${label}.`, 'List the keys.');
}
