// What the gateway answers, as the page and the CLI see it. The answers of a review are in `review/`.
import type { FolderRule, KeyMode, StillHidden } from './keys/access';
import type { Operation, StaleReason } from './proposal';
import type { Refused } from './refusal';
import type { Warning } from './review/warning';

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
  /** Added by the gateway to every answer, from what the key can see. */
  warnings?: Warning[];
}

export interface EmbeddedNote {
  path: string;
  text: string;
  /** The note, or the section that was asked for, goes on after `text`. */
  partial: boolean;
}

/** What undoes a decision, when it is posted to `/undo`. Only the server looks inside. */
export type Receipt = Record<string, unknown>;

export interface Accepted {
  id: string;
  status: 'accepted';
  path: string;
  /** For a changeset, how many files it changed. */
  files?: number;
  rewritten: string[];
  skipped: string[];
  /** Given if it was asked for, and fits in a request. */
  undo?: Receipt;
}

export interface Rejected {
  id: string;
  status: 'rejected';
  undo?: Receipt;
}

/** The answer to an undo. `id` is the proposal that is pending again. */
export interface Undone {
  id: string;
  status: 'pending';
  path: string;
}

/** The ids of the two proposals that take a changeset's place. */
export interface SplitAnswer {
  picked: string;
  rest: string;
}

export interface Withdrawn {
  id: string;
  status: 'withdrawn';
  /** If only some files were withdrawn, the proposal that holds the rest. */
  newId?: string;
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
  /** The files that could not be carried over. */
  conflicts?: string[];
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

export interface KeyAnswer {
  label: string;
  mode: KeyMode;
  rules: FolderRule[];
}

export interface IssuedKey extends KeyAnswer {
  token: string;
}

export interface ListedKey extends KeyAnswer {
  createdAt: string;
  schedule: ScheduleAnswer | null;
  /** The folders of its rules that are gone. Such a rule applies again once its folder is back. */
  missingFolders: string[];
  stillHidden: StillHidden[];
  /** The OAuth clients that act as this key, if there are any. */
  clients?: { name?: string; redirectHost: string; grantedAt: string }[];
}

export interface KeyList {
  keys: ListedKey[];
}

/** What the consent screen shows of a client that asks for access. */
export interface ConsentRequest {
  clientName?: string;
  redirectHost: string;
  /** Whether that host is the browser's own machine, where any program may be listening. */
  isLoopback: boolean;
  /** The label of the key, if the request has been allowed already. */
  allowedAs?: string;
}

export interface ConsentAnswer {
  /** Where the browser goes next, on its way back to the client. */
  returnTo: string;
}

export interface FolderList {
  /** Parents first. The vault's own folder is `/`, and `notes` counts those directly in each. */
  folders: { path: string; notes: number }[];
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
  | { type: 'noteChanged'; path: string }
  /** The key's rules have changed, or it has been revoked. */
  | { type: 'keyChanged'; label: string };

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
  /** Tells the vault from others, also once it has moved and taken its state along. */
  id: string;
  version: string;
  /** How to run this installation's `lettuce`, by absolute paths. */
  cli: { node: string; script: string; wslDistro?: string };
  /** `LETTUCE_PUBLIC_URL`, if it is set. */
  publicUrl?: string;
  /** What a client's guard closes besides the vault: the state folder and Redis's socket. */
  privatePaths: string[];
  /** The folder of the working copies, which a guard closes too. */
  copies: string;
}
