// What an agent is told of its call of a writing tool.
import { findInBody } from '#markdown';
import type { WriteAnswer } from '../answers';
import { stepsOf, type WriteCall } from '../commands';
import type { Draft } from '../draft/draft';
import { draftNote } from '../draft/notes';
import { type Effect, headline, pathsOf } from '../proposal';
import { isRefused } from '../refusal';

const MAX_NAMED = 10;

const PROPOSED =
  'Nothing has changed yet: this is a proposal, and the person will accept or reject it. ' +
  'Do not file it again.';
const APPLIED = 'The change has been made in the vault.';
const NOTHING_DONE = 'Nothing has changed, and nothing was filed';
const OTHERS_PENDING =
  ' You have other pending proposals on this note, and accepting one makes the rest stale. ' +
  'To build on one, pass its id as amend.';

/** With an `id` the effect is that proposal, and without one it is applied at once. */
export function changedAnswer(
  call: WriteCall,
  draft: Draft,
  effect: Effect,
  { id, withdrawn }: { id?: string; withdrawn?: string } = {},
): WriteAnswer {
  const named = headline(effect);
  const files = effect.isChangeset ? effect.changes.length : undefined;
  const paths = effect.isChangeset ? pathsOf(effect) : [named.path];
  const pending = pendingOn(paths, draft, [id, withdrawn]);
  const message =
    (id ? PROPOSED : APPLIED) +
    withdrawal(withdrawn) +
    (id && pending.length > 0 ? OTHERS_PENDING : '') +
    leftAsItIs(call, draft) +
    stillStale(draft);
  return { status: id ? 'proposed' : 'applied', id, ...named, files, pending, message };
}

/** `withdrawn` is the amended proposal, of which the call has left nothing. */
export function unchangedAnswer(call: WriteCall, draft: Draft, withdrawn?: string): WriteAnswer {
  const path = draft.pathsWhere(() => true)[0] ?? '';
  const left = leftAsItIs(call, draft);
  const sought = withdrawn ? undefined : soughtBy(call);
  const why = sought ? `: no note there has ${sought}.` : ': the note is already like that.';
  const message = NOTHING_DONE + (left ? '.' : why) + withdrawal(withdrawn) + left;
  return { status: 'unchanged', path, pending: pendingOn([path], draft, [withdrawn]), message };
}

function pendingOn(paths: string[], { vault }: Draft, except: (string | undefined)[]): string[] {
  const ids = paths.flatMap((path) => vault.proposals.pendingOn(path).map(({ id }) => id));
  return [...new Set(ids)].filter((id) => !except.includes(id));
}

function withdrawal(id: string | undefined): string {
  return id ? ` Proposal ${id} is withdrawn.` : '';
}

function leftAsItIs(call: WriteCall, draft: Draft): string {
  return tagsLeftInBody(call, draft) + notesLeftOut(draft);
}

/** What a call over many notes looks for in them. */
function soughtBy(call: WriteCall): string | undefined {
  switch (call.tool) {
    case 'rename_tag':
      return `the tag ${call.tag} to rename`;
    case 'rename_property':
      return `the property ${JSON.stringify(call.key)}`;
    case 'replace_text':
      return 'those words in its prose, in that letter case';
    default:
      return undefined;
  }
}

/** A sentence on the stale files of an amended proposal, or nothing. */
function stillStale({ stale }: Draft): string {
  const [first, ...others] = [...stale.values()].map(({ change }) => change.path);
  if (first === undefined) return '';
  const files = others.length > 0 ? `${first} and ${others.length} more` : first;
  return ` It is still stale in ${files}, and cannot be accepted so: refresh it with reconcile_my_proposals.`;
}

/** Sentences on the notes that a job had to leave as they are, or nothing. */
function notesLeftOut({ leftOut }: Draft): string {
  if (leftOut.length === 0) return '';
  const count =
    leftOut.length === 1
      ? '1 note is left as it is'
      : `${leftOut.length} notes are left as they are`;
  return ` ${count}. ${leftOut.slice(0, MAX_NAMED).join(' ')}`;
}

/** A sentence on the tags that `removeTags` names and the note's body still has, or nothing. */
function tagsLeftInBody(call: WriteCall, draft: Draft): string {
  const places = stepsOf(call).flatMap((step) => {
    if (step.tool !== 'update_frontmatter' || !step.removeTags?.length) return [];
    const note = draftNote(draft, step.path);
    if (isRefused(note)) return [];
    return findInBody(note.text, step.removeTags).map(
      ({ tag, line }) => `#${tag} at line ${line} of ${note.path}`,
    );
  });
  if (places.length === 0) return '';
  const named = places.slice(0, MAX_NAMED).join(', ');
  return ` removeTags changes only the frontmatter, and the body has ${named}. Use apply_edits for that.`;
}
