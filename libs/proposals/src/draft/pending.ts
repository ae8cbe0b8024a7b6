// Drafts that start from one of the caller's pending proposals.
import type { VaultFacts } from '../decide/facts';
import { spelledAsOnDisk } from '../decide/effects';
import { type Change, changesOf, isAttachment, type Proposal } from '../proposal';
import { isRefused, type Refused } from '../refusal';
import { inspect, refusalIfStale } from '../staleness';
import { Draft, fromDisk } from './draft';
import type { DraftFile } from './history';

/** Each try reads a whole proposal, so only the newest few on a note are tried. */
const MAX_TRIED = 3;

/** The vault as the proposal would leave it. Refused if the proposal is stale. */
export function draftOf(proposal: Proposal, vault: VaultFacts): Draft | Refused {
  const inspections = inspect(proposal, vault);
  if (isRefused(inspections)) return inspections;
  const stale = refusalIfStale(proposal, inspections);
  if (stale) return stale;

  const effect = spelledAsOnDisk(proposal, inspections);
  const draft = new Draft(vault);
  const changes = changesOf(effect);
  if (changes.some(({ operation }) => operation !== 'modify') || 'headings' in effect) draft.tick();
  const deleted = new Map<string, DraftFile>();
  for (const [index, change] of changes.entries()) {
    const found = fromDisk(inspections[index]?.note ?? vault.note(change.path));
    const file = restore(draft, change, found.kind === 'file' ? found.file : undefined);
    if (change.operation === 'delete') deleted.set(change.path, file);
    // A note that moves alone has its old links still.
    if (effect.operation === 'move') Object.assign(file, { textTime: 0, edits: 0 });
  }
  if (effect.operation !== 'changeset') return draft;

  const fileAt = (path: string): DraftFile | undefined => {
    const found = draft.find(path, { exact: true });
    if (found.kind === 'file') draft.touch(found.file);
    return found.kind === 'file' ? found.file : undefined;
  };
  for (const { path, redirectTo } of effect.redirects ?? []) {
    Object.assign(deleted.get(path) ?? {}, { redirect: fileAt(redirectTo) });
  }
  for (const { path, heading, newHeading } of effect.headings ?? []) {
    const file = fileAt(path);
    if (file) draft.renameHeading(file, heading, newHeading);
  }
  for (const path of effect.skipped ?? []) Object.assign(fileAt(path) ?? {}, { isSkipped: true });
  draft.folders = effect.folders ?? [];
  for (const { path } of draft.folders) draft.vacated.add(path);
  return draft;
}

function restore(draft: Draft, change: Change, onDisk: DraftFile | undefined): DraftFile {
  const file = onDisk ?? { places: [], text: change.after, textTime: 0, edits: 0, headings: [] };
  if (change.operation === 'delete') draft.place(file, null);
  else if (change.operation !== 'modify') draft.place(file, change.newPath ?? change.path);
  if (isAttachment(change))
    return Object.assign(file, { text: null, origin: { ...file.origin, text: null } });
  if (change.after !== null) draft.edit(file, change.after, change.args);
  if (change.linksOnly) file.edits = 0;
  return file;
}

/**
 * Adds a hint to a refusal if the call would have worked on the draft of one of the caller's
 * proposals on these paths. `argument` is the one in which that call takes a proposal's id.
 */
export function explainedByDraft(
  refused: Refused,
  { paths, argument }: { paths: string[]; argument: 'amend' | 'proposal' },
  vault: VaultFacts,
  works: (draft: Draft) => boolean,
): Refused {
  const spelled = paths.flatMap((given) => {
    const { path } = vault.note(given);
    return [path, path.replace(/\.md$/, '')];
  });
  const ids = new Set(spelled.flatMap((path) => vault.pendingOn(path).map(({ id }) => id)));
  for (const id of [...ids].slice(-MAX_TRIED).reverse()) {
    const proposal = vault.proposal(id);
    const draft = proposal && draftOf(proposal, vault);
    if (!draft || isRefused(draft) || !works(draft)) continue;
    const hint =
      `It would work on your pending proposal ${id}, which has not been accepted yet. ` +
      `Send the same call with that id as ${argument}.`;
    return { error: { ...refused.error, hint } };
  }
  return refused;
}
