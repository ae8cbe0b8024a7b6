// The server keeps nothing of a decision, so what undoes one is held here, in this tab's memory only.
import type { ListedProposal, Receipt } from '#proposals';
import { Store } from '../store';

/** An accept or a reject, of one proposal or of a batch. */
export interface Decision {
  verdict: 'accept' | 'reject';
  /** In the order in which they were decided. */
  proposals: ListedProposal[];
}

const MAX_DECISIONS = 100;

/** By the proposal's id. */
export const receipts = new Map<string, { proposal: ListedProposal; receipt: Receipt }>();

export const decisions = new Store<{
  /** Oldest first. */
  made: Decision[];
  /** The person has put the offer away, until the next decision. */
  isHidden: boolean;
}>({ made: [], isHidden: false });

/** A decision without a receipt is recorded too, or Undo would take back the one before it. */
export function recordDecision(decision: Decision): void {
  const made = [...decisions.get().made, decision];
  const forgotten = made.length > MAX_DECISIONS ? made.shift() : undefined;
  for (const { id } of forgotten?.proposals ?? []) {
    if (!made.some(({ proposals }) => proposals.some((one) => one.id === id))) receipts.delete(id);
  }
  decisions.set({ made, isHidden: false });
}

/** Makes Undo go on to the decision before. A receipt stays, so a refused undo can be tried again. */
export function forgetDecided(ids: string[]): void {
  const forgotten = new Set(ids);
  const made = decisions.get().made.flatMap((decision) => {
    const proposals = decision.proposals.filter(({ id }) => !forgotten.has(id));
    if (proposals.length === decision.proposals.length) return decision;
    return proposals.length > 0 ? { ...decision, proposals } : [];
  });
  decisions.set({ made });
}

/** The proposals of a decision that can be undone, the last first, since it may build on the others. */
export function undoable({ proposals }: Decision): ListedProposal[] {
  return proposals.filter(({ id }) => receipts.has(id)).reverse();
}
