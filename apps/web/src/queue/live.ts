import { EventSourceParserStream } from 'eventsource-parser/stream';
import { foldName } from '#markdown';
import type { Announcement, ProposalSummary } from '#proposals';
import { queries, refetch } from '../server/queries';
import { send } from '../server/request';
import { sleep } from '../sleep';
import { resolutions, queue, refetchWhere } from './pending';

const BATCH_DELAY_MS = 80;
const HIDDEN_POLL_MS = 10_000;
const RECONNECT_MS = 1000;

/** Events that have arrived, and are applied together. */
const gathered: Announcement[] = [];

/** Keeps the queue current until the returned function is called. */
export function stayLive(): () => void {
  let stream = new AbortController();
  const onFocus = (): void => void refetchAll();
  // A browser allows six connections to a host, so hidden tabs must not each hold a stream.
  const listenWhileVisible = (): void => {
    stream.abort();
    stream = new AbortController();
    if (!document.hidden) void listen(stream.signal);
  };

  const poll = setInterval(() => document.hidden && void queue.catchUp(), HIDDEN_POLL_MS);
  document.addEventListener('visibilitychange', listenWhileVisible);
  addEventListener('focus', onFocus);
  listenWhileVisible();
  queue.set({ failure: null });
  void queue.reload();

  return () => {
    stream.abort();
    clearInterval(poll);
    document.removeEventListener('visibilitychange', listenWhileVisible);
    removeEventListener('focus', onFocus);
  };
}

/** Follows the event stream until aborted. */
async function listen(signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await readStream(signal).catch(() => undefined);
    if (signal.aborted) return;
    void refetch('health');
    await sleep(RECONNECT_MS);
  }
}

/** Not with EventSource, which cannot send an Authorization header. */
async function readStream(signal: AbortSignal): Promise<void> {
  const response = await send('GET', '/events', { signal });
  const text = response.body!.pipeThrough(new TextDecoderStream());
  const events = text.pipeThrough(new EventSourceParserStream()).getReader();
  void refetchAll();
  for (let next = await events.read(); !next.done; next = await events.read()) {
    const event = JSON.parse(next.value.data) as Announcement;
    if (event.type === 'proposalResolved') resolutions.set(event.id, event.outcome);
    if (event.type === 'proposalFiled') resolutions.delete(event.id);
    if (gathered.push(event) === 1) setTimeout(() => apply(gathered.splice(0)), BATCH_DELAY_MS);
  }
}

export async function refetchAll(): Promise<void> {
  await Promise.all([
    queue.reload(),
    queries.invalidateQueries(undefined, { cancelRefetch: false }),
  ]);
}

function apply(announcements: Announcement[]): void {
  const filed = new Set<string>();
  const resolved = new Set<string>();
  const changed = new Set<string>();
  for (const announcement of announcements) {
    if (announcement.type === 'noteChanged') changed.add(foldName(announcement.path));
    else if (announcement.type === 'proposalFiled') {
      filed.add(announcement.id);
      // An undo files a proposal again under its own id.
      resolved.delete(announcement.id);
    } else if (announcement.type === 'proposalResolved') {
      resolved.add(announcement.id);
      filed.delete(announcement.id);
    }
  }

  if (announcements.some(({ type }) => type === 'keyChanged')) {
    void refetch('keys');
  }
  queue.remove([...resolved]);
  if (filed.size > 0) void queue.catchUp([...filed]);
  if (changed.size > 0) {
    void queue.recheck(queue.get().proposals.filter((one) => mayBeOn(changed, one)));
    void refetchWhere('change', ({ path }) => changed.has(foldName(path)));
  }

  const mentioned = new Set(
    announcements.flatMap((each) => ('path' in each ? foldName(each.path) : [])),
  );
  void refetchWhere('proposal', (proposal) => {
    if (resolved.has(proposal.id)) return false;
    // Any note may have gained or lost a link to one that is moved or deleted, or be a link's target.
    const { operation, affectedLinks, brokenLinks, divertedLinks, staleReason } = proposal;
    const concernsLinks =
      operation === 'move' ||
      operation === 'delete' ||
      divertedLinks !== undefined ||
      affectedLinks.length + brokenLinks.length > 0;
    // A note that is missing may have turned up under any name, where a refresh would find it.
    return mayBeOn(mentioned, proposal) || concernsLinks || staleReason === 'sourceMissing';
  });
}

/** The list does not name a changeset's files, so any path may be one of them. */
function mayBeOn(paths: Set<string>, { operation, path, newPath }: ProposalSummary): boolean {
  if (operation === 'changeset') return true;
  return paths.has(foldName(path)) || (newPath !== undefined && paths.has(foldName(newPath)));
}
