import { isTextFile } from '#markdown';
import { LIMITS } from '../limits';
import { type Change, changesetFrom, type Effect, isAttachment } from '../proposal';
import type { Refused } from '../refusal';
import { type Draft, tooLarge } from './draft';
import { type DraftFile, redirectTargetOf, pathOf } from './history';

/** The simplest effect that turns the disk into the draft. Null if nothing has changed. */
export function netEffectOf(draft: Draft): Effect | null | Refused {
  const files = [...draft.files];
  const folders = draft.folders.filter(({ path, newPath }) => path !== newPath);
  const redirects = files.flatMap((file) => {
    const redirectTo = file.redirect && pathOf(redirectTargetOf(file));
    return file.origin && redirectTo ? { path: file.origin.path, redirectTo } : [];
  });
  const kept = files.filter(pathOf);
  const headings = kept.flatMap((file) => draft.history.headingsSince(0, file));
  const hasExtras = folders.length + redirects.length + headings.length > 0;

  // A note that moves alone keeps its text: its links are rewritten with all the others.
  const [first] = files;
  const movesAlone = files.length === 1 && !hasExtras && first?.edits === 0;
  const changes = files.flatMap((file) => changeOf(file, movesAlone ? undefined : draft) ?? []);
  const [change] = changes;
  if (!change) return null;
  if (changes.length === 1 && !hasExtras && !isAttachment(change)) {
    const { linksOnly, ...lone } = change;
    if (lone.operation !== 'move') return lone;
    if (linksOnly) return { ...lone, after: lone.before };
  }

  const changed = new Set(changes.map(({ path, newPath }) => newPath ?? path));
  const isUnread = (file: DraftFile): boolean =>
    file.text === null && isTextFile(pathOf(file) ?? '');
  const skipped = kept
    .filter((file) => file.isSkipped || isUnread(file))
    .map((file) => pathOf(file) as string);
  const changeset = changesetFrom(changes, {
    folders,
    redirects,
    headings,
    skipped: skipped.filter((path) => changed.has(path)),
  });
  const fits = Buffer.byteLength(JSON.stringify(changeset)) <= LIMITS.changesetBytes;
  return fits ? changeset : tooLarge('64 MiB');
}

/** Without the draft, links are left as they are. */
function changeOf(file: DraftFile, draft?: Draft): Change | undefined {
  const { origin } = file;
  const newPath = pathOf(file);
  const after = draft && newPath !== null ? draft.relink(file) : file.text;
  if (!origin) {
    if (newPath === null || after === null) return undefined;
    return { operation: 'create', path: newPath, before: null, after };
  }
  const { path, text: before } = origin;
  if (before === null || after === null) {
    const unread = { path, before: null, after: null };
    if (newPath === null) return { operation: 'delete', ...unread, ...origin.file };
    return newPath === path
      ? undefined
      : { operation: 'move', ...unread, newPath, size: origin.file.size };
  }
  if (newPath === null) return { operation: 'delete', path, before, after: null };

  const isLinksOnly = after === file.unedited;
  // An edit that only undid a link rewrite stays a change, or the links would be rewritten after all.
  if (newPath === path && after === before && isLinksOnly) return undefined;
  // Making only the last edit again would drop the earlier ones.
  const how = isLinksOnly
    ? ({ linksOnly: true } as const)
    : { args: file.edits === 1 ? file.args : undefined };
  return newPath === path
    ? { operation: 'modify', path, before, after, ...how }
    : { operation: 'move', path, newPath, before, after, ...how };
}
