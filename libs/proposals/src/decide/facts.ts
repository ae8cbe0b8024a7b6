import type { Lock } from '../answers';
import type { StateEvent } from '../events';
import type { Key } from '../key';
import type { Notes } from '../note-state';
import type { Change, Proposal, ProposalSummary } from '../proposal';

/** All that a decision may depend on. The worker answers these from the disk as it is now. */
export interface Facts extends Notes {
  now: number;
  /** The id and timestamp for one more new proposal. */
  stamp(): { id: string; timestamp: string };
  nearNames(path: string): string[];
  proposal(id: string): Proposal | undefined;
  /** Oldest first; every agent's if none is named. */
  pending(agentLabel?: string): readonly ProposalSummary[];
  pendingOn(path: string, agentLabel: string): readonly ProposalSummary[];
  /** The id of that agent's pending proposal of the very same change. */
  identicalTo(change: Change, agentLabel: string): string | undefined;
  lockOn(path: string): Lock | null;
  key(label: string): Key | undefined;
}

export interface NoteWrite {
  change: Change;
  agentLabel: string;
}

/** With a `write`, the events and the answer hold only once that write is committed. */
export interface Decision<Answer = object> {
  write?: NoteWrite;
  events: StateEvent[];
  answer: Answer;
}
