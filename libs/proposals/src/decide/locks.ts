import { type Lock, type LockAnswer, PERSON } from '../answers';
import type { CommandOf } from '../commands';
import type { StateChange } from '../events';
import { sameLabel } from '../key';
import { LIMITS } from '../limits';
import { noteNotFound } from '../not-found';
import { labelOf } from '../principal';
import type { Change } from '../proposal';
import type { Refused } from '../refusal';
import type { Decision, Facts } from './facts';

export function lock(command: CommandOf<'lock'>, facts: Facts): Decision<LockAnswer> | Refused {
  const { principal, ttlSeconds = LIMITS.defaultLockSeconds } = command;
  const holder = labelOf(principal);
  const note = facts.vault.note(command.path);
  const { path } = note;
  if (note.kind === 'absent') return noteNotFound(path, facts.vault);
  if (note.kind !== 'present') return { error: note.error };

  const held = facts.vault.lockOn(path, facts.now);
  if (held && !sameLabel(held.holder, holder)) return softLocked(path, held);

  const taken = { holder, expiresAt: new Date(facts.now + ttlSeconds * 1000).toISOString() };
  return { events: [{ type: 'noteLocked', path, lock: taken }], answer: { path, lock: taken } };
}

/** The note need not exist: another program may have removed it while it was locked. */
export function unlock(command: CommandOf<'unlock'>, facts: Facts): Decision<LockAnswer> | Refused {
  const note = facts.vault.note(command.path);
  const { path } = note;
  const held = facts.vault.lockOn(path, facts.now);
  if (!held && 'error' in note) return { error: note.error };
  const { principal } = command;
  if (held && principal.kind !== 'person' && !sameLabel(held.holder, principal.label)) {
    return softLocked(path, held);
  }
  return { events: held ? [{ type: 'noteUnlocked', path }] : [], answer: { path, lock: null } };
}

/** A lock follows a move and ends with a delete. */
export function lockEventsAfter(change: Change, held: Lock | null): StateChange[] {
  if (!held || change.operation === 'create' || change.operation === 'modify') return [];
  const released: StateChange = { type: 'noteUnlocked', path: change.path };
  if (change.operation === 'delete') return [released];
  return [released, { type: 'noteLocked', path: change.newPath, lock: held }];
}

export function softLocked(path: string, held: Lock, hint = 'Try again after that.'): Refused {
  const holder = held.holder === PERSON ? 'the person' : held.holder;
  const message = `${path} is locked by ${holder} until ${held.expiresAt}.`;
  return { error: { code: 'softLocked', message, hint, ...held } };
}
