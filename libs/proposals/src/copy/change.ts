// What one edit of a working copy does to the vault.
import { isTextFile } from '#markdown';
import { checkSize, newSyntaxFault } from '../draft/notes';
import type { VaultFacts } from '../facts';
import { forbiddenBelow } from '../forbidden';
import { LIMITS } from '../limits';
import { asBytes, asText, type Change, changeBetween, type Content, sourceOf } from '../proposal';
import { isRefused, type Refused, refuse } from '../refusal';
import type { CopyEdit } from '../copy-contract';
import { hasTextOrFingerprint, textOrFingerprint, unreadWithFingerprint } from './fingerprints';

/** A file of the vault, with the text or fingerprint that the command's work on it rests on. */
export interface Source {
  path: string;
  known: string;
}

const TOO_LARGE = refuse('tooLarge', 'It is larger than the limit of 10 MiB, or was so before.');

/** Why the key may not make the edit. `vacated` has the paths that files are leaving. */
export function checkEdit(
  { path, newPath, isNote, seen, content }: CopyEdit,
  vault: VaultFacts,
  vacated: ReadonlySet<string>,
): Refused | undefined {
  for (const each of [path, newPath].filter((given) => given !== undefined)) {
    const forbidden = forbiddenBelow('propose', vault.access.at(each), each);
    if (forbidden) return forbidden;
    const found = vault.files.note(each, { exact: true, vacated, source: path });
    if (['notAllowed', 'symlink', 'unknown'].includes(found.kind) && 'error' in found) {
      return { error: found.error };
    }
    if (each === path) continue;
    if (found.path !== each) return spelledOtherwise(found.path);
    if (found.kind === 'absent' && found.badName) return { error: found.badName };
    if ('error' in found && found.kind !== 'unreadable') return { error: found.error };
  }
  if (newPath === undefined || content === undefined) return undefined;
  if (isNote !== isTextFile(newPath)) {
    return refuse('unsupportedFile', 'In the vault it is too large for a note, or not UTF-8 text.');
  }
  if (!isNote) {
    return Buffer.byteLength(content, 'base64') > LIMITS.attachmentBytes ? TOO_LARGE : undefined;
  }
  const fault = newSyntaxFault(newPath, content, path ? { path, text: seen } : undefined);
  return fault ? refuse('invalidArguments', `It would not open: ${fault}.`) : checkSize(content);
}

export function spelledOtherwise(path: string): Refused {
  return refuse('invalidPath', `Its path would be taken for ${path}, which is spelled otherwise.`);
}

/** The vault's file that an edit is made to. `held` is the pending change on that file, if any. */
export function findSource(edit: CopyEdit, vault: VaultFacts, held?: Change): Source | undefined {
  const { path, seen, originPath } = edit;
  const origin =
    originPath === undefined ? undefined : { path: originPath, known: edit.origin ?? seen };
  if (held) {
    const source = sourceOf(held);
    if (source === undefined || !held.before) return undefined;
    const isCurrent =
      held.before.kind === 'text' && held.after && textOrFingerprint(held.after) === seen;
    return {
      path: source,
      known: isCurrent || !origin ? textOrFingerprint(held.before) : origin.known,
    };
  }
  if (path === undefined) return undefined;
  // Nothing records whether a proposal on the file was accepted or rejected, but the vault shows it.
  const here = vault.files.note(path, { exact: true, withBytes: !edit.isNote });
  if (here.kind === 'absent') return origin;
  return origin?.path === path && hasTextOrFingerprint(here, origin.known)
    ? origin
    : { path, known: seen };
}

/** Null if the edit leaves the vault as it is. The change is stale if the source has changed since. */
export function changeFor(
  edit: CopyEdit,
  source: Source | undefined,
  vault: VaultFacts,
  held?: Change,
): Change | null | Refused {
  const { newPath, isNote, content } = edit;
  if (newPath === undefined) {
    if (!source) return null;
    const before = isNote ? asText(source.known) : unreadAt(source, vault);
    return { operation: 'delete', path: source.path, before, after: null };
  }
  // A file that only moves takes its pending content along.
  if (content === undefined && held?.after) {
    const path = sourceOf(held);
    const isBack = path === newPath && held.after.kind === 'unread';
    return isBack ? null : changeBetween(path, newPath, held.before, held.after);
  }
  if (isNote) {
    const before = source ? asText(source.known) : null;
    return changeBetween(source?.path, newPath, before, asText(content ?? edit.seen));
  }
  if (content === undefined) {
    if (!source) return refuse('sourceMissing', 'It is no longer in the vault.');
    if (source.path === newPath) return null;
    const unread = { kind: 'unread', size: unreadAt(source, vault).size } as const;
    return changeBetween(source.path, newPath, unread, unread);
  }
  const before = source ? bytesAt(source, vault) : null;
  if (isRefused(before)) return before;
  return changeBetween(source?.path, newPath, before, asBytes(Buffer.from(content, 'base64')));
}

/** The one change that turns the deleted file into the created one, if there is one. */
export function joinedChange(
  deleted: Change,
  created: Change,
  vault: VaultFacts,
): Change | undefined {
  const [{ path, before }, { path: newPath, after }] = [deleted, created];
  const isNote = before?.kind === 'text';
  if (!before || !after || after.kind !== (isNote ? 'text' : 'bytes')) return undefined;
  const old = isNote ? before : bytesAt({ path, known: textOrFingerprint(before) }, vault);
  return isRefused(old) ? undefined : changeBetween(path, newPath, old, after);
}

function unreadAt({ path, known }: Source, vault: VaultFacts): Content & { kind: 'unread' } {
  const found = vault.files.note(path, { exact: true, withBytes: true });
  const file = found.kind === 'unreadable' && hasTextOrFingerprint(found, known) && found.file;
  return file ? { kind: 'unread', ...file } : unreadWithFingerprint(known);
}

/** If the file has since changed, its old bytes are lost. Empty ones then make the change stale. */
function bytesAt({ path, known }: Source, vault: VaultFacts): Content | Refused {
  const found = vault.files.note(path, { exact: true, withBytes: true });
  if (found.kind !== 'unreadable' || !hasTextOrFingerprint(found, known))
    return asBytes(Buffer.alloc(0));
  return found.bytes ? asBytes(found.bytes) : TOO_LARGE;
}
