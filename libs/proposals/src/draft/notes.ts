// The note that a step names, and the checks that every step makes on it.
import { isTextFile, syntaxFaultIn } from '#markdown';
import { LIMITS } from '../limits';
import { noteNotFound } from '../not-found';
import { isRefused, type Refused, refuse } from '../refusal';
import { partVersion } from '../version';
import type { Draft, Found } from './draft';
import { type DraftFile, pathOf } from './history';

export type Note = { path: string; file: DraftFile; text: string };
export type FoundFile = Extract<Found, { kind: 'file' }>;

/** A note that can be read, or an attachment. */
export function fileFrom(draft: Draft, found: Found, ifVersion?: string): FoundFile | Refused {
  if (found.kind === 'absent') return notFound(draft, found.path);
  if (found.kind !== 'file') return { error: found.error };
  if (found.error && isTextFile(found.path)) return { error: found.error };
  // Without its `error`, which would make it look like a refusal.
  const { path, file } = found;
  return checkVersion(path, file, ifVersion) ?? { kind: 'file', path, file };
}

/** A note as the draft has it. */
export function draftNote(draft: Draft, given: string): Note | Refused {
  return noteFrom(draft, draft.find(given));
}

export function noteFrom(draft: Draft, found: Found, ifVersion?: string): Note | Refused {
  if (found.kind === 'file' && found.error) return { error: found.error };
  const note = fileFrom(draft, found, ifVersion);
  return isRefused(note) ? note : { ...note, text: draft.relink(note.file) as string };
}

function notFound(draft: Draft, path: string): Refused {
  const { error } = noteNotFound(path, draft.vault);
  const gone = draft.history.filesOnceAt(path).at(-1);
  if (gone) return { error: { ...error, hint: goneHint(pathOf(gone)) } };
  const folder = draft.findFolder(path.replace(/\.md$/, ''));
  if (isRefused(folder) || draft.pathsIn(folder).length === 0) return { error };
  const hint = `${folder}/ is a folder. To move or delete all of it, end its path with "/".`;
  return { error: { ...error, hint } };
}

export function goneHint(newPath: string | null): string {
  const fate = newPath === null ? 'has deleted it.' : `has moved it. Use ${newPath}.`;
  return `An earlier change in this proposal ${fate}`;
}

/** The version of the whole text also marks the file as read. */
export function checkVersion(
  path: string,
  file?: DraftFile,
  ifVersion?: string,
): Refused | undefined {
  if (ifVersion === undefined) return undefined;
  const version = file?.origin?.version;
  if (file && version !== undefined) {
    file.isRead ||= ifVersion === version;
    if (ifVersion === version || ifVersion === partVersion(version)) return undefined;
  }
  return refuse(
    'contentDrifted',
    `${path} has changed since you read it: ifVersion does not match.`,
    'Read the note again, and make your change to its current text.',
  );
}

export function checkSize(text: string): Refused | undefined {
  if (Buffer.byteLength(text) <= LIMITS.noteBytes) return undefined;
  return refuse('tooLarge', 'The note would be larger than the limit of 5 MiB.', 'Split it.');
}

/** Why a canvas or base would not parse. Undefined if it would, or if the `old` one did not either. */
export function newSyntaxFault(
  path: string,
  text: string,
  old?: { path: string; text: string | null },
): string | undefined {
  const fault = syntaxFaultIn(path, text);
  return fault && old && syntaxFaultIn(old.path, old.text ?? '') ? undefined : fault;
}

/** Only the slash makes a folder, so that a call on a note that is gone can never hit one. */
export function namesFolder(path: string): boolean {
  return /[/\\]$/.test(path);
}
