import type {
  Accepted,
  ListedProposal,
  ProposalDetail,
  ReconcileAnswer,
  Refusal,
} from '#proposals';
import { say } from '../controls/toast';
import { inbox, moveOnFrom, openProposal } from '../inbox/inbox';
import { queue, refetchProposals } from '../queue/pending';
import { admin, refusalOf } from '../server/request';
import { Store } from '../store';
import { count } from '../text/wording';

export type Verdict = 'accept' | 'override' | 'reject' | 'refresh';

interface Decision {
  /** The proposal that the server is acting on. */
  busy: string | null;
  refused: { id: string; refusal: Refusal } | null;
  /** The proposal that Refresh could not carry over. */
  conflicted: string | null;
  /** Stays up until dismissed, because the person has links to mend. */
  unrewritten: Accepted | null;
}

/** Longer than the gap in a double press, shorter than anyone takes to read a change. */
const GLANCE_MS = 450;
/** With this many files, an accept or a refresh takes long enough to notice. */
const MANY_FILES = 100;

export const decision = new Store<Decision>({
  busy: null,
  refused: null,
  conflicted: null,
  unrewritten: null,
});

let shown: { proposal: ProposalDetail; element: HTMLElement } | null = null;
let quietSince = 0;

/** Tells the keys which proposal's change is on the screen, until the returned function is called. */
export function markShown(proposal: ProposalDetail, element: HTMLElement): () => void {
  shown = { proposal, element };
  return () => (shown = null);
}

export function startGlance(): void {
  quietSince = performance.now();
}

/** Acts on the open proposal, but only if the person has had the chance to see it. */
export async function decide(verdict: Verdict): Promise<void> {
  const { open, gone, unasked } = inbox.get();
  if (!open || gone || decision.get().busy) return;
  if (shown?.proposal.id !== open.id || shown.element.offsetParent === null) return;
  if (unasked && performance.now() - quietSince < GLANCE_MS) {
    startGlance();
    return say('This one has only just opened. Press again once you have seen it.');
  }
  const stale = shown.proposal.staleReason !== null;
  if (verdict === 'refresh' && !stale) return;
  if (verdict === 'accept' && stale) return say('This proposal is stale. Refresh it or reject it.');

  decision.set({ busy: open.id, refused: null, conflicted: null });
  if (open.files >= MANY_FILES && verdict !== 'reject')
    say(`Working on ${count(open.files, 'file')}…`, { lasting: true });
  try {
    if (verdict === 'reject') await reject(open);
    else if (verdict === 'refresh') await refresh(open);
    else await accept(open, verdict === 'override');
  } catch (error) {
    say('');
    const refusal = refusalOf(error);
    decision.set({ refused: { id: open.id, refusal } });
    if (inbox.get().open?.id !== open.id) say(`${open.summary ?? open.path}: ${refusal.message}`);
    queue.recheck([open]);
    await refetchProposals(({ id }) => id === open.id);
  } finally {
    decision.set({ busy: null });
  }
}

async function accept({ id }: ListedProposal, overrideLock: boolean): Promise<void> {
  const answer = await admin<Accepted>('POST', `/proposals/${id}/accept`, { overrideLock });
  moveOnFrom([id]);
  const rewritten = answer.rewritten.length;
  say(`Accepted.${rewritten > 0 ? ` Links rewritten in ${count(rewritten, 'file')}.` : ''}`);
  if (answer.skipped.length > 0) decision.set({ unrewritten: answer });
}

async function reject({ id }: ListedProposal): Promise<void> {
  await admin('POST', `/proposals/${id}/reject`, {});
  moveOnFrom([id]);
  say('Rejected.');
}

async function refresh(proposal: ListedProposal): Promise<void> {
  const { id } = proposal;
  const subject = proposal.operation === 'changeset' ? 'vault' : 'note';
  const [result] = (await admin<ReconcileAnswer>('POST', '/reconcile', { ids: [id] })).results;
  say('');
  if (!result) return queue.remove([id]);
  if (result.newId) {
    await queue.catchUp([result.newId]);
    if (inbox.get().open?.id === id) openProposal(result.newId, { unasked: true });
    moveOnFrom([id]);
    say(`Refreshed. This is the same change, made to the ${subject} as it is now.`);
  } else if (result.outcome === 'kept') {
    if (result.staleReason) decision.set({ conflicted: id });
    queue.recheck([proposal]);
    await refetchProposals((one) => one.id === id);
  } else {
    moveOnFrom([id]);
    say(`The ${subject} already has this change, so the proposal was withdrawn.`);
  }
}
