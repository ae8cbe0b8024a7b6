import type { PathMap } from '#markdown';
import type { Actor, AccessRules, Refusal, StateEvent } from '#proposals';
import type { Attributes } from '../disk/attributes';

/** One change to one file of the vault. `before` and `after` are fingerprints, never text. */
export type Step = {
  /** The name, in the staging folder, of the new text or of the file that is taken away. */
  staged: string;
  path: string;
  /** The inode of the file that the step puts in place. */
  inode: string;
} & (
  | { kind: 'create'; after: string }
  /** `displaces` is the inode that the note had. A log of format 3 or older lacks it. */
  | { kind: 'replace'; before: string; after: string; displaces?: string }
  /** A file that is not read has no `before`, nor has a dot file or a symlink. */
  | { kind: 'move'; before?: string; to: string }
  /** `to` is the place in `.trash`. There is none if it `discards` the file, or if a create holds the note's next text. */
  | { kind: 'delete'; before?: string; to?: string; discards?: true }
);

/** It has the attributes of the folder which it stands for, if there is one. */
export type Folder = { path: string } & Partial<Attributes>;

export interface Transaction {
  type: 'transactionStarted';
  id: string;
  steps: Step[];
  newFolders?: Folder[];
  /** They are removed if the steps leave them empty. */
  oldFolders?: Folder[];
  onCommit: StateEvent[];
  /** It rewrites one file's links after the command's own transaction. */
  relinking?: true;
  /** In memory only: the log has it as an event of its own. */
  verdict?: Verdict;
}

export type Verdict =
  | { type: 'transactionCommitted'; id: string }
  /** `diskFull` if that was the cause. */
  | { type: 'transactionRolledBack'; id: string; refusal: Refusal; diskFull?: boolean };

export interface RelinkingPlan {
  type: 'relinkingPlanned';
  map: PathMap;
  /** The files whose links may have to be rewritten. */
  paths: string[];
  actor: Actor;
  /** The folder rules of the key that writes live, if it has any. */
  folderRules?: AccessRules;
}

export type RelinkingEvent = RelinkingPlan | { type: 'relinkingSkipped'; paths: string[] };

/** A note's original file, in the staging folder, gets the note's text and then its place again. */
export type WriteBack = Step & {
  kind: 'replace';
  /** The inode of the file that holds the note's place meanwhile. */
  standIn: string;
};

export type LoggedEvent =
  | StateEvent
  | Transaction
  | Verdict
  | RelinkingEvent
  | { type: 'writeBackStarted'; steps: WriteBack[] };

export function isCommitted(verdict: Verdict | undefined): boolean {
  return verdict?.type === 'transactionCommitted';
}

/** Where the step puts a file, if it puts one anywhere. */
export function targetOf(step: Step): string | undefined {
  return step.kind === 'move' || step.kind === 'delete' ? step.to : step.path;
}

/** The paths that the transactions change. */
export function pathsOf(transactions: readonly Transaction[]): string[] {
  const steps = transactions.flatMap((each) => each.steps);
  return [...new Set(steps.flatMap((step) => [step.path, targetOf(step) ?? step.path]))];
}
