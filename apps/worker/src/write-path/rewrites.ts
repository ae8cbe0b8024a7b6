import type fs from 'node:fs';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { type FilesNamed, type Move, relocationOf, rewriteLinks } from '#markdown';
import { isRefused, LIMITS } from '#proposals';
import { statsOf, type Vault } from '#vault';

/** A chunk's files share one append to the log and one sync of each folder. */
const CHUNK_FILES = 100;
const CHUNK_CHARACTERS = 4_000_000;
/** The chunk before is being staged meanwhile, which needs turns of the event loop. */
const FILES_IN_A_TURN = 20;
/** A file that was written so lately may not be whole yet. It outlasts all the rounds of a move. */
const SAVING_MS = 300;

interface Sources {
  vault: Vault;
  filesNamed: FilesNamed;
  now: () => number;
}

/**
 * What a move asks of one file, by its text at the moment of reading. One that is `empty`, or that
 * is gone or was written just now (`unsure`), may be halfway through a save.
 */
export type Rewrite = { path: string } & (
  | { kind: 'fine' | 'unsure' | 'empty' | 'skip' }
  | { kind: 'change'; before: string; after: string; stats: fs.BigIntStats }
);

/** Reads and rewrites files in memory, each chunk only once it is asked for. */
export async function* rewritesOf(
  paths: readonly string[],
  move: Move,
  sources: Sources,
): AsyncGenerator<Rewrite[], undefined> {
  let chunk: Rewrite[] = [];
  let characters = 0;
  for (const path of paths) {
    const rewrite = rewriteOf(path, move, sources);
    chunk.push(rewrite);
    if (chunk.length % FILES_IN_A_TURN === 0) await yieldToEvents();
    if (rewrite.kind === 'change') characters += rewrite.before.length;
    if (chunk.length < CHUNK_FILES && characters < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = [];
    characters = 0;
  }
  if (chunk.length > 0) yield chunk;
}

function rewriteOf(path: string, move: Move, { vault, filesNamed, now }: Sources): Rewrite {
  // As a path, it would mean another file.
  if (path.includes('\\')) return { path, kind: 'skip' };
  // Asking first saves listing the folder for other spellings, in every round.
  if (isGone(vault.layout.note(path))) return { path, kind: 'unsure' };
  const note = vault.notes.note(path);
  if (note.kind === 'absent') return { path, kind: 'unsure' };
  if (note.kind !== 'present') return { path, kind: 'skip' };
  if (note.text === '') return { path, kind: 'empty' };
  const after = rewriteLinks(note, relocationOf({ moves: [move] }, filesNamed));
  if (isRefused(after) || Buffer.byteLength(after) > LIMITS.noteBytes) {
    return { path, kind: 'skip' };
  }
  if (after === note.text) {
    const isFresh = Math.abs(now() - Number(note.stats.mtimeMs)) < SAVING_MS;
    return { path, kind: isFresh && path !== move.to ? 'unsure' : 'fine' };
  }
  return { path: note.path, kind: 'change', before: note.text, after, stats: note.stats };
}

function isGone(file: string): boolean {
  try {
    return statsOf(file) === undefined;
  } catch {
    return false;
  }
}
