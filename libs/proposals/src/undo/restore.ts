// The writes that undo an accept, checked against the disk as an accept's are.
import { isTextFile } from '#markdown';
import type { TransactionPlan, Write } from '../facts';
import { LIMITS } from '../limits';
import type { NoteState, Notes } from '../note-state';
import { asBytes, asText, type Content, dataIn, type Proposal, sizeOf } from '../proposal';
import { isRefused, type Refused, refuse } from '../refusal';
import { areDistinct } from '../stored-proposal';
import { type Applied, type AppliedFile, DAMAGED, versionOf } from './receipt';

const TRASH = '.trash/';
const LATER_CHANGE = 'Undoing would lose that, so nothing was undone.';

export function planRestore(
  proposal: Proposal,
  applied: Applied,
  notes: Notes,
): TransactionPlan | Refused {
  const { newFolders, oldFolders, revealsNothing } = applied;
  const folders = [...newFolders, ...oldFolders.map(({ path }) => path)];
  const creates = proposal.changes.filter(({ operation }) => operation === 'create');
  const created = new Set(creates.map(({ after }) => versionOf(dataIn(after) ?? '')));
  if (applied.files.some(({ from, version }) => from === null && !created.has(version)))
    return DAMAGED;
  const writes: Write[] = [];
  for (const file of applied.files) {
    const write = restoreFile(file, proposal, notes);
    if (isRefused(write)) return write;
    writes.push(write);
  }
  for (const move of applied.unlisted) {
    const write = restoreUnlisted(move, proposal, notes);
    if (isRefused(write)) return write;
    if (write) writes.push(write);
  }
  if (writes.length === 0 || !areDistinct(writes)) return DAMAGED;
  const refused = checkFolders(folders, notes) ?? checkDestinations(writes, notes);
  if (refused) return refused;
  // A folder that was merged into another must not take that one's rules back with it.
  const movedBack = proposal.folders.flatMap(({ path, newPath }) =>
    newPath !== null && newFolders.includes(newPath) ? { path: newPath, newPath: path } : [],
  );
  return { writes, folders: movedBack, undoes: { newFolders, oldFolders, revealsNothing } };
}

function restoreFile(file: AppliedFile, proposal: Proposal, notes: Notes): Write | Refused {
  const { from, to, version } = file;
  const original = originalOf(file, proposal);
  if (isRefused(original)) return original;
  const isTrashed = to.startsWith(TRASH);
  if (!isVisible(isTrashed ? to.slice(TRASH.length) : to) || !isVisible(from ?? to)) return DAMAGED;
  if (from === null ? isTrashed : !fitsKind(original, from) || (!original && from === to))
    return DAMAGED;

  const isRead = from === null || !!original;
  const found = notes.note(to, { exact: true, anyName: true, withBytes: isRead });
  if (found.kind === 'unknown') return { error: found.error };
  const present = found.path === to ? contentOf(found, isRead) : undefined;
  const isUnchanged = present && versionIn(present) === version;
  if (isTrashed && !isUnchanged && original && from !== null) {
    return { operation: 'create', path: from, before: null, after: original, agentLabel: null };
  }
  if (!present) {
    return refuse(
      'sourceMissing',
      `${to} is gone: it was moved or deleted since the accept.`,
      'Nothing was undone.',
    );
  }
  if (!isUnchanged)
    return refuse('contentDrifted', `${to} has changed since the accept.`, LATER_CHANGE);

  // The proposal, pending again, holds what was created, so the trash need not.
  if (from === null)
    return { operation: 'delete', path: to, before: present, after: null, discards: true };
  const write = {
    path: to,
    before: present,
    after: original ?? present,
    agentLabel: file.linksOnly ? undefined : null,
  };
  return (
    from === to ? { operation: 'modify', ...write } : { operation: 'move', newPath: from, ...write }
  ) as Write;
}

type Original = Exclude<Content, { kind: 'unread' }>;

/** What the file held before the accept. Undefined if it was created, or moved or deleted unread. */
function originalOf(
  { before }: AppliedFile,
  { changes }: Proposal,
): Original | Refused | undefined {
  if (before === undefined) return undefined;
  const content = typeof before === 'string' ? asText(before) : changes[before]?.before;
  return content && content.kind !== 'unread' ? content : DAMAGED;
}

/** Text goes only into a note, and bytes only into an attachment. */
function fitsKind(original: Original | undefined, path: string): boolean {
  if (original?.kind === 'text') return isTextFile(path) && sizeOf(original) <= LIMITS.noteBytes;
  return !original || !isTextFile(path);
}

function isVisible(path: string): boolean {
  return !/(?:^|\/)\./.test(path);
}

function contentOf(found: NoteState, isRead: boolean): Content | undefined {
  if (found.kind === 'absent' || !found.file) return undefined;
  if (isRead && found.kind === 'present') return asText(found.text);
  const bytes = isRead && found.kind === 'unreadable' && found.bytes;
  return bytes ? asBytes(bytes) : { kind: 'unread', ...found.file };
}

function versionIn(content: Content): string {
  if (content.kind !== 'unread') return versionOf(dataIn(content) ?? '');
  return versionOf({ size: content.size, modified: content.modified ?? '' });
}

/** Moves a dot file or a symlink back to its place in one of the proposal's folders. Undefined if it is gone. */
function restoreUnlisted(
  { from, to }: Applied['unlisted'][number],
  { folders }: Proposal,
  notes: Notes,
): Write | Refused | undefined {
  const isInFolder = folders.some(({ path, newPath }) => {
    if (!from.startsWith(`${path}/`) || !isVisible(path) || !isVisible(newPath ?? '')) return false;
    const within = from.slice(path.length);
    return newPath === null ? to.startsWith(TRASH) && to.endsWith(within) : to === newPath + within;
  });
  if (!isInFolder) return DAMAGED;
  const found = notes.note(to, { exact: true, anyName: true });
  if (found.path !== to || !['present', 'unreadable', 'symlink'].includes(found.kind))
    return undefined;
  const unread = { kind: 'unread', size: 0 } as const;
  return { operation: 'move', path: to, newPath: from, before: unread, after: unread };
}

/** No folder may be made or removed through a symlink, or in another program's folder. */
function checkFolders(folders: readonly string[], notes: Notes): Refused | undefined {
  for (const folder of folders) {
    if (folder.startsWith('.') && !`${folder}/`.startsWith(TRASH)) return DAMAGED;
    const found = notes.note(folder, { exact: true, anyName: true });
    if (found.kind === 'notAllowed' || found.kind === 'symlink') return { error: found.error };
  }
  return undefined;
}

/** A name that differs only in letter case may have been there all along, so the transaction judges that. */
function checkDestinations(writes: readonly Write[], notes: Notes): Refused | undefined {
  const leaving = writes.filter(({ operation }) => operation === 'move' || operation === 'delete');
  const vacated = new Set(leaving.map(({ path }) => path));
  for (const { operation, path, newPath = path } of writes) {
    if (operation !== 'move' && operation !== 'create') continue;
    const found = notes.note(newPath, { exact: true, anyName: true, vacated });
    if (found.kind === 'notAllowed' || found.kind === 'unknown') return { error: found.error };
    if (found.kind === 'absent' || found.kind === 'occupied' || found.path !== newPath) continue;
    return refuse(
      'destinationOccupied',
      `Something has been saved at ${newPath} since the accept.`,
      LATER_CHANGE,
    );
  }
  return undefined;
}
