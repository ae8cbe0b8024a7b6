import type { Announcement, ProposalSummary } from '#proposals';
import { listen } from '../server/events';
import { queries } from '../server/queries';
import { fold } from '../text/wording';
import { queue, refetchChanges, refetchProposals } from './pending';

const GATHER_MS = 80;
const HIDDEN_POLL_MS = 30_000;

/** Keeps the queue current until the returned function is called. */
export function stayLive(): () => void {
  let stream = new AbortController();
  let gathered: Announcement[] = [];

  const heard = (announcement: Announcement): void => {
    if (gathered.push(announcement) > 1) return;
    setTimeout(() => {
      apply(gathered);
      gathered = [];
    }, GATHER_MS);
  };
  const disconnected = (): void => void queries.invalidateQueries({ queryKey: ['health'] });

  // A browser has six connections to a host, so a few forgotten tabs would take them all.
  const listenWhileVisible = (): void => {
    stream.abort();
    stream = new AbortController();
    if (!document.hidden) void listen({ connected: refetch, disconnected, heard }, stream.signal);
  };

  const poll = setInterval(() => document.hidden && void queue.catchUp(), HIDDEN_POLL_MS);
  document.addEventListener('visibilitychange', listenWhileVisible);
  addEventListener('focus', refetch);
  listenWhileVisible();
  queue.set({ failure: null });
  void queue.reload();

  return () => {
    stream.abort();
    clearInterval(poll);
    document.removeEventListener('visibilitychange', listenWhileVisible);
    removeEventListener('focus', refetch);
  };
}

export function refetch(): void {
  void queue.reload();
  void queries.invalidateQueries(undefined, { cancelRefetch: false });
}

function apply(announcements: Announcement[]): void {
  const filed = new Set<string>();
  const resolved = new Set<string>();
  const changed = new Set<string>();
  for (const announcement of announcements) {
    if (announcement.type === 'noteChanged') changed.add(fold(announcement.path));
    else if (announcement.type === 'proposalFiled') filed.add(announcement.id);
    else if (announcement.type === 'proposalResolved') {
      resolved.add(announcement.id);
      filed.delete(announcement.id);
    }
  }

  queue.remove([...resolved]);
  if (filed.size > 0) void queue.catchUp([...filed]);
  if (changed.size > 0) {
    queue.recheck(queue.get().proposals.filter((one) => mayBeOn(changed, one)));
    void refetchChanges(({ path }) => changed.has(fold(path)));
  }

  const mentioned = new Set(announcements.map(({ path }) => fold(path)));
  void refetchProposals((proposal) => {
    if (resolved.has(proposal.id)) return false;
    // Any note may have gained or lost a link to one that is moved or deleted, or be a link's target.
    const { operation, affectedLinks, brokenLinks } = proposal;
    const concernsLinks =
      operation === 'move' ||
      operation === 'delete' ||
      affectedLinks.length + brokenLinks.length > 0;
    return mayBeOn(mentioned, proposal) || (concernsLinks && changed.size > 0);
  });
}

/** The list does not name a changeset's files, so any path may be one of them. */
function mayBeOn(paths: Set<string>, { operation, path, newPath }: ProposalSummary): boolean {
  if (operation === 'changeset') return true;
  return paths.has(fold(path)) || (newPath !== undefined && paths.has(fold(newPath)));
}
