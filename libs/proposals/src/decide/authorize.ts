import type { KeyMode } from '../answers';
import type { Command } from '../commands';
import { allows } from '../key';
import { type Refused, refuse } from '../refusal';
import type { Facts } from './facts';

/** Who may send each command. For `key`, the least mode that it needs. */
const PERMISSIONS: Record<Command['type'], { person?: true; schedule?: true; key?: KeyMode }> = {
  write: { key: 'propose' },
  withdraw: { key: 'propose' },
  accept: { person: true },
  reject: { person: true },
  reconcile: { person: true, key: 'propose' },
  runSchedule: { schedule: true },
  lock: { person: true, key: 'write' },
  unlock: { person: true, key: 'write' },
  createKey: { person: true },
  rotateKey: { person: true },
  revokeKey: { person: true },
  setSchedule: { person: true },
  removeSchedule: { person: true },
};

/** Checks the principal as it is now: its key may have been revoked while the command waited. */
export function authorize({ type, principal }: Command, { vault }: Facts): Refused | undefined {
  const permitted = PERMISSIONS[type];
  if (principal.kind !== 'key') {
    if (permitted[principal.kind]) return undefined;
    return refuse('forbidden', `The ${principal.kind} may not ${type}.`);
  }
  const key = vault.key(principal.label);
  if (key?.hash !== principal.hash) {
    return refuse(
      'unauthorized',
      'The key was rotated or revoked before this could run. Nothing has changed.',
      'Ask the person for a new token.',
    );
  }
  if (permitted.key && allows(key.mode, permitted.key)) return undefined;
  return refuse('forbidden', `A ${key.mode} key may not ${type}.`);
}
