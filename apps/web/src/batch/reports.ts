// What became of each batch that did not go through whole. A report stays until it is dismissed.
import type { ListedProposal, Refusal } from '#proposals';
import type { Act } from '../proposal/requests';
import { recall, remember } from '../remembered';
import { session } from '../server/session';
import { Store } from '../store';

/** Enough to name a proposal. A report outlives a reload, so it holds none of a note's text. */
export type ProposalName = Pick<ListedProposal, 'id' | 'path' | 'summary'>;

export interface RefusedProposal {
  proposal: ProposalName;
  refusal: Refusal;
  /** What a later batch has done with it. */
  since?: Act;
}

export interface Tally {
  act: Act;
  total: number;
  done: number;
  refused: RefusedProposal[];
  /** A refresh withdrew these, since the vault already has their change. */
  withdrawn: ProposalName[];
  /** The answer was lost, and they are no longer pending. */
  unknown: ProposalName[];
  /** Files whose links an accept could not rewrite. */
  skipped: string[];
  cutShortBy?: 'outage' | 'reload';
}

interface Reports {
  /** Newest first. */
  tallies: Tally[];
  isOpen: boolean;
}

const NONE: Reports = { tallies: [], isOpen: false };

export const reports = new Store<Reports>(
  (JSON.parse(recall('reports', 'sessionStorage') ?? 'null') as Reports | null) ?? NONE,
);
reports.subscribe(() => {
  const state = reports.get();
  remember('reports', state.tallies.length > 0 ? JSON.stringify(state) : null, 'sessionStorage');
});
session.subscribe(() => session.get().token === null && dismissReports());

export function emptyTally(act: Act, total: number): Tally {
  return { act, total, done: 0, refused: [], withdrawn: [], unknown: [], skipped: [] };
}

export function countAnswered({ done, refused, withdrawn, unknown }: Tally): number {
  return done + refused.length + withdrawn.length + unknown.length;
}

export function isClean({ done, total, skipped, cutShortBy }: Tally): boolean {
  return done === total && skipped.length === 0 && !cutShortBy;
}

/** Adds a batch's report if it needs one, and notes in earlier ones what it has done. */
export function addReport(tally: Tally, doneIds: string[]): void {
  const done = new Set(doneIds);
  const earlier = reports.get().tallies.map((old) => ({
    ...old,
    refused: old.refused.map((one) =>
      done.has(one.proposal.id) ? { ...one, since: tally.act } : one,
    ),
  }));
  // An undo is added too, or the last report would go on saying what has been taken back.
  const isAdded = !isClean(tally) || (tally.act === 'undo' && earlier.length > 0);
  reports.set({
    tallies: isAdded ? [tally, ...earlier] : earlier,
    isOpen: reports.get().isOpen || !isClean(tally),
  });
}

export function dismissReports(): void {
  reports.set(NONE);
}
