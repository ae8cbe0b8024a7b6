import { foldName, isTextFile } from '#markdown';
import type { Access } from './keys/access';
import { forbiddenProposal } from './forbidden';
import type { NoteState, Notes } from './note-state';
import {
  type Change,
  type Content,
  type Effect,
  isAttachment,
  isUnread,
  type StaleReason,
  targetOf,
} from './proposal';
import { isRefused, type Refused, refuse } from './refusal';

export interface Inspection {
  change: Change;
  staleReason: StaleReason | null;
  note: NoteState;
  destination?: NoteState;
  /** The file that a delete redirects its links to, if that is gone. */
  missingTarget?: string;
}

/** Compares one change with the files as they are now. Refused if the disk will not show one. */
export type Inspector = (change: Change, notes: Notes) => Inspection | Refused;

export function inspect(effect: Effect, notes: Notes): Inspection[] | Refused {
  const inspector = inspectorOf(effect);
  const inspections: Inspection[] = [];
  for (const change of effect.changes) {
    const inspection = inspector(change, notes);
    if (isRefused(inspection)) return inspection;
    inspections.push(inspection);
  }
  return inspections;
}

/** Like `inspect`, but refused if the owner's folder rules no longer allow the proposal. */
export function inspectAsOwner(
  proposal: Effect,
  vault: { files: Notes; access: Access },
): Inspection[] | Refused {
  return forbiddenProposal(vault.access, proposal) ?? inspect(proposal, vault.files);
}

/** An inspector for the changes of one effect. A path that one change frees is free for the others. */
export function inspectorOf(effect: Effect): Inspector {
  const vacated = vacatedBy(effect);
  const redirects = outsideRedirectsOf(effect);
  return (change, notes) => {
    const inspection = inspectChange(change, vacated, notes);
    const redirectTo = change.operation === 'delete' && redirects.get(change.path);
    if (isRefused(inspection) || !redirectTo) return inspection;
    // A delete is stale too once the file that is to take its links is gone.
    const target = notes.note(redirectTo, { vacated, exact: true });
    if ('file' in target && target.file && isSamePath(target.path, redirectTo)) return inspection;
    const staleReason = inspection.staleReason ?? 'sourceMissing';
    return { ...inspection, staleReason, missingTarget: redirectTo };
  };
}

/** By deleted path, the redirects to files that the effect does not itself write or move there. */
export function outsideRedirectsOf(effect: Effect): Map<string, string> {
  const targets = new Set(effect.changes.map(targetOf));
  const outside = effect.redirects.filter(({ redirectTo }) => !targets.has(redirectTo));
  return new Map(outside.map(({ path, redirectTo }) => [path, redirectTo]));
}

function vacatedBy(effect: Effect): Set<string> {
  const leaving = effect.changes.filter(
    ({ operation }) => operation === 'move' || operation === 'delete',
  );
  return new Set([...leaving, ...effect.folders].map(({ path }) => path));
}

function inspectChange(
  change: Change,
  vacated: ReadonlySet<string>,
  notes: Notes,
): Inspection | Refused {
  const exact = isAttachment(change);
  const withBytes = change.before?.kind === 'bytes';
  const isCreate = change.operation === 'create';
  const note = notes.note(change.path, isCreate ? { vacated, exact } : { exact, withBytes });
  if (note.kind === 'unknown') return { error: note.error };
  if (isCreate) {
    return { change, note, staleReason: targetStaleness(change, note, 'targetAlreadyExists') };
  }
  const staleReason = sourceStaleness(change, note);
  if (change.operation !== 'move') return { change, note, staleReason };
  // The disk may spell the source's accents in another way than the proposal does.
  const freed = vacated.has(note.path) ? vacated : new Set([...vacated, note.path]);
  const destination = notes.note(change.newPath, { vacated: freed, source: note.path, exact });
  if (destination.kind === 'unknown') return { error: destination.error };
  const taken = targetStaleness(change, destination, 'destinationOccupied');
  return { change, note, destination, staleReason: staleReason ?? taken };
}

function sourceStaleness(change: Change, note: NoteState): StaleReason | null {
  if (!isAllowed(change, change.path, note) || note.kind === 'symlink') return 'invalidPath';
  if (note.kind === 'absent' || ['occupied', 'offloaded', 'ambiguous'].includes(note.kind)) {
    return 'sourceMissing';
  }
  // A name in other letter case may be a different note, which the person never saw proposed.
  if (!isSamePath(note.path, change.path)) return 'sourceMissing';
  return holds(note, change.before as Content) ? null : 'contentDrifted';
}

/** Whether the file has that content. For bytes, it must have been looked up `withBytes`. */
export function holds(found: NoteState, content: Content): boolean {
  if (found.kind === 'absent') return false;
  switch (content.kind) {
    case 'text':
      return found.kind === 'present' && found.text === content.text;
    case 'bytes':
      return found.kind === 'unreadable' && !!found.bytes?.equals(content.bytes);
    case 'unread': {
      const { size, modified = found.file?.modified } = content;
      return found.file?.size === size && found.file.modified === modified;
    }
  }
}

function targetStaleness(
  change: Change,
  target: NoteState,
  taken: StaleReason,
): StaleReason | null {
  if (!isAllowed(change, change.newPath ?? change.path, target)) return 'invalidPath';
  if (target.kind !== 'absent') return taken;
  return target.badName ? 'invalidPath' : null;
}

/** A proposal file can come from anywhere: its path must say exactly which file it means. */
function isAllowed(change: Change, path: string, found: NoteState): boolean {
  const fitsKind = isUnread(change) || isAttachment(change) !== isTextFile(path);
  return found.kind !== 'notAllowed' && fitsKind && foldName(found.path) === foldName(path);
}

export function isSamePath(path: string, other: string): boolean {
  return path === other || path.normalize() === other.normalize();
}

/**
 * The first stale change's refusal, if any is stale. For a changeset it lists them all. `refresh`
 * tells the caller how to refresh the proposal.
 */
export function refusalIfStale(
  effect: Pick<Effect, 'isChangeset'>,
  inspections: Inspection[],
  refresh: string,
): Refused | undefined {
  const first = inspections.find(({ staleReason }) => staleReason);
  if (!first?.staleReason) return undefined;
  const named = first.missingTarget ? { path: first.missingTarget } : first.change;
  const refused = { error: { hint: refresh, ...staleRefusal(first.staleReason, named).error } };
  if (!effect.isChangeset) return refused;
  const stale = inspections.flatMap(({ change, staleReason }) =>
    staleReason ? { path: change.path, staleReason } : [],
  );
  return { error: { ...refused.error, stale } };
}

export function staleRefusal(
  reason: StaleReason,
  { path, newPath }: { path: string; newPath?: string },
): Refused {
  switch (reason) {
    case 'contentDrifted':
      return refuse(reason, `${path} has changed since this was proposed.`);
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
