// What the gateway answers, as the page and the CLI see it.
import type { NoteChange, Operation, Proposal, ProposalSummary, StaleReason } from './proposal';
import type { Refused } from './refusal';

export type KeyMode = 'read' | 'propose' | 'write';
export type OnConflict = 'keep' | 'withdraw';

/** The holder of a lock that the person took. No key can have this label. */
export const PERSON = '(person)';

export interface Lock {
  holder: string;
  expiresAt: string;
}

export interface WriteAnswer {
  status: 'proposed' | 'applied' | 'unchanged';
  id?: string;
  path: string;
  newPath?: string;
  operation?: Operation;
  /** For a changeset, how many files it changes. */
  files?: number;
  /** Opens the proposal in the review page. */
  reviewUrl?: string;
  pending: string[];
  message: string;
  rewritten?: string[];
  skipped?: string[];
}

export type ListedProposal = ProposalSummary & { staleReason: StaleReason | null };

export interface ProposalList {
  proposals: ListedProposal[];
  total: number;
  nextCursor?: string;
}

export type ProposalDetail = Proposal &
  NoteChange & {
    files: number;
    staleReason: StaleReason | null;
    diff: string;
    overlaps: string[];
    affectedLinks: string[];
    lock: Lock | null;
    /** The note's text now, if it has drifted and can be read as text. */
    current?: string;
    /** The index is still being built, so `affectedLinks` may lack files. */
    incomplete?: true;
  };

export interface Accepted {
  id: string;
  status: 'accepted';
  path: string;
  rewritten: string[];
  skipped: string[];
}

export interface Rejected {
  id: string;
  status: 'rejected';
}

export interface BatchAnswer<Answer> {
  results: (Answer | ({ id: string } & Refused))[];
}

export interface ReconcileResult {
  id: string;
  path: string;
  outcome: 'kept' | 'alreadyApplied' | 'reissued' | 'withdrawn';
  staleReason?: StaleReason;
  newId?: string;
}

export interface ReconcileAnswer {
  results: ReconcileResult[];
}

export type Timing = { every: string } | { cron: string; timezone: string };

export type ScheduleAnswer = Timing & {
  onConflict: OnConflict;
  nextRunAt: string;
  lastRunAt?: string;
};

export interface IssuedKey {
  label: string;
  mode: KeyMode;
  token: string;
}

export interface KeyList {
  keys: { label: string; mode: KeyMode; createdAt: string; schedule: ScheduleAnswer | null }[];
}

export interface LockAnswer {
  path: string;
  lock: Lock | null;
}

export interface LockList {
  locks: ({ path: string } & Lock)[];
}

export type Resolution = 'accepted' | 'rejected' | 'withdrawn' | 'reissued';

/** A server-sent event. `type` is both the event's name and a field of its JSON data. */
export type Announcement =
  | { type: 'proposalFiled'; id: string; path: string }
  | { type: 'proposalResolved'; id: string; path: string; outcome: Resolution }
  | { type: 'noteChanged'; path: string };

export interface Health {
  status: 'ok' | 'unavailable';
  redis: 'up' | 'down';
  worker: 'up' | 'down';
  index: 'building' | 'ready';
  indexProgress?: { done: number; total: number };
  /** `rename` where the file system has no atomic exchange or no hard links. */
  writeMethod?: 'exchange' | 'rename';
  /** Names of the files in `.lettuce/proposals/` that cannot be parsed. */
  unreadableProposals: string[];
  /** Anything else that the person should know, a sentence each. */
  problems: string[];
}

export interface ServerInfo {
  vault: string;
  version: string;
  /** How to run this installation's `lettuce`, by absolute paths. */
  cli: { node: string; script: string };
}
