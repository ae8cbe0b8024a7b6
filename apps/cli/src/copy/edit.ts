import { isUtf8 } from 'node:buffer';
import { isTextFile } from '#markdown';
import { asBytes, type CopyEdit, LIMITS, type Remembered, textOrFingerprint } from '#proposals';
import { orIfDenied } from './copy-folder';
import type { FileChange } from './moves';
import { type FileRecord, sameStamp, stampOf } from './records';
import type { StoredCopy } from './stored-copy';

/** Leaves room in a request for its lists of paths. */
export const MAX_BATCH_BYTES = LIMITS.requestBytes - 1024 * 1024;

export interface Prepared {
  change: FileChange;
  edit: CopyEdit;
  /** Of the edit's JSON, in bytes. */
  size: number;
  /** What the file's record becomes once the edit is filed. */
  record?: FileRecord;
}

/** Gives the reason instead if the file cannot be proposed, and undefined if it has just gone. */
export function prepareEdit(copy: StoredCopy, change: FileChange): Prepared | string | undefined {
  const read = orIfDenied(() => readEdit(copy, change), 'It cannot be read.');
  if (typeof read !== 'object') return read;
  const size = Buffer.byteLength(JSON.stringify(read.edit));
  return size > MAX_BATCH_BYTES ? 'It is too large to be sent.' : { change, size, ...read };
}

function readEdit(
  { folder, records }: StoredCopy,
  { from, to }: FileChange,
): Pick<Prepared, 'edit' | 'record'> | string | undefined {
  const old = from && records.get(from.path);
  const fresh: Remembered = { isNote: isTextFile(to?.path ?? ''), seen: '' };
  const { isNote, seen, originPath, origin } = old ?? fresh;
  const edit = { path: from?.path, newPath: to?.path, isNote, seen, originPath, origin };
  if (!to) return { edit };
  const record = { ...edit, ...to, version: '' };
  // A new attachment is sent again as it moves, since the proposal that held it may be gone.
  if (!isNote && old?.originPath && sameStamp(old, to)) return { edit, record };

  const limit = isNote ? LIMITS.noteBytes : LIMITS.attachmentBytes;
  if (to.size > limit) return `It is larger than the limit of ${limit / 2 ** 20} MiB.`;
  const { bytes, stats } = folder.read(to.path, limit) ?? {};
  if (!bytes || !stats) return undefined;
  if (isNote && !isUtf8(bytes)) return 'It has the name of a note, but is not UTF-8 text.';
  const now = isNote ? bytes.toString() : textOrFingerprint(asBytes(bytes));
  const isSameText = isNote && old && now === seen;
  const content = isNote ? now : bytes.toString('base64');
  return {
    edit: { ...edit, content: isSameText ? undefined : content },
    record: { ...record, ...stampOf(stats), seen: now, origin: originPath && (origin ?? seen) },
  };
}
