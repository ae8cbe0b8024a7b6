import { type Lock, PERSON } from '../answers';
import type { Decider } from '../commands';
import type { StateChange } from '../events';
import { forbiddenBelow } from '../forbidden';
import { sameLabel } from '../keys/key';
import { LIMITS } from '../limits';
import { noteNotFound } from '../not-found';
import type { NoteState } from '../note-state';
import { labelOf, type Principal } from '../keys/principal';
import type { Change } from '../proposal';
import type { Refused } from '../refusal';
import type { Facts, VaultFacts } from '../facts';

const OVERRIDE_HINT = 'Wait until then, release the lock, or override it.';

export const lock: Decider<'lock'> = (command, facts) => {
  const { principal, ttlSeconds = LIMITS.defaultLockSeconds } = command;
  const holder = labelOf(principal);
  const note = facts.vault.files.note(command.path);
  const { path } = note;
  const forbidden = forbiddenToLock(note, facts.vault);
  if (forbidden) return forbidden;
  if (note.kind === 'absent') return noteNotFound(path, facts.vault);
  if (note.kind !== 'present') return { error: note.error };

  const held = facts.vault.lockOn(path, facts.now);
  if (held && !sameLabel(held.holder, holder)) return softLocked(path, held);

  const taken = { holder, expiresAt: new Date(facts.now + ttlSeconds * 1000).toISOString() };
  return { events: [{ type: 'noteLocked', path, lock: taken }], answer: { path, lock: taken } };
};

/** The note need not exist: another program may have removed it while it was locked. */
export const unlock: Decider<'unlock'> = (command, facts) => {
  const note = facts.vault.files.note(command.path);
  const { path } = note;
  const forbidden = forbiddenToLock(note, facts.vault);
  if (forbidden) return forbidden;
  const held = facts.vault.lockOn(path, facts.now);
  if (!held && 'error' in note) return { error: note.error };
  const { principal } = command;
  if (held && principal.kind !== 'person' && !sameLabel(held.holder, principal.label)) {
    return softLocked(path, held);
  }
  return { events: held ? [{ type: 'noteUnlocked', path }] : [], answer: { path, lock: null } };
};

function forbiddenToLock({ kind, path }: NoteState, vault: VaultFacts): Refused | undefined {
  return kind === 'notAllowed' ? undefined : forbiddenBelow('write', vault.access.at(path), path);
}

/**
 * The events by which soft-locks follow a move and end with a delete. Refused if a lock is in the
 * way: for an agent another's, and for the person any that is not overridden.
 */
export function lockEventsFor(
  changes: readonly Change[],
  { principal, overrideLock }: { principal: Principal; overrideLock?: boolean },
  { vault, now }: Facts,
): StateChange[] | Refused {
  const [unlocks, locks]: [StateChange[], StateChange[]] = [[], []];
  for (const { operation, path, newPath } of changes) {
    const lock = vault.lockOn(path, now);
    if (!lock) continue;
    if (principal.kind === 'person') {
      if (!overrideLock) return softLocked(path, lock, OVERRIDE_HINT);
    } else if (!sameLabel(lock.holder, principal.label)) return softLocked(path, lock);
    if (operation === 'move' || operation === 'delete')
      unlocks.push({ type: 'noteUnlocked', path });
    if (operation === 'move') locks.push({ type: 'noteLocked', path: newPath, lock });
  }
  // All locks end first, since notes may swap names.
  return [...unlocks, ...locks];
}

function softLocked(path: string, held: Lock, hint = 'Try again after that.'): Refused {
  const holder = held.holder === PERSON ? 'the person' : held.holder;
  const message = `${path} is locked by ${holder} until ${held.expiresAt}.`;
  return { error: { code: 'softLocked', message, hint, ...held } };
}
