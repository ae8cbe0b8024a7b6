import type { Command } from '../commands';
import type { Refused } from '../refusal';
import type { Decision, Facts } from './facts';
import { createKey, removeSchedule, revokeKey, rotateKey, setSchedule } from './keys';
import { writeLive } from './live-write';
import { lock, unlock } from './locks';
import { propose } from './propose';
import { reconcile, runSchedule } from './reconcile';
import { accept, reject, withdraw } from './resolve';

/** What a command should change, or why it may not. It changes nothing itself. */
export function decide(command: Command, facts: Facts): Decision | Refused {
  switch (command.type) {
    case 'propose':
      return propose(command, facts);
    case 'writeLive':
      return writeLive(command, facts);
    case 'withdraw':
      return withdraw(command, facts);
    case 'accept':
      return accept(command, facts);
    case 'reject':
      return reject(command, facts);
    case 'reconcile':
      return reconcile(command, facts);
    case 'runSchedule':
      return runSchedule(command, facts);
    case 'lock':
      return lock(command, facts);
    case 'unlock':
      return unlock(command, facts);
    case 'createKey':
      return createKey(command, facts);
    case 'rotateKey':
      return rotateKey(command, facts);
    case 'revokeKey':
      return revokeKey(command, facts);
    case 'setSchedule':
      return setSchedule(command, facts);
    case 'removeSchedule':
      return removeSchedule(command, facts);
  }
}
