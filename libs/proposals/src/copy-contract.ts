// What a working copy and the server tell each other.

/**
 * What a working copy remembers of a file. Of a note it keeps the text. Of any other file it keeps
 * a fingerprint, which stands for the bytes.
 */
export interface Remembered {
  isNote: boolean;
  /** The text or the fingerprint of the file as the command found it in the copy. */
  seen: string;
  /** Where the file is in the vault. Left out for one that a pending proposal creates. */
  originPath?: string;
  /** The text or the fingerprint in the vault. Left out if it is `seen`. */
  origin?: string;
}

/** What the command has done to one file. */
export interface CopyEdit extends Remembered {
  /** Where the command found the file. Left out for a new one. */
  path?: string;
  /** Where the file is now. Left out for a deleted one. */
  newPath?: string;
  /** A note's new text, or another file's bytes in base64. Left out if they have not changed. */
  content?: string;
}

export interface CopyFiling {
  edits: CopyEdit[];
  /** The folders that are no longer in the copy. */
  goneFolders: string[];
  /** Some files of the run's proposal. Its id is of no use, since each amendment changes that. */
  runPaths: string[];
  /** Nothing is to be applied at once, even in `write` folders. */
  onlyPropose?: boolean;
  reason?: string;
}

export type EditResult =
  /** `isInRun` is false if the edit has amended a proposal other than the run's. */
  | { outcome: 'proposed'; isInRun: boolean }
  | { outcome: 'applied' }
  /** `isHidden` says that the key may no longer see the file which the command changed. */
  | { outcome: 'refused'; why: string; isHidden?: boolean };

export interface CopyFiled {
  /** One for each edit. */
  results: EditResult[];
  /** Present if a stale change is left to be reconciled: file again after this long. */
  waitMs?: number;
}

export interface CopyQuery {
  /** Everything is listed if this is left out. */
  paths?: string[];
  /** Besides `paths`, list all that the pending proposals change. */
  withPending?: boolean;
}

export interface CopyListing {
  /** Each path with its version, or with null if nothing is there. A folder's path ends in a slash. */
  entries: [path: string, version: string | null][];
  /** Those of the entries at which the copy differs from the vault. */
  changed: string[];
  pending: { id: string; paths: string[] }[];
  /** A pending change at one of the entries is stale. */
  isStale: boolean;
  /** The index is being built. Until it is, links do not follow moves and saves are not announced. */
  isIncomplete: boolean;
}

export interface CopyFile extends Remembered {
  path: string;
  version: string;
  size: number;
  /** When the vault's file last changed. Left out for pending content. */
  modified?: string;
  /** The bytes of a pending attachment. Any other attachment is cloned from `originPath`. */
  base64?: string;
}

export interface CopyFiles {
  /** For the first of the paths that were asked for, as many as fit. Null if no file is there. */
  files: (CopyFile | null)[];
}
