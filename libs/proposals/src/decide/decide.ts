import type { Accepted, Rejected } from '../answers';
import type { Command, CommandOf, Decider } from '../commands';
import { resolved } from '../events';
import { proposalNotFound } from '../not-found';
import { actorOf } from '../keys/principal';
import { headline } from '../proposal';
import { isRefused, type Refused } from '../refusal';
import { inspect, refusalIfStale } from '../staleness';
import { authorize, type Permission } from '../keys/authorize';
import { spelledAsOnDisk, planTransaction } from '../effects';
import type { Decision, Facts, SignedDecision } from '../facts';
import { addGrant, issueTokens, revokeGrant } from '../keys/grant-commands';
import * as keys from '../keys/key-commands';
import { fileCopy } from './file-copy';
import { lock, lockEventsFor, unlock } from './locks';
import { reconcile, runSchedule } from './reconcile';
import { split } from './split';
import { undo } from './undo';
import { withdraw } from './withdraw';
import { write } from './write';

/** For each command, who may send it and what decides it. */
const COMMANDS: { [Type in Command['type']]: Permission & { decide: Decider<Type> } } = {
  write: { key: 'propose', decide: write },
  fileCopy: { key: 'read', decide: fileCopy },
  withdraw: { key: 'propose', decide: withdraw },
  accept: { person: true, decide: accept },
  reject: { person: true, decide: reject },
  undo: { person: true, decide: undo },
  split: { person: true, decide: split },
  reconcile: { person: true, key: 'propose', decide: reconcile },
  runSchedule: { schedule: true, decide: runSchedule },
  lock: { person: true, key: 'write', decide: lock },
  unlock: { person: true, key: 'write', decide: unlock },
  createKey: { person: true, decide: keys.createKey },
  changeKey: { person: true, decide: keys.changeKey },
  rotateKey: { person: true, decide: keys.rotateKey },
  revokeKey: { person: true, decide: keys.revokeKey },
  setSchedule: { person: true, decide: keys.setSchedule },
  removeSchedule: { person: true, decide: keys.removeSchedule },
  addGrant: { person: true, decide: addGrant },
  issueTokens: { grant: true, decide: issueTokens },
  revokeGrant: { grant: true, decide: revokeGrant },
};

/** What a command should change, or why it may not. It changes nothing itself. */
export function decide(command: Command, facts: Facts): SignedDecision | Refused {
  const row = COMMANDS[command.type] as Permission & { decide: Decider<Command['type']> };
  const decision = authorize(command, row, facts.vault) ?? row.decide(command, facts);
  if (isRefused(decision)) return decision;
  const actor = actorOf(command.principal);
  return { ...decision, actor, events: decision.events.map((event) => ({ ...event, actor })) };
}

function accept(command: CommandOf<'accept'>, facts: Facts): Decision<Accepted> | Refused {
  const { vault } = facts;
  const proposal = vault.proposals.get(command.id);
  if (!proposal) return proposalNotFound(command.id);

  const inspections = inspect(proposal, vault.files);
  if (isRefused(inspections)) return inspections;
  const refresh = `Refresh it with \`lettuce refresh ${proposal.id}\`, or reject it.`;
  const stale = refusalIfStale(proposal, inspections, refresh);
  if (stale) return stale;

  const effect = spelledAsOnDisk(proposal, inspections);
  const lockEvents = lockEventsFor(effect.changes, command, facts);
  if (isRefused(lockEvents)) return lockEvents;

  const { id, agentLabel } = proposal;
  // The answer names a moved folder by its old path, and a lone note by its new one.
  const named = headline(effect);
  const path = named.newPath ?? named.path;
  const files = effect.isChangeset ? effect.changes.length : undefined;
  return {
    transaction: planTransaction(effect, agentLabel),
    events: [resolved('proposalAccepted', proposal), ...lockEvents],
    answer: { id, status: 'accepted', path, files, rewritten: [], skipped: [] },
    receiptFor: command.undo ? proposal : undefined,
  };
}

function reject(command: CommandOf<'reject'>, { vault }: Facts): Decision<Rejected> | Refused {
  const proposal = vault.proposals.get(command.id);
  if (!proposal) return proposalNotFound(command.id);
  return {
    events: [resolved('proposalRejected', proposal)],
    answer: { id: proposal.id, status: 'rejected' },
    receiptFor: command.undo ? proposal : undefined,
  };
}
