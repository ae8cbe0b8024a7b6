import { LRUCache } from 'lru-cache';
import {
  type ChangeDetail,
  isRefused,
  LIMITS,
  positionAfter,
  type ProposalDetail,
  type ProposalList,
  proposalNotFound,
  type ProposalSummary,
  type Refused,
  refuse,
  type Work,
} from '#proposals';
import { cursorAt, giveWay, inSlices, positionOf, type Vault } from '#vault';
import { HEAP_BYTES, inTurn } from '../../warnings/memory';
import { anyKeyHides, listEntries, type ListRow, listRow } from './list-rows';
import { Review } from './review';

const SWEEP_MS = 1000;

/** The person's list and reviews. */
export class Reviews {
  // Both caches are keyed by the summary, which the catalogue makes anew whenever a proposal's file changes.
  private readonly rows = new WeakMap<ProposalSummary, ListRow>();
  private readonly changesets = new LRUCache<ProposalSummary, Review>({
    max: 200,
    maxSize: Math.floor(Math.min(HEAP_BYTES / 16, 2 * LIMITS.changesetBytes)),
    ttl: 60_000,
    updateAgeOnGet: true,
  });

  constructor(private readonly vault: Vault) {
    setInterval(() => this.forgetResolved(), SWEEP_MS).unref();
  }

  async list(query: {
    agent?: string;
    limit?: number;
    cursor?: string;
  }): Promise<ProposalList | Refused> {
    const { agent, limit = 100, cursor } = query;
    const { vault } = this;
    const absence = vault.absence();
    if (absence) return absence;
    const after = positionOf<[string, string]>([], cursor, ['', '']);
    if (isRefused(after))
      return refuse('invalidArguments', 'cursor is not one that this route gave.');

    const all = vault.proposals.pending(agent);
    const start = cursor ? positionAfter(all, { timestamp: after[0], id: after[1] }) : 0;
    const page = all.slice(start, start + limit);
    const last = start + limit < all.length ? page.at(-1) : undefined;
    const others = all.length - page.length;
    const withFlows = anyKeyHides(vault);
    const rows: ListRow[] = [];
    for (const { id } of page) {
      const summary = vault.proposals.summary(id);
      if (!summary) continue;
      const known = this.rows.get(summary);
      if (known && (known.flows || !withFlows)) {
        rows.push(known);
        continue;
      }
      const startedAt = performance.now();
      const making = this.read(id, (review) => listRow(review, vault, withFlows));
      const [row] = await Promise.all([making, giveWay(startedAt)]);
      if (isRefused(row)) continue;
      if (row.isCacheable) this.rows.set(summary, row);
      rows.push(row);
    }
    const proposals = await inSlices(listEntries(rows, vault));
    return {
      proposals,
      total: others + proposals.length,
      nextCursor: last && cursorAt([], [last.timestamp, last.id]),
    };
  }

  show(id: string): Promise<ProposalDetail | Refused> {
    return this.read(id, (review) => review.detail(this.vault));
  }

  showChange(id: string, position: number): Promise<ChangeDetail | Refused> {
    const { vault } = this;
    return this.read(id, function* (review): Work<ChangeDetail | Refused> {
      const { changes } = review.proposal;
      const change = changes[position];
      if (change) return yield* review.change(vault, change);
      const message = `n must be from 0 to ${changes.length - 1} for this proposal.`;
      return refuse('invalidArguments', message);
    });
  }

  private async read<Answer>(
    id: string,
    work: (review: Review) => Work<Answer>,
  ): Promise<Answer | Refused> {
    const { proposals } = this.vault;
    const run = async (): Promise<Answer | undefined> => {
      const review = this.open(id);
      return review && inSlices(work(review));
    };
    const answer = await inTurn(proposals.bytes(id), run);
    // The proposal may have been resolved while other requests had their turns.
    if (answer && proposals.summary(id)) return answer;
    return this.vault.absence() ?? proposalNotFound(id);
  }

  /** A changeset stays parsed while it is being looked at, since each file's diff is a request. */
  private open(id: string): Review | undefined {
    const { proposals } = this.vault;
    const summary = proposals.summary(id);
    const known = summary && this.changesets.get(summary);
    if (known) return known;
    const proposal = proposals.get(id);
    const review = proposal && new Review(proposal);
    if (summary && proposal?.isChangeset) {
      this.changesets.set(summary, review, { size: proposals.bytes(id) || 1 });
    }
    return review;
  }

  private forgetResolved(): void {
    this.changesets.purgeStale();
    for (const summary of [...this.changesets.keys()]) {
      if (this.vault.proposals.summary(summary.id) !== summary) this.changesets.delete(summary);
    }
  }
}
