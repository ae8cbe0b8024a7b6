// The list of proposals and the review of one, as the page and the CLI are given them.
import type { Lock } from '../answers';
import type { ProposalSummary, StaleReason } from '../proposal';
import type { NoteChange, StoredChange, StoredChangeset } from '../stored-proposal';
import type { Warning } from './warning';

export type ListedProposal = ProposalSummary & {
  /** For a changeset, the reason of its first stale change. */
  staleReason: StaleReason | null;
  /** What a changeset does, in a sentence. */
  summary?: string;
  /** The folders that hold a changeset's files, before or after. */
  inFolders?: string[];
  /** One of a changeset's files is in no folder. */
  inRoot?: true;
  /** How many files a changeset deletes. */
  deletes?: number;
  /** As in the proposal's detail, but left out if empty. */
  revealedTo?: string[];
  /** `reveals`, and the warnings that follow from the proposal's own texts. Left out if empty. */
  warnings?: Pick<Warning, 'kind' | 'text'>[];
};

export interface ProposalList {
  proposals: ListedProposal[];
  total: number;
  nextCursor?: string;
}

/** What accepting a proposal would do to the vault's links. */
export interface LinkReport {
  /** The files whose links would be rewritten or would break. */
  affectedLinks: string[];
  /** Those of `affectedLinks` in which a link to a file, heading or block would break. */
  danglingLinks: string[];
  /** Links that the proposal adds to the note at `path`, and that would lead nowhere. */
  brokenLinks: { path: string; target: string }[];
  /** Files that keep an old name where it is not rewritten, as in a query. */
  mentions: string[];
  /** Links that would stay as they are written, but lead to a namesake. Left out if empty. */
  divertedLinks?: { path: string; target: string; leadsTo: string }[];
}

interface Review extends LinkReport {
  warnings: Warning[];
  staleReason: StaleReason | null;
  overlaps: string[];
  /** Other proposals on the files whose links this one rewrites. Left out if empty. */
  linkOverlaps?: string[];
  /** What reconciling would do now. Left out if the proposal is fresh, or too large to try. */
  reconcileOutcome?: 'kept' | 'alreadyApplied' | 'reissued';
  /** The labels of the keys that would see a moved file which is hidden from them now. */
  revealedTo: string[];
  lock: Lock | null;
  /** The note that `lock` is on. */
  lockedPath?: string;
  /** For each list that was cut short, how many items it lacks. */
  omitted?: Partial<Record<keyof LinkReport | 'lostText', number>>;
  /** The index is still being built, so the lists of links may lack some. */
  incomplete?: true;
}

export type NoteDetail = ProposalSummary &
  NoteChange &
  Review & {
    diff: string;
    /** The passages of `before` that are lost. */
    leaving?: Passage[];
    /** The note's text now, if it has drifted and can be read as text. */
    current?: string;
  };

export type ChangesetDetail = ProposalSummary &
  Omit<StoredChangeset, 'changes'> &
  Review & {
    summary: string;
    changes: ListedChange[];
    /** Every change is in one group. They are in reading order: the files that differ come first. */
    groups: ChangeGroup[];
    lostText: LostText[];
    /** Text moves between notes, and all that is removed arrives unaltered: "No text is lost". */
    keepsAllText?: true;
  };

/** Files with the same change, or one file whose change is its own. */
export interface ChangeGroup {
  /** Such as "#a to #b in 1,999 notes". Left out for a file on its own. */
  text?: string;
  /** Positions in `changes`, from 0. The first one's diff stands for all. */
  changes: number[];
}

export type ProposalDetail = NoteDetail | ChangesetDetail;

export interface LineCounts {
  added: number;
  removed: number;
  /** Of the removed lines, those that reappear in another note, and those with lost text. */
  moved: number;
  lost: number;
}

/** One change of a changeset, without its texts. */
export interface ListedChange {
  operation: StoredChange['operation'];
  path: string;
  newPath?: string;
  staleReason: StaleReason | null;
  /** The file that this delete redirects its links to, if that is gone. */
  missingTarget?: string;
  /** A note has `lines`. */
  lines?: LineCounts;
  /** An attachment's bytes now, unless it is created, and afterwards, if it is written. */
  size?: number;
  newSize?: number;
  linksOnly?: true;
  /** The change is exactly what renaming one tag would do. */
  tagOnly?: true;
}

/** Removed text that none of the changeset's notes has afterwards. */
export interface LostText {
  /** The position, from 0, of the change that removes it. */
  change: number;
  path: string;
  line: number;
  text: string;
}

/** Lines `first` to `last` of a text, counted from 1. */
export interface Passage {
  first: number;
  last: number;
  /** The note that the text went to or came from. Null if it is lost. */
  path: string | null;
  /** The characters that the other note lacks. All the rest of a moved passage is there exactly. */
  differs?: Mark[];
}

/** Part of a line. `from` and `to` count UTF-16 units from its start, as `slice` does. */
export interface Mark {
  line: number;
  from: number;
  to: number;
}

/** One change with its texts. */
export type ChangeDetail = StoredChange & {
  staleReason: StaleReason | null;
  diff: string;
  current?: string;
  missingTarget?: string;
  /** The passages of `before` that leave the note, and of `after` that arrive from another. */
  leaving?: Passage[];
  arriving?: Passage[];
};
