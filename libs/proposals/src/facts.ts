import type { PathMap } from '#markdown';
import type { Access, AccessRules, StillHidden } from './keys/access';
import type { Lock } from './answers';
import type { StateChange, StateEvent } from './events';
import type { Key } from './keys/key';
import type { Notes } from './note-state';
import type { Actor } from './keys/principal';
import type { Change, Effect, FolderChange, Position, Proposal, ProposalSummary } from './proposal';
import type { Refused } from './refusal';
import type { Applied } from './undo/receipt';

/** The vault as one principal may see it. */
export interface VaultFacts {
  readonly access: Access;
  readonly files: FileFacts;
  readonly proposals: ProposalFacts;
  readonly index: IndexFacts;
  /** The view in which that agent's proposals are reconciled. */
  asOwner(agentLabel: string): VaultFacts;
  lockOn(path: string, now: number): Lock | null;
  key(label: string): Key | undefined;
  /** What has left a hidden folder and stays hidden from the key. Empty unless the person asks. */
  stillHidden(key: Key): StillHidden[];

  // These two use the whole index, hidden files included.
  /** Whether it affects links in such a way that even a key which may write it must propose it. */
  needsReview(effect: Effect): boolean;
  /** The effect as it is to be proposed. Its texts may name hidden files: never answer with them. */
  withActualLinks(effect: Effect): Effect;
}

export interface FileFacts extends Notes {
  /** A folder's path as it is on disk, as far as it exists. The vault's own is empty. */
  folder(path: string, vacated?: ReadonlySet<string>): string | Refused;
  /** The visible files at any depth, but no more than `max`; undefined if it is no folder. */
  filesIn(folder: string, max: number): string[] | undefined;
  /** When the file last changed, or if it is gone the folder that held it. */
  changedAt(path: string): number;
  /** The folder's path as the disk spells it, if it exists. */
  existingFolder(path: string): string | undefined;
  nearFolders(path: string): string[];
}

/** `indexNeedOf` says when the index must first catch up with the disk. */
export interface IndexFacts {
  nearNames(path: string): string[];
  filesNamed(key: string): readonly string[];
  filesLinkingTo(keys: Iterable<string>): string[];
  notesTagged(tag: string): string[];
  /** The notes that may hold these words, one after the other. */
  notesNaming(words: string): string[];
  /** The bases, and the notes that may have one in a fenced block. */
  notesWithBases(): string[];
  /** The notes with exactly this text that have come to their paths since that time. */
  arrivals(text: string, since: number): string[];
}

/** To an agent, another's proposal does not exist. */
export interface ProposalFacts {
  get(id: string): Proposal | undefined;
  summary(id: string): ProposalSummary | undefined;
  /** Oldest first. */
  pending(agentLabel?: string): readonly ProposalSummary[];
  /** The total size of the pending proposals' files. */
  pendingBytes(): number;
  /** The pending proposals on a note, or with a closing slash, on anything in a folder. */
  pendingOn(path: string): readonly ProposalSummary[];
  /** The id of that agent's pending proposal with the very same effect. */
  identicalTo(effect: Effect, agentLabel: string): string | undefined;
}

/** All that a decision may depend on. */
export interface Facts {
  vault: VaultFacts;
  now: number;
  /** A fresh id, and a timestamp, for the nth proposal that the command files, counted from 0. */
  newPosition: (nth: number) => Position;
}

export type Write = Change & {
  /** The note's new last writer. Null clears that, and undefined keeps it. */
  agentLabel?: string | null;
  /** A delete that puts nothing in the trash. */
  discards?: true;
};

/** Files that change together: all of them, or none. */
export interface TransactionPlan {
  writes: Write[];
  folders: FolderChange[];
  /** For an undo: the folders that the accept made and removed. `folders` then moves only keys' rules. */
  undoes?: Pick<Applied, 'newFolders' | 'oldFolders' | 'revealsNothing'>;
  /** What the links in other files have to follow after the commit. */
  relink?: {
    map: PathMap;
    /** The transaction's own files, under their old and new paths. They are not searched for links. */
    ownPaths: string[];
    /** The files in `ownPaths` whose own links must still be rewritten. */
    rewriteToo: string[];
    /** The files in `ownPaths` whose links could not be rewritten, to be reported. */
    skipped: string[];
    /** For a live write by a key with folder rules, which bound the rewrites too. */
    folderRules?: AccessRules;
  };
}

/** With a `transaction`, the events and the answer hold only once that is committed. */
export interface Decision<Answer = object> {
  transaction?: TransactionPlan;
  events: StateChange[];
  answer: Answer;
  /** The proposal that is resolved, if the answer is to have a receipt for undoing that. */
  receiptFor?: Proposal;
}

/** A decision that names who made it, in itself and in each event. */
export type SignedDecision = Omit<Decision, 'events'> & { events: StateEvent[]; actor: Actor };
