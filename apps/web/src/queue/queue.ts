import { oldestFirst, type ListedProposal, type Position, type ProposalList } from '#proposals';
import { sleep } from '../sleep';
import { Store } from '../store';

interface QueueState {
  /** Oldest first. */
  proposals: ListedProposal[];
  /** `partly` while the pages after the first are still on their way. */
  loaded: 'no' | 'partly' | 'wholly';
  failure: unknown;
}

interface Bookmark {
  after: Position;
  cursor: string;
}

const PAUSE_MS = 150;
const RETRY_MS = 2000;

/**
 * The page's copy of every pending proposal. It keeps the cursor of each page that it has read, so
 * that a change costs one page and not the whole list. One page is read at a time.
 */
export class Queue extends Store<QueueState> {
  private bookmarks: Bookmark[] = [];
  private everythingDue = false;
  private endDue = false;
  /** How many were pending by the server's last count. */
  private total = 0;
  /** The proposals whose pages are to be read again. */
  private readonly toRecheck = new Set<Position>();
  /** The ids that events have announced, and that the list may not have yet. */
  private readonly expected = new Set<string>();
  /** The ids resolved since the page in flight was asked for. That page may still list them. */
  private readonly resolved = new Set<string>();
  /** The round of reading that has been asked for, and has yet to start. */
  private nextRound?: Promise<void>;
  private idle: Promise<unknown> = Promise.resolve();

  constructor(private readonly fetchPage: (cursor?: string) => Promise<ProposalList>) {
    super({ proposals: [], loaded: 'no', failure: null });
  }

  reload(): Promise<void> {
    this.everythingDue = true;
    return this.read();
  }

  /** Reads the end of the list, where new proposals land. */
  catchUp(filed: string[] = []): Promise<void> {
    for (const id of filed) this.expected.add(id);
    this.endDue = true;
    return this.read();
  }

  /** Reads these again, since they may have become stale or fresh. */
  async recheck(proposals: Position[]): Promise<void> {
    for (const proposal of proposals) this.toRecheck.add(proposal);
    if (proposals.length > 0) await this.read();
  }

  /** Resolves once no reading is under way or due. */
  async settled(): Promise<void> {
    for (let awaited; awaited !== this.idle;) await (awaited = this.idle);
  }

  find(id: string): ListedProposal | undefined {
    return this.get().proposals.find((proposal) => proposal.id === id);
  }

  remove(ids: string[]): void {
    for (const id of ids) {
      this.resolved.add(id);
      this.expected.delete(id);
    }
    const removed = new Set(ids);
    const { proposals } = this.get();
    const left = proposals.filter(({ id }) => !removed.has(id));
    if (left.length < proposals.length) this.set({ proposals: left });
  }

  private read(): Promise<void> {
    if (this.nextRound) return this.nextRound;
    this.nextRound = this.idle
      .then(() => this.readWhatIsDue())
      .catch((failure: unknown) => {
        this.set({ failure });
        this.everythingDue = true;
        setTimeout(() => this.get().failure && void this.read(), RETRY_MS);
      });
    // Whatever is asked for during the pause is served by one more round.
    this.idle = this.nextRound.then(() => sleep(PAUSE_MS));
    return this.nextRound;
  }

  private async readWhatIsDue(): Promise<void> {
    const { everythingDue, endDue } = this;
    const toRecheck = [...this.toRecheck].sort(oldestFirst);
    const expected = [...this.expected];
    this.nextRound = undefined;
    this.everythingDue = this.endDue = false;
    this.toRecheck.clear();

    if (everythingDue) this.bookmarks = [];
    else await this.readPagesOf(toRecheck);
    if (everythingDue || endDue) await this.readToEnd();

    // One that was restored, by an undo or from a backup, has an old timestamp, so it is not at the end.
    const listed = new Set(expected.length > 0 ? this.get().proposals.map(({ id }) => id) : []);
    const missed = expected.filter((id) => this.expected.delete(id) && !listed.has(id));
    // With no event to go by, only the count shows that one has left an earlier page.
    const isMiscounted =
      endDue && expected.length === 0 && this.total !== this.get().proposals.length;
    if ((missed.length > 0 || isMiscounted) && !everythingDue) void this.reload();
  }

  private async readToEnd(): Promise<void> {
    for (let next; (next = await this.readPage(this.bookmarks.at(-1)));) {
      // Asked to reload in the meantime: starting over now saves reading the rest twice.
      this.bookmarks = this.everythingDue ? [] : [...this.bookmarks, next];
      this.everythingDue = false;
    }
  }

  private async readPagesOf(toRecheck: Position[]): Promise<void> {
    let reached: Bookmark | undefined;
    for (const position of toRecheck) {
      const isBefore = ({ after }: Bookmark): boolean => oldestFirst(after, position) < 0;
      if (reached && !isBefore(reached)) continue;
      reached = this.bookmarks.findLast(isBefore);
      do reached = await this.readPage(reached);
      while (reached && isBefore(reached));
      if (!reached) return;
    }
  }

  /** Replaces the stretch of the list that one page covers, and says where the next page starts. */
  private async readPage(from: Bookmark | undefined): Promise<Bookmark | undefined> {
    this.resolved.clear();
    const page = await this.fetchPage(from?.cursor);
    this.total = page.total;
    const last = page.proposals.at(-1);
    const next = page.nextCursor && last ? { after: last, cursor: page.nextCursor } : undefined;
    const { proposals, loaded } = this.get();
    this.set({
      proposals: [
        ...(from ? proposals.slice(0, indexAfter(proposals, from.after)) : []),
        ...page.proposals.filter(({ id }) => !this.resolved.has(id)),
        ...(next ? proposals.slice(indexAfter(proposals, next.after)) : []),
      ],
      loaded: next && loaded !== 'wholly' ? 'partly' : 'wholly',
      failure: null,
    });
    return next;
  }
}

/** The index of the first proposal that is newer than `position`. */
export function indexAfter(proposals: Position[], position: Position): number {
  return proposals.findLastIndex((proposal) => oldestFirst(proposal, position) <= 0) + 1;
}
