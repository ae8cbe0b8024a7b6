import { count } from '#clients';
import type { ListedProposal } from '#proposals';
import { askToUndo } from '../batch/batch';
import { showToast } from '../controls/toast';
import { inbox, moveCursor } from '../navigation/inbox';
import { nameOf } from '../proposal/labels';
import { decisions, forgetDecided, receipts, undoable, type Decision } from '../proposal/receipts';
import { requestFor, WORDS } from '../proposal/requests';
import { queue } from '../queue/pending';
import { findFailure, mutations, perform } from '../server/mutations';
import { serving } from '../server/queries';

/** Such as "Accepted Beans.md" or "Rejected 12 proposals". */
export function describeDecision({ verdict, proposals }: Decision): string {
  const what = proposals.length === 1 ? nameOf(proposals[0]!) : count(proposals.length, 'proposal');
  return `${WORDS[verdict].done} ${what}`;
}

/** Undoes the last decision of this tab, but only one that the page has named. */
export function undoLast(): void {
  const { made, isHidden } = decisions.get();
  const decision = made.at(-1);
  // The decision that the person means may be the one that is still on its way.
  if (mutations.get().running.size > 0)
    showToast('The server is still working. Undo once it has answered.');
  else if (!decision) showToast('There is nothing to undo in this tab.');
  else if (undoable(decision).length === 0) {
    showToast(
      `No undo was kept, as it was too large or its answer was lost: ${describeDecision(decision)}.`,
    );
    forgetDecided(decision.proposals.map(({ id }) => id));
  } else if (isHidden) decisions.set({ isHidden: false });
  else if (!serving.get().isServing) showToast('Nothing can be changed until Lettuce is back.');
  else if (decision.proposals.length > 1) askToUndo(decision);
  else void undo(decision.proposals[0]!);
}

async function undo(proposal: ListedProposal, overrideLock?: true): Promise<void> {
  const { id } = proposal;
  const name = nameOf(proposal);
  const subject = `undo ${id}`;
  if (mutations.get().running.has(subject)) return;
  await perform({
    ...requestFor('undo', proposal, overrideLock),
    subject,
    progress: `Undoing the decision on ${name}`,
    failure: `Not undone: ${name}`,
    async onSuccess() {
      await queue.reload();
      moveCursor(id, 'page');
      inbox.set({ pane: 'proposal' });
      showToast(`Undone. ${name} is pending again.`);
    },
    refetchOnFailure: () => Promise.resolve(),
    stillHolds: () => receipts.has(id) && !queue.find(id),
    remedy: ({ code }) =>
      code === 'softLocked'
        ? { name: 'Override the lock', run: () => undo(proposal, true) }
        : { name: 'Try again', run: () => undo(proposal) },
  });
  // The refusal's notice takes over the offer, so that earlier decisions can still be undone.
  if (findFailure(subject)?.refusal.code !== 'unavailable') forgetDecided([id]);
}
