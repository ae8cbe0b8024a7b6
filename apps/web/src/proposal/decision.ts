import { count } from '#clients';
import type { ListedProposal, ProposalDetail } from '#proposals';
import { GLANCE_MS } from '../controls/action';
import { showToast } from '../controls/toast';
import { inbox, moveOnFrom, openSuccessor } from '../navigation/inbox';
import { queue, refetchWhere } from '../queue/pending';
import { findFailure, mutations, perform, showFailure, type Failure } from '../server/mutations';
import { refetch, serving } from '../server/queries';
import { Store } from '../store';
import { nameOf } from './labels';
import { recordDecision } from './receipts';
import { canRefresh, refusalStillHolds } from './refusals';
import { requestFor, WHY_UNKNOWN, WORDS, type Result, type Verdict } from './requests';
import { ticks } from './ticks';
import { showUnrewrittenLinks } from './unrewritten-links';

/** How long the notice of an outage stays at least, so that it can be read. */
const READING_MS = 5000;

/** An accept that waits for the person to agree to what it reveals. */
export const askingToReveal = new Store<{ accept: { id: string; overrideLock?: true } | null }>({
  accept: null,
});

let shown: { proposal: ProposalDetail; element: HTMLElement } | null = null;
let quietSince = 0;

/** Tells `decide` which proposal is on the screen, until the returned function is called. */
export function markShown(proposal: ProposalDetail, element: HTMLElement): () => void {
  shown = { proposal, element };
  return () => (shown = null);
}

/** For the next `GLANCE_MS`, `decide` does not act on a proposal that the page opened unasked. */
export function startGlance(): void {
  quietSince = performance.now();
}

/** Acts on the open proposal, but only if the person has had the chance to see it. */
export async function decide(verdict: Verdict, overrideLock?: true): Promise<void> {
  const { open, gone, openedBy } = inbox.get();
  if (!open || gone) return;
  if (shown?.proposal.id !== open.id || shown.element.offsetParent === null) return;
  if (mutations.get().running.has(open.id))
    return showToast('The server is still working on this one.');
  if (openedBy === 'page' && performance.now() - quietSince < GLANCE_MS) {
    startGlance();
    return showToast('This one has only just opened. Press again once you have seen it.');
  }
  const objection = objectionTo(verdict, shown.proposal);
  if (objection) return showToast(objection);
  if (verdict === 'accept' && shown.proposal.warnings.some(({ kind }) => kind === 'reveals')) {
    return askingToReveal.set({ accept: { id: open.id, overrideLock } });
  }
  await sendVerdict(verdict, open, overrideLock);
}

/** Sends the request without any of `decide`'s checks, and shows what came of it. */
export async function sendVerdict(
  verdict: Verdict,
  proposal: ListedProposal,
  overrideLock?: true,
): Promise<void> {
  const { id } = proposal;
  const { doing, done } = WORDS[verdict];
  const failure = `Not ${done.toLowerCase()}: ${nameOf(proposal)}`;
  const isDone = await perform({
    ...requestFor(verdict, proposal, overrideLock),
    subject: id,
    intent: verdict,
    progress: `${doing} ${nameOf(proposal)}`,
    failure,
    onSuccess: (result) => moveOn(verdict, proposal, result),
    refetchOnFailure: () =>
      Promise.all([
        queue.recheck([proposal]),
        refetchWhere('proposal', (one) => one.id === id),
        refetch('locks'),
      ]),
    stillHolds: (one) => refusalStillHolds(id, one.refusal) && !isPastOutage(one),
  });
  // The cause can pass before it is shown, but the person must still hear of the refusal.
  if (!isDone && !findFailure(id))
    showToast(`${failure}. ${queue.find(id) ? 'Try again.' : 'It is no longer pending.'}`);
}

function objectionTo(verdict: Verdict, proposal: ProposalDetail): string | undefined {
  if (!serving.get().isServing) return 'Nothing can be changed until Lettuce is back.';
  if (ticks.get().positions.size > 0)
    return 'Files are ticked. Review them separately, or untick them first.';
  if (verdict === 'reject') return undefined;
  if (!proposal.staleReason)
    return verdict === 'refresh' ? 'This proposal is not stale.' : undefined;
  if (!canRefresh(proposal)) return 'This proposal is stale, and cannot be refreshed.';
  return verdict === 'accept' ? 'This proposal is stale. Refresh it or reject it.' : undefined;
}

function isPastOutage({ refusal, at }: Failure): boolean {
  const { isServing, checkedAt } = serving.get();
  return refusal.code === 'unavailable' && isServing && checkedAt > at + READING_MS;
}

async function moveOn(verdict: Verdict, proposal: ListedProposal, result: Result): Promise<void> {
  const { id } = proposal;
  const { outcome, newId, rewritten = [], skipped = [] } = result;
  const { done } = WORDS[verdict];
  const name = nameOf(proposal);
  if (verdict !== 'refresh') recordDecision({ verdict, proposals: [proposal] });
  if (outcome === 'unknown') {
    const title = `It is not known whether ${name} was ${done.toLowerCase()}`;
    const refusal = { code: 'outcomeUnknown', message: WHY_UNKNOWN } as const;
    return showFailure({ subject: `outcome of ${id}`, title, refusal });
  }

  if (newId) await queue.catchUp([newId]);
  const isOpen = inbox.get().open?.id === id;
  if (newId && isOpen) openSuccessor(newId, 'page');
  moveOnFrom([id]);
  if (skipped.length > 0) showUnrewrittenLinks(skipped);

  const isInView = isOpen && inbox.get().view === 'review';
  const subject = proposal.operation === 'changeset' ? 'vault' : 'note';
  if (outcome === 'withdrawn') {
    showToast(
      `The ${subject} already has this change, so ${isInView ? 'it' : name} was withdrawn.`,
    );
  } else if (newId && isInView) {
    showToast(`Refreshed. This is the same change, made to the ${subject} as it is now.`);
  } else {
    const links =
      rewritten.length > 0 ? ` Links rewritten in ${count(rewritten.length, 'file')}.` : '';
    showToast(`${done}${isInView ? '' : ` ${name}`}.${links}`);
  }
}
