// A working copy keeps no second set of attachments. It remembers each by a tag.
import { createHash } from 'node:crypto';
import type { NoteState } from '../note-state';
import { asBytes, type Content, type Unread } from '../proposal';

/** A note's text, or the tag of any other file. */
export function textOrTag(content: Content): string {
  if (content.kind === 'text') return content.text;
  if (content.kind === 'unread') return `${content.size} ${content.modified}`;
  return `${content.bytes.length} ${createHash('sha256').update(content.bytes).digest('hex')}`;
}

/** For a tag with a digest, the file must have been looked up `withBytes`. */
export function hasTextOrTag(found: NoteState, known: string): boolean {
  if (found.kind === 'present') return found.text === known;
  if (found.kind !== 'unreadable' || !found.file) return false;
  if (textOrTag({ kind: 'unread', ...found.file }) === known) return true;
  return !!found.bytes && textOrTag(asBytes(found.bytes)) === known;
}

/** The file that a tag stands for. If the tag has a digest, no file on disk matches the result. */
export function unreadWithTag(tag: string): Unread {
  const [size, modified = ''] = tag.split(' ');
  return { kind: 'unread', size: Number(size) || 0, modified };
}
