import type { ListedProposal } from '#proposals';
import { prefetchProposal, queue } from '../queue/pending';
import { indexAfter } from '../queue/queue';
import { forgetLink, route } from '../shell/route';
import { Store } from '../store';
import { matching, NO_FILTERS, type Filters } from './filters';

interface Inbox {
  filters: Filters;
  /** The proposals that pass the filters. */
  listed: ListedProposal[];
  /** Only the person's own act replaces it. When it is resolved elsewhere it stays, as `gone`. */
  open: ListedProposal | null;
  gone: boolean;
  /** The proposal that the address names, until it is found. No other opens in its place. */
  sought: { id: string; searched: boolean } | null;
  /** The page opened it, so a key may already have been on its way down for something else. */
  unasked: boolean;
  /** Ids, so that a proposal which arrives later is never part of it. */
  selected: ReadonlySet<string>;
  /** Which of the two is shown where there is room for only one. */
  pane: 'list' | 'proposal';
}

/** After this long before an empty queue, nobody is still reaching for a key. */
const FORGET_GONE_MS = 3000;

export const inbox = new Store<Inbox>({
  filters: NO_FILTERS,
  listed: [],
  open: null,
  gone: false,
  sought: null,
  unasked: false,
  selected: new Set(),
  pane: 'proposal',
});

let arrived = false;
let held = false;
let forgetGone: ReturnType<typeof setTimeout> | undefined;

queue.subscribe(followQueue);

function followQueue(): void {
  if (held) return;
  const { proposals, loaded } = queue.get();
  const { filters, open, sought } = inbox.get();
  const listed = matching(proposals, filters);
  const gone = open !== null && !proposals.some(({ id }) => id === open.id);
  inbox.set({ listed, gone });
  if (sought) openProposal(sought.id);
  else if (!open && listed[0]) show(listed[0], arrived);
  arrived = loaded !== 'no';

  clearTimeout(forgetGone);
  if (gone && listed.length === 0) forgetGone = setTimeout(show, FORGET_GONE_MS, null, true);
  if (proposals.length === 0) inbox.set({ selected: new Set() });
}

/** Opens the proposal that the address names, as soon as the queue has it. */
export async function followLink(id: string | null): Promise<void> {
  if (id === null) {
    if (!inbox.get().sought) return;
    inbox.set({ sought: null });
    return followQueue();
  }
  const sought = { id, searched: false };
  inbox.set({ sought, open: null, filters: NO_FILTERS, selected: new Set(), pane: 'proposal' });
  followQueue();
  await queue.catchUp([id]);
  if (inbox.get().sought === sought) inbox.set({ sought: { id, searched: true } });
}

/** Keeps the list still, so that it does not fetch and draw each proposal that a batch passes. */
export function holdStill(hold: boolean): void {
  held = hold;
  followQueue();
}

function show(open: ListedProposal | null, unasked: boolean): void {
  clearTimeout(forgetGone);
  inbox.set({ open, unasked, gone: false, sought: null });
  if (open?.id !== route.get().linkedId) forgetLink();
  const { listed } = inbox.get();
  const next = open && listed[indexAfter(listed, open)];
  if (next) prefetchProposal(next.id);
}

export function openProposal(id: string, { unasked = false } = {}): void {
  const proposal = queue.get().proposals.find((one) => one.id === id);
  if (!proposal) return;
  show(proposal, unasked);
  inbox.set({ pane: 'proposal' });
}

export function step(direction: 1 | -1): void {
  const { listed, open, gone, sought } = inbox.get();
  if (sought?.searched) return show(listed[0] ?? null, false);
  if (!open) return;
  const after = indexAfter(listed, open);
  const before = after - (listed[after - 1]?.id === open.id ? 2 : 1);
  const target = listed[direction === 1 ? after : before] ?? (gone ? listed[0] : undefined);
  if (target) show(target, false);
}

/** Takes out what the person has resolved, and moves on if the open one was among them. */
export function moveOnFrom(ids: string[]): void {
  const { open, selected } = inbox.get();
  const resolved = new Set(ids);
  queue.remove(ids);
  inbox.set({ selected: new Set([...selected].filter((id) => !resolved.has(id))) });
  if (!open || !resolved.has(open.id)) return;
  const { listed } = inbox.get();
  show(listed[indexAfter(listed, open)] ?? listed[0] ?? null, true);
}

export function filterBy(change: Partial<Filters>): void {
  const filters = { ...inbox.get().filters, ...change };
  const listed = matching(queue.get().proposals, filters);
  inbox.set({ filters, listed, selected: new Set() });
  show(listed[0] ?? null, false);
}
