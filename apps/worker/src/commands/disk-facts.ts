import { randomUUID } from 'node:crypto';
import type { Facts } from '#proposals';
import type { Vault } from '#vault';

/** A pending proposal further ahead than this came from a wrong clock, and is not followed. */
const CLOCK_SLACK_MS = 60_000;

/** Gives the decider its facts, each read from the disk when it is asked for. */
export class DiskFacts {
  private lastStamp?: number;

  constructor(private readonly vault: Vault) {}

  at(now: number): Facts {
    const { notes, proposals, state, index } = this.vault;
    return {
      now,
      stamp: () => ({ id: randomUUID(), timestamp: this.nextTimestamp(now) }),
      note: (path) => notes.note(path),
      destination: (newPath, source) => notes.destination(newPath, source),
      nearNames: (path) => index.nearNames(path),
      proposal: (id) => proposals.get(id),
      pending: (agentLabel) => proposals.pending(agentLabel),
      pendingOn: (path, agentLabel) => proposals.pendingOn(path, agentLabel),
      identicalTo: (change, agentLabel) => proposals.identicalTo(change, agentLabel),
      lockOn: (path) => state.lockOn(path, now),
      key: (label) => state.key(label),
    };
  }

  private nextTimestamp(now: number): string {
    this.lastStamp ??= this.vault.proposals
      .pending()
      .map(({ timestamp }) => Date.parse(timestamp))
      .findLast((time) => time < now + CLOCK_SLACK_MS);
    this.lastStamp = Math.max(now, (this.lastStamp ?? 0) + 1);
    return new Date(this.lastStamp).toISOString();
  }
}
