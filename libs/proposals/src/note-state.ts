import type { Refusal } from './refusal';

/** What is at a path. `path` is spelled as on disk, or as a new note there would be. */
export type NoteState =
  | { kind: 'present'; path: string; text: string; version: string }
  /** `badName` says why no note may be made there. */
  | { kind: 'absent'; path: string; badName?: Refusal }
  | { kind: Obstacle; path: string; error: Refusal };

/**
 * - `unreadable`: a file, but an attachment, too large or not UTF-8
 * - `occupied`: a folder, or a file in a folder's place
 * - `ambiguous`: several files that could be meant
 * - `symlink`: the last part is one
 * - `notAllowed`: outside the vault, hidden, or through a symlink
 * - `unknown`: the disk would not say, as when permission is refused
 */
export type Obstacle =
  'unreadable' | 'occupied' | 'ambiguous' | 'symlink' | 'notAllowed' | 'unknown';

export interface Notes {
  note(path: string): NoteState;
  /** Like `note`, but the source itself is not in the way, so that a move can change its case. */
  destination(newPath: string, source: string): NoteState;
}
