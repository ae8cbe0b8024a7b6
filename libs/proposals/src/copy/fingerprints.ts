// A working copy keeps no second set of attachments. It remembers each by a fingerprint:
// its size, with its time or the digest of its bytes.
import { createHash } from 'node:crypto';
import type { NoteState } from '../note-state';
import { asBytes, type Content, type Unread } from '../proposal';

/** A note's text, or the fingerprint of any other file. */
export function textOrFingerprint(content: Content): string {
  if (content.kind === 'text') return content.text;
  if (content.kind === 'unread') return `${content.size} ${content.modified}`;
  return `${content.bytes.length} ${createHash('sha256').update(content.bytes).digest('hex')}`;
}

/** For a fingerprint with a digest, the file must have been looked up `withBytes`. */
export function hasTextOrFingerprint(found: NoteState, known: string): boolean {
  if (found.kind === 'present') return found.text === known;
  if (found.kind !== 'unreadable' || !found.file) return false;
  if (textOrFingerprint({ kind: 'unread', ...found.file }) === known) return true;
  return !!found.bytes && textOrFingerprint(asBytes(found.bytes)) === known;
}

/** The file that a fingerprint stands for. If the fingerprint has a digest, no file on disk matches the result. */
export function unreadWithFingerprint(fingerprint: string): Unread {
  const [size, modified = ''] = fingerprint.split(' ');
  return { kind: 'unread', size: Number(size) || 0, modified };
}
