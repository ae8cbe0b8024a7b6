import { foldName, isTextFile } from '#markdown';
import type { NoteState, Notes } from './note-state';
import type { Change, StaleReason } from './proposal';
import { type Refused, refuse } from './refusal';

export interface Inspection {
  staleReason: StaleReason | null;
  note: NoteState;
  destination?: NoteState;
}

/** Compares a change with the notes as they are now. Refused if the disk will not show them. */
export function inspect(change: Change, notes: Notes): Inspection | Refused {
  const note = notes.note(change.path);
  if (note.kind === 'unknown') return { error: note.error };
  if (change.operation === 'create') {
    return { note, staleReason: targetFault(change.path, note, 'targetAlreadyExists') };
  }
  const staleReason = sourceFault(change.path, change.before, note);
  if (change.operation !== 'move') return { note, staleReason };
  const destination = notes.destination(change.newPath, note.path);
  if (destination.kind === 'unknown') return { error: destination.error };
  return {
    note,
    destination,
    staleReason: staleReason ?? targetFault(change.newPath, destination, 'destinationOccupied'),
  };
}

function sourceFault(path: string, before: string, note: NoteState): StaleReason | null {
  if (!isAllowed(path, note) || note.kind === 'symlink') return 'invalidPath';
  if (['absent', 'occupied', 'ambiguous'].includes(note.kind)) return 'sourceMissing';
  // A name in other letter case may be a different note, which the person never saw proposed.
  if (note.path.normalize() !== path.normalize()) return 'sourceMissing';
  return note.kind === 'present' && note.text === before ? null : 'contentDrifted';
}

export function targetFault(
  path: string,
  target: NoteState,
  taken: StaleReason,
): StaleReason | null {
  if (!isAllowed(path, target)) return 'invalidPath';
  if (target.kind !== 'absent') return taken;
  return target.badName ? 'invalidPath' : null;
}

/** A proposal file can come from anywhere: its path must say exactly which note it means. */
function isAllowed(path: string, note: NoteState): boolean {
  return note.kind !== 'notAllowed' && isTextFile(path) && foldName(note.path) === foldName(path);
}

const RECONCILE = 'Reconcile the proposal to carry it over to the current text, or drop it.';

export function staleRefusal(
  reason: StaleReason,
  { path, newPath }: { path: string; newPath?: string },
): Refused {
  switch (reason) {
    case 'contentDrifted':
      return refuse(reason, `${path} has changed since this was proposed.`, RECONCILE);
    case 'sourceMissing':
      return refuse(reason, `${path} is gone: it was moved or deleted.`);
    case 'targetAlreadyExists':
      return refuse(reason, `Something now exists at ${path}, and would be overwritten.`);
    case 'destinationOccupied':
      return refuse(reason, `Something exists at ${newPath}, and would be overwritten.`);
    case 'invalidPath': {
      const paths = newPath === undefined ? path : `${path} or ${newPath}`;
      return refuse(reason, `${paths} is not a path that Lettuce may write.`, 'Reject it.');
    }
  }
}
