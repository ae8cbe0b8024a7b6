import type { PathMap } from '#markdown';
import type { Lock } from '../answers';
import type { StateChange, StateEvent } from '../events';
import type { Key } from '../key';
import type { Notes } from '../note-state';
import type { Actor } from '../principal';
import type { Change, Position, Proposal, ProposalSummary } from '../proposal';

/** The vault as one principal may see it. To an agent, another's proposal does not exist. */
export interface VaultFacts extends Notes {
  nearNames(path: string): string[];
  proposal(id: string): Proposal | undefined;
  /** Oldest first. */
  pending(agentLabel?: string): readonly ProposalSummary[];
  pendingOn(path: string): readonly ProposalSummary[];
  /** The id of that agent's pending proposal of the very same change. */
  identicalTo(change: Change, agentLabel: string): string | undefined;
  lockOn(path: string, now: number): Lock | null;
  key(label: string): Key | undefined;
}

/** No command files more proposals than this. */
export const MAX_FILED = 20;

/** All that a decision may depend on. */
export interface Facts {
  vault: VaultFacts;
  now: number;
  /** The ids and timestamps for the proposals that the command files, `MAX_FILED` of them. */
  stamps: readonly Position[];
}

/** `agentLabel` becomes the note's last writer. Without it, the last writer stays. */
export type Write = Change & { agentLabel?: string };

/** Files that change together: all of them, or none. */
export interface TransactionPlan {
  writes: Write[];
  /** What the links in all other files have to follow after the commit. */
  relink?: {
    map: PathMap;
    /** Written files whose own links have yet to follow too. */
    also?: string[];
    /** Written files whose links could not be rewritten, to be reported. */
    skipped?: string[];
  };
}

/** With a `transaction`, the events and the answer hold only once that is committed. */
export interface Decision<Answer = object> {
  transaction?: TransactionPlan;
  events: StateChange[];
  answer: Answer;
}

/** A decision that names who made it, in itself and in each event. */
export type SignedDecision = Omit<Decision, 'events'> & { events: StateEvent[]; actor: Actor };

/** The transaction of one change. A move takes its links along. */
export function transactionFor(change: Change, agentLabel: string): TransactionPlan {
  const writes = [{ ...change, agentLabel }];
  if (change.operation !== 'move') return { writes };
  const map = { moves: [{ from: change.path, to: change.newPath }] };
  return { writes, relink: { map, also: change.before ? [change.newPath] : [] } };
}
