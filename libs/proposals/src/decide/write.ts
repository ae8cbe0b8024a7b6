import { findInBody } from '#markdown';
import type { WriteAnswer } from '../answers';
import type { CommandOf, Decider, WriteCall } from '../commands';
import { applyCall, checkReplacedWereRead } from '../draft/calls';
import { Draft } from '../draft/draft';
import { netEffectOf } from '../draft/net-effect';
import { draftNote } from '../draft/notes';
import { amendDraft, draftOf, explainedByDraft } from '../draft/pending';
import { filed, resolved } from '../events';
import { forbiddenEffect, hasAccess } from '../forbidden';
import { sameLabel } from '../keys/key';
import { LIMITS } from '../limits';
import { proposalNotFound } from '../not-found';
import { labelOf } from '../keys/principal';
import { dataIn, type Effect, headline, pathsOf, type Proposal } from '../proposal';
import { isRefused, type Refused, refuse } from '../refusal';
import { planTransaction } from '../effects';
import type { Decision, Facts, VaultFacts } from '../facts';
import { lockEventsAfter, locksOn, softLocked } from './locks';

type WriteCommand = CommandOf<'write'>;

const NOTHING_DONE = 'Nothing has changed, and nothing was filed';
const MAX_NAMED = 10;

const MESSAGES: Record<WriteAnswer['status'], string> = {
  proposed:
    'Nothing has changed yet: this is a proposal, and the person will accept or reject it. ' +
    'Do not file it again.',
  applied: 'The change has been made in the vault.',
  unchanged: `${NOTHING_DONE}: the note is already like that.`,
};

const OTHERS_PENDING =
  ' You have other pending proposals on this note, and accepting one makes the rest stale. ' +
  'To build on one, pass its id as amend.';

/** A call of a writing tool: applied at once if the key may write all that it changes. */
export const write: Decider<'write'> = (command, facts) => {
  const { call, amend } = command;
  const { vault } = facts;
  const neverProposes = vault.access.leastWithin('') === 'write';
  if (neverProposes && amend !== undefined) {
    return refuse('invalidArguments', 'amend is for proposals, and this key writes at once.');
  }
  const amended = amend === undefined ? undefined : vault.proposals.get(amend);
  if (amend !== undefined && !amended) return proposalNotFound(amend);
  const draft = amended ? draftOf(amended, vault) : new Draft(vault);
  if (isRefused(draft)) return draft;

  const refused = amended ? amendDraft(draft, call, amended) : applyCall(draft, call);
  if (refused) return neverProposes || amended ? refused : withAmendHint(refused, call, vault);
  const effect = netEffectOf(draft);
  if (isRefused(effect)) return effect;
  const left = tagsLeftInBody(call, draft) + notesLeftOut(draft);
  if (effect) {
    const forbidden = forbiddenEffect(vault.access, effect);
    if (forbidden) return forbidden;
    const isLive = neverProposes || (!amended && mayWrite(effect, vault));
    const decision = isLive
      ? apply(command, effect, draft, facts)
      : propose(command, vault.withActualLinks(effect), facts, amended);
    if (!isRefused(decision)) decision.answer.message += left + stillStale(draft);
    return decision;
  }

  const path = draft.pathsWhere(() => true)[0] ?? '';
  const missing = amended ? undefined : soughtBy(call);
  let message: string | undefined;
  if (left) message = `${NOTHING_DONE}.`;
  else if (missing) message = `${NOTHING_DONE}: no note there has ${missing}.`;
  const answer = answerWithPending(
    { status: 'unchanged', path, message },
    [path],
    vault,
    amended?.id,
  );
  answer.message += left;
  return { events: amended ? [resolved('proposalWithdrawn', amended)] : [], answer };
};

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

function mayWrite(effect: Effect, vault: VaultFacts): boolean {
  return hasAccess(vault.access, effect, 'write') && !vault.needsReview(effect);
}

