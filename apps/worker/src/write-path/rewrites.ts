import type fs from 'node:fs';
import { type FilesNamed, remembering, rewriteLinks, type Rewritten } from '#markdown';
import { isRefused, LIMITS } from '#proposals';
import type { Vault } from '#vault';
import type { Move } from '../event-log/entry';

/** A chunk's files share one append to the log and one sync of each folder. */
const CHUNK_FILES = 100;
const CHUNK_CHARACTERS = 4_000_000;

/** What a move asks of one file, by its text at the moment of reading. */
export type Rewrite = { path: string } & (
  | { kind: 'fine' | 'absent' | 'empty' | 'skip' }
  | { kind: 'change'; before: string; after: Rewritten; stats: fs.BigIntStats }
);

/** Reads and rewrites files in memory, each chunk only once it is asked for. */
export function* rewritesOf(
  paths: readonly string[],
  move: Move,
  { notes, filesNamed }: { notes: Vault['notes']; filesNamed: FilesNamed },
): Generator<Rewrite[], undefined> {
  const names = remembering(filesNamed);
  let chunk: Rewrite[] = [];
  let characters = 0;
  for (const path of paths) {
    const rewrite = rewriteOf(path, move, notes, names);
    chunk.push(rewrite);
    if (rewrite.kind === 'change') characters += rewrite.before.length;
    if (chunk.length < CHUNK_FILES && characters < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = [];
    characters = 0;
  }
  if (chunk.length > 0) yield chunk;
}

function rewriteOf(path: string, move: Move, notes: Vault['notes'], names: FilesNamed): Rewrite {
  // As a path, it would mean another file.
  if (path.includes('\\')) return { path, kind: 'skip' };
  const note = notes.note(path);
  // A file that had links a moment ago and is gone or empty is halfway through being saved.
  if (note.kind === 'absent') return { path, kind: 'absent' };
  if (note.kind !== 'present') return { path, kind: 'skip' };
  if (note.text === '') return { path, kind: 'empty' };
  const after = rewriteLinks(note, move, names);
  if (isRefused(after) || Buffer.byteLength(after.text) > LIMITS.noteBytes) {
    return { path, kind: 'skip' };
  }
  if (after.text === note.text) return { path, kind: 'fine' };
  return { path: note.path, kind: 'change', before: note.text, after, stats: note.stats };
}
