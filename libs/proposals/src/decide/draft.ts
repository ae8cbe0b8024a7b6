import { appendToNote, applyEdits, updateFrontmatter } from '#markdown';
import type { WriteCall, WriteRequest } from '../commands';
import { LIMITS } from '../limits';
import { noteNotFound } from '../not-found';
import type { NoteState } from '../note-state';
import type { Change } from '../proposal';
import { isRefused, type Refused, refuse } from '../refusal';
import type { VaultFacts } from './facts';

type TextCall = Exclude<WriteCall, { tool: 'move_note' | 'delete_note' }>;

/** The change that a call asks for, starting from the note on disk. */
export function draftChange(request: WriteRequest, vault: VaultFacts): Change | Refused {
  const { call, ifVersion } = request;
  const note = vault.note(call.path);
  const { path } = note;
  if ('error' in note) return { error: note.error };
  if (note.kind === 'absent' && call.tool !== 'write_note') {
    return noteNotFound(path, vault);
  }
  const drifted = versionFault(note, ifVersion);
  if (drifted) return drifted;

  if (note.kind === 'absent') {
    if (note.badName) return { error: note.badName };
    const after = textAfter(call as TextCall, '');
    return isRefused(after) ? after : { operation: 'create', path, before: null, after };
  }
  const before = note.text;
  if (call.tool === 'delete_note') return { operation: 'delete', path, before, after: null };
  if (call.tool === 'move_note') return draftMove(path, before, call.newPath, vault);
  const after = textAfter(call, before);
  return isRefused(after) ? after : { operation: 'modify', path, before, after };
}

function draftMove(
  path: string,
  text: string,
  wanted: string,
  vault: VaultFacts,
): Change | Refused {
  const destination = vault.destination(wanted, path);
  const newPath = destination.path;
  const isTaken = destination.kind === 'unreadable' || destination.kind === 'occupied';
  if ('error' in destination && !isTaken) return { error: destination.error };
  if (destination.kind !== 'absent') {
    return refuse('destinationOccupied', `${newPath} is taken.`, 'Choose another newPath.');
  }
  if (destination.badName) return { error: destination.badName };
  return { operation: 'move', path, newPath, before: text, after: text };
}

export function versionFault(note: NoteState, ifVersion?: string): Refused | undefined {
  if (ifVersion === undefined || (note.kind === 'present' && note.version === ifVersion)) return;
  return refuse(
    'contentDrifted',
    `${note.path} has changed since you read it: ifVersion does not match.`,
    'Read the note again, and make your change to its current text.',
  );
}

export function textAfter(call: TextCall, text: string): string | Refused {
  const after = applyCall(call, text);
  if (isRefused(after) || fitsInNote(after)) return after;
  return refuse('tooLarge', 'The note would be larger than the limit of 5 MiB.', 'Split it.');
}

export function fitsInNote(text: string): boolean {
  return Buffer.byteLength(text) <= LIMITS.noteBytes;
}

function applyCall(call: TextCall, text: string): string | Refused {
  switch (call.tool) {
    case 'write_note':
      return call.content;
    case 'apply_edits':
      return applyEdits(text, call.edits, LIMITS.noteBytes);
    case 'append_to_note':
      return appendToNote(text, call.content, call.heading);
    case 'update_frontmatter': {
      const { tool, path, ...change } = call;
      return updateFrontmatter(text, change);
    }
  }
}

export function changesNothing(change: Change): boolean {
  if (change.operation === 'move') return change.newPath === change.path;
  return change.before === change.after;
}