function withAmendHint(refused: Refused, call: WriteCall, vault: VaultFacts): Refused {
  const step = call.tool === 'apply_changes' ? call.steps[refused.error.step ?? -1] : call;
  if (!step || !('path' in step)) return refused;
  const { path, newPath, redirectTo }: { path: string; newPath?: string; redirectTo?: string } =
    step;
  const paths = [path, newPath ?? redirectTo ?? path];
  const works = (draft: Draft, proposal: Proposal): boolean => !amendDraft(draft, call, proposal);
  return explainedByDraft(refused, { paths, argument: 'amend' }, vault, works);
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
  const places = (call.tool === 'apply_changes' ? call.steps : [call]).flatMap((step) => {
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

function apply(
  { principal, call }: WriteCommand,
  effect: Effect,
  draft: Draft,
  facts: Facts,
): Decision<WriteAnswer> | Refused {
  const agentLabel = labelOf(principal);
  const locks = locksOn(effect, facts.vault, facts.now);
  const foreign = locks.find(({ lock }) => !sameLabel(lock.holder, agentLabel));
  if (foreign) return softLocked(foreign.change.path, foreign.lock);
  const unread = checkReplacedWereRead(draft, call);
  if (unread) return unread;
  const { access } = facts.vault;
  return {
    transaction: planTransaction(effect, agentLabel, access.hasRules ? access.settings : undefined),
    events: lockEventsAfter(locks),
    answer: answerAbout(effect, facts.vault),
  };
}

function propose(
  { principal, call, reason }: WriteCommand,
  effect: Effect,
  { vault, newPosition }: Facts,
  amended?: Proposal,
): Decision<WriteAnswer> | Refused {
  const agentLabel = labelOf(principal);
  const identical = vault.proposals.identicalTo(effect, agentLabel);
  const replaced = amended && amended.id !== identical ? amended : undefined;
  const withdrawal = replaced ? [resolved('proposalWithdrawn', replaced)] : [];
  const answerWith = (id: string): WriteAnswer => answerAbout(effect, vault, id, replaced?.id);
  if (identical) return { events: withdrawal, answer: answerWith(identical) };

  const full = checkQueueLimits(effect, vault, amended);
  if (full) return full;
  const reasons = new Set([amended?.reason, reason].flatMap((each) => each?.split('\n') ?? []));
  const proposal: Proposal = {
    ...newPosition(0),
    agentLabel,
    tool: call.tool,
    ...effect,
    reason: amended?.reason === undefined ? reason : [...reasons].join('\n'),
  };
  return { events: [filed(proposal), ...withdrawal], answer: answerWith(proposal.id) };
}

export function checkQueueLimits(
  effect: Effect,
  vault: VaultFacts,
  amended?: Proposal,
): Refused | undefined {
  const growth = bytesOf(effect) - (amended ? bytesOf(amended) : 0);
  const hasTooMany = !amended && vault.proposals.pending().length >= LIMITS.pendingPerAgent;
  const hasTooMuch =
    growth > 0 && vault.proposals.pendingBytes() + growth > LIMITS.pendingBytesPerAgent;
  if (!hasTooMany && !hasTooMuch) return undefined;
  return refuse(
    'tooManyProposals',
    `You have reached the limit of ${hasTooMany ? '10,000' : '512 MiB of'} pending proposals.`,
    'Withdraw some, or wait until the person has reviewed them.',
  );
}

function bytesOf(effect: Effect): number {
  const contents = effect.changes.flatMap(({ before, after }) => [before, after]);
  return contents.reduce((sum, each) => sum + Buffer.byteLength(dataIn(each) ?? ''), 0);
}

/** With an `id` the effect is that proposal, and without one it is applied at once. */
function answerAbout(
  effect: Effect,
  vault: VaultFacts,
  id?: string,
  replaced?: string,
): WriteAnswer {
  const status = id === undefined ? 'applied' : 'proposed';
  const named = headline(effect);
  const files = effect.isChangeset ? effect.changes.length : undefined;
  const paths = effect.isChangeset ? pathsOf(effect) : [named.path];
  return answerWithPending({ status, id, ...named, files }, paths, vault, replaced);
}

/** `replaced` is a proposal that this write withdraws. */
function answerWithPending(
  outcome: Omit<WriteAnswer, 'pending' | 'message'> & { message?: string },
  paths: string[],
  vault: VaultFacts,
  replaced?: string,
): WriteAnswer {
  const { status, id } = outcome;
  const ids = new Set(
    paths.flatMap((path) => vault.proposals.pendingOn(path).map((other) => other.id)),
  );
  const pending = [...ids].filter((other) => other !== id && other !== replaced);
  const message =
    (outcome.message ?? MESSAGES[status]) +
    (replaced ? ` Proposal ${replaced} is withdrawn.` : '') +
    (status === 'proposed' && pending.length > 0 ? OTHERS_PENDING : '');
  return { ...outcome, pending, message };
}
