import { isTextFile } from '#markdown';
import { simplest } from '../effects';
import { jsonSize } from '../json-size';
import { LIMITS } from '../limits';
import { asBytes, asText, type Change, changeBetween, type Effect, textsIn } from '../proposal';
import { type Refused, refuse } from '../refusal';
import { toStoredChange } from '../stored-proposal';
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
  const disguised = kept.find((file) => file.bytes && isTextFile(pathOf(file) ?? ''));
  if (disguised) {
    const message = `${pathOf(disguised)} would be a note, and write_attachment writes none.`;
    return refuse('unsupportedFile', message, 'Use write_note.');
  }
  const headings = files.flatMap((file) =>
    file.origin ? draft.history.headingsSince(0, file) : [],
  );
  const hasLists = folders.length + redirects.length + headings.length > 0;

  // The links of a note that moves alone are rewritten at the accept.
  const movesAlone = files.length === 1 && !hasLists && files[0]?.edits === 0;
  const changes = files.flatMap((file) => changeOf(file, movesAlone ? undefined : draft) ?? []);
  // With nothing to follow, a rewritten link is an edit like any other, and needs the same access.
  if (!hasLists && changes.every(({ operation }) => operation === 'modify')) {
    for (const change of changes) delete change.linksOnly;
  }
  const changed = new Set(changes.map(({ path, newPath }) => newPath ?? path));
  const isUnreadNote = (file: DraftFile): boolean =>
    file.text === null && isTextFile(pathOf(file) ?? '');
  const skipped = kept
    .filter((file) => file.isSkipped || isUnreadNote(file))
    .map((file) => pathOf(file) as string)
    .filter((path) => changed.has(path));
  const lists = { folders, redirects, headings, skipped };
  const jobs = draft.jobs.length > 0 && { jobs: draft.jobs };
  const effect = simplest({ changes, ...lists, ...jobs, isChangeset: true });
  return (effect?.isChangeset && checkChangesetSize(changes)) || effect;
}

export function checkChangesetSize(changes: readonly Change[]): Refused | undefined {
  if (jsonSize(changes.map(toStoredChange)) > LIMITS.changesetBytes) return tooLarge('64 MiB');
  const characters = changes
    .flatMap((each) => [...new Set(textsIn([each]))])
    .reduce((sum, { length }) => sum + length, 0);
  return characters > LIMITS.changesetCharacters ? tooLarge('32 million characters') : undefined;
}

/** Without the draft, links are left as they are. */
function changeOf(file: DraftFile, draft?: Draft): Change | undefined {
  const { origin, bytes } = file;
  const newPath = pathOf(file);
  const after = draft && newPath !== null ? draft.relink(file) : file.text;
  if (newPath !== null && bytes && !bytes.before?.equals(bytes.after)) {
    const before = bytes.before ? asBytes(bytes.before) : null;
    return changeBetween(before ? origin?.path : undefined, newPath, before, asBytes(bytes.after));
  }
  if (!origin) {
    if (newPath === null || after === null) return undefined;
    return changeBetween(undefined, newPath, null, asText(after));
  }
  const { path, text: before } = origin;
  if (before === null || after === null) {
    const unread = { kind: 'unread', size: origin.file.size } as const;
    if (newPath === path) return undefined;
    if (newPath !== null) return changeBetween(path, newPath, unread, unread);
    return { operation: 'delete', path, before: { ...unread, ...origin.file }, after: null };
  }
  if (newPath === null) return { operation: 'delete', path, before: asText(before), after: null };

  const isLinksOnly = after === file.unedited;
  // An edit that only undid a link rewrite stays a change, or the links would be rewritten after all.
  if (newPath === path && after === before && isLinksOnly) return undefined;
  // Making only the last edit again would drop the earlier ones.
  const how = isLinksOnly
    ? ({ linksOnly: true } as const)
    : { args: file.edits === 1 ? file.args : undefined };
  return { ...changeBetween(path, newPath, asText(before), asText(after)), ...how };
}
