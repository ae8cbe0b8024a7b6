import type { WriteAnswer } from '../answers';
import type { CommandOf, Decider, WriteCall } from '../commands';
import { applyCall, checkReplacedWereRead } from '../draft/calls';
import { Draft } from '../draft/draft';
import { netEffectOf } from '../draft/net-effect';
import { amendDraft, draftOf, explainedByDraft } from '../draft/pending';
import { planTransaction } from '../effects';
import { filed, resolved } from '../events';
import type { Decision, Facts, VaultFacts } from '../facts';
import { forbiddenEffect, hasAccess } from '../forbidden';
import { labelOf } from '../keys/principal';
import { proposalNotFound } from '../not-found';
import type { Effect, Proposal } from '../proposal';
import { isRefused, type Refused, refuse } from '../refusal';
import { checkQueueLimits } from './filing';
import { lockEventsFor } from './locks';
import { changedAnswer, unchangedAnswer } from './write-answer';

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
  if (!effect) {
    const events = amended ? [resolved('proposalWithdrawn', amended)] : [];
    return { events, answer: unchangedAnswer(call, draft, amended?.id) };
  }
  const forbidden = forbiddenEffect(vault.access, effect);
  if (forbidden) return forbidden;
  const isLive = neverProposes || (!amended && mayApplyAtOnce(effect, vault));
  if (!isLive) return propose(command, draft, vault.withActualLinks(effect), facts, amended);

  const applied = applyAtOnce(effect, command, facts);
  if (isRefused(applied)) return applied;
  const unread = checkReplacedWereRead(draft, call);
  return unread ?? { ...applied, answer: changedAnswer(call, draft, effect) };
};

export function mayApplyAtOnce(effect: Effect, vault: VaultFacts): boolean {
  return hasAccess(vault.access, effect, 'write') && !vault.needsReview(effect);
}

export function applyAtOnce(
  effect: Effect,
  command: CommandOf<'write' | 'fileCopy'>,
  facts: Facts,
): Pick<Decision, 'transaction' | 'events'> | Refused {
  const events = lockEventsFor(effect.changes, command, facts);
  if (isRefused(events)) return events;
  const { access } = facts.vault;
  const folderRules = access.hasRules ? access.settings : undefined;
  return { transaction: planTransaction(effect, labelOf(command.principal), folderRules), events };
}

function propose(
  { principal, call, reason }: CommandOf<'write'>,
  draft: Draft,
  effect: Effect,
  { vault, newPosition }: Facts,
  amended?: Proposal,
): Decision<WriteAnswer> | Refused {
  const agentLabel = labelOf(principal);
  const identical = vault.proposals.identicalTo(effect, agentLabel);
  const replaced = amended && amended.id !== identical ? amended : undefined;
  const withdrawal = replaced ? [resolved('proposalWithdrawn', replaced)] : [];
  const answerWith = (id: string): WriteAnswer =>
    changedAnswer(call, draft, effect, { id, withdrawn: replaced?.id });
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

function withAmendHint(refused: Refused, call: WriteCall, vault: VaultFacts): Refused {
  const step = call.tool === 'apply_changes' ? call.steps[refused.error.step ?? -1] : call;
  if (!step || !('path' in step)) return refused;
  const { path, newPath, redirectTo }: { path: string; newPath?: string; redirectTo?: string } =
    step;
  const paths = [path, newPath ?? redirectTo ?? path];
  const works = (draft: Draft, proposal: Proposal): boolean => !amendDraft(draft, call, proposal);
  return explainedByDraft(refused, { paths, argument: 'amend' }, vault, works);
}
