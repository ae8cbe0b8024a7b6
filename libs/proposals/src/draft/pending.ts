// Drafts that start from one of the caller's pending proposals.
import { addTo, type AnchorChange } from '#markdown';
import type { VaultFacts } from '../facts';
import { asSeenWith, spelledAsOnDisk } from '../effects';
import {
  type Change,
  type Effect,
  loneMove,
  type Proposal,
  sizeOf,
  targetOf,
  textIn,
} from '../proposal';
import { isRefused, type Refused } from '../refusal';
import { inspectAsOwner, type Inspection, refusalIfStale } from '../staleness';
import type { WriteCall } from '../commands';
import { applyCall } from './calls';
import { Draft } from './draft';
import { type DraftFile, newFile } from './history';
import { namesFolder } from './notes';

/** Each try reads a whole proposal, so only the newest few on a note are tried. */
const MAX_TRIED = 3;

const REFRESH =
  'Refresh the proposal with reconcile_my_proposals. If it still conflicts, pass the stale ' +
  'files to withdraw_proposal as paths, and make their changes again.';

/**
 * The vault as the proposal would leave it. A stale file starts from the proposal's `before`, so it
 * stays stale. Refused if the proposal is forbidden, or has a path that Lettuce may not write.
 */
export function draftOf(proposal: Proposal, vault: VaultFacts): Draft | Refused {
  const inspections = inspectAsOwner(proposal, vault);
  if (isRefused(inspections)) return inspections;
  const invalid = inspections.filter(({ staleReason }) => staleReason === 'invalidPath');
  const refused = refusalIfStale(proposal, invalid, REFRESH);
  if (refused) return refused;

  const effect = spelledAsOnDisk(proposal, inspections);
  const draft = new Draft(vault);
  const changes = effect.changes.map((change) => asSeenWith(vault.access, change));
  if (changes.some(({ operation }) => operation !== 'modify') || effect.headings.length > 0)
    draft.tick();
  const files = changes.map((change, index) => {
    const inspection = inspections[index] as Inspection;
    const file = place(draft, change, newFile(originOf(change, inspection)));
    if (inspection.staleReason) draft.stale.set(file, inspection);
    return file;
  });
  restoreLists(draft, effect);
  if (loneMove(effect)) return draft;
  changes.forEach((change, index) => setContent(draft, files[index] as DraftFile, change));
  return draft;
}

/** Applies a call that amends the draft's proposal. It may change any file but the stale ones. */
export function amendDraft(draft: Draft, call: WriteCall, effect: Effect): Refused | undefined {
  const changesTo = (file: DraftFile): number => file.edits + file.places.length;
  const earlier = new Map([...draft.stale.keys()].map((file) => [file, changesTo(file)]));
  const refused = applyCall(draft, call);
  if (refused) return refused;
  const changed = [...draft.stale].filter(([file]) => changesTo(file) !== earlier.get(file));
  return refusalIfStale(
    effect,
    changed.map(([, inspection]) => inspection),
    REFRESH,
  );
}

function originOf(
  { path, before }: Change,
  { note, staleReason }: Inspection,
): DraftFile['origin'] {
  if (!before) return undefined;
  const onDisk = staleReason || note.kind === 'absent' ? undefined : note;
  const modified = (before.kind === 'unread' && before.modified) || '';
  const file = onDisk?.file ?? { size: sizeOf(before), modified };
  const version = onDisk?.kind === 'present' && before.kind === 'text' ? onDisk.version : undefined;
  return { path, text: textIn(before), version, file };
}

function restoreLists(draft: Draft, effect: Effect): void {
  const fileAt = (path: string): DraftFile | undefined => {
    const found = draft.find(path, { exact: true });
    if (found.kind === 'file') draft.touch(found.file);
    return found.kind === 'file' ? found.file : undefined;
  };
  for (const { path, redirectTo } of effect.redirects) {
    // A redirect to a file that is gone is kept, and with it the proposal stays stale.
    const gone = { ...newFile(), places: [{ time: 0, path: redirectTo }] };
    Object.assign(draft.deletedAt(path) ?? {}, { redirect: fileAt(redirectTo) ?? gone });
  }
  const renames = new Map<string, (AnchorChange & { to?: DraftFile })[]>();
  for (const { path, newPath, ...change } of effect.headings) {
    const to = newPath === undefined ? undefined : fileAt(newPath);
    const rename = { ...change, ...(to && { to }) };
    addTo(renames, path, rename);
  }
  for (const [path, changes] of renames) {
    const file = fileAt(path) ?? draft.deletedAt(path);
    if (file) draft.history.changeAnchors(file, file.text ?? '', changes);
  }
  draft.jobs.push(...(effect.jobs ?? []));
  for (const path of effect.skipped) Object.assign(fileAt(path) ?? {}, { isSkipped: true });
  draft.folders = [...effect.folders];
  for (const { path } of draft.folders) draft.vacated.add(path);
}

function place(draft: Draft, change: Change, file: DraftFile): DraftFile {
  if (change.operation === 'modify') draft.touch(file);
  else draft.place(file, targetOf(change) ?? null);
  return file;
}

function setContent(draft: Draft, file: DraftFile, change: Change): void {
  if (change.after?.kind === 'bytes') {
    const before = change.before?.kind === 'bytes' ? change.before.bytes : undefined;
    return draft.setBytes(file, { before, after: change.after.bytes });
  }
  const after = textIn(change.after);
  if (after === null) return;
  // Relinking brings `unedited` up to date. For a `linksOnly` change that is the new text itself.
  if (!change.linksOnly) draft.relink(file);
  draft.edit(file, after, change.args);
  if (change.linksOnly) Object.assign(file, { unedited: after, edits: 0 });
}

/**
 * Adds a hint to a refusal if the call would have worked on the draft of one of the caller's
 * proposals on these paths. `argument` is the one in which that call takes a proposal's id.
 */
export function explainedByDraft(
  refused: Refused,
  { paths, argument }: { paths: string[]; argument: 'amend' | 'proposal' },
  vault: VaultFacts,
  works: (draft: Draft, proposal: Proposal) => boolean,
): Refused {
  const spelled = paths.flatMap((given) => {
    const folder = namesFolder(given) && vault.files.folder(given);
    if (typeof folder === 'string') return `${folder}/`;
    const { path } = vault.files.note(given);
    return [path, path.replace(/\.md$/, '')];
  });
  const ids = new Set(
    spelled.flatMap((path) => vault.proposals.pendingOn(path).map(({ id }) => id)),
  );
  for (const id of [...ids].slice(-MAX_TRIED).reverse()) {
    const proposal = vault.proposals.get(id);
    const draft = proposal && draftOf(proposal, vault);
    if (!proposal || !draft || isRefused(draft) || !works(draft, proposal)) continue;
    const hint =
      `It would work on your pending proposal ${id}, which has not been accepted yet. ` +
      `Send the same call with that id as ${argument}.`;
    return { error: { ...refused.error, hint } };
  }
  return refused;
}
