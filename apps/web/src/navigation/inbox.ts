import type { ListedProposal, Position } from '#proposals';
import { prefetchProposal, queue } from '../queue/pending';
import { indexAfter } from '../queue/queue';
import { Store } from '../store';
import { matching, NO_FILTERS, sameFilters, type Filters } from './filters';

export type View = 'review' | 'skim' | 'agents';

interface Inbox {
  view: View;
  filters: Filters;
  /** The proposals that pass the filters. */
  listed: ListedProposal[];
  /** Only the person opens another. If it is resolved elsewhere it stays open, and `gone` is set. */
  open: ListedProposal | null;
  gone: boolean;
  /** The proposal that the address names, until it is found. No other opens in its place. */
  sought: { id: string; searched: boolean; by?: string } | null;
  /** Where the proposal that the open one replaced stood. Next and Previous go on from there. */
  predecessor: Position | null;
  /**
   * `page`: the page opened it unasked, so a key press may have been meant for the one before.
   * `step`: the person went to the next or previous one, or changed the filters or the address.
   * `choice`: the person picked it, which adds an entry to the browser's history.
   * `cursor`: it was on screen already, so the list stays still.
   */
  openedBy: 'page' | 'step' | 'choice' | 'cursor';
  /** By id, as each was when it was selected, so that one which has left can still be named. */
  selected: ReadonlyMap<string, ListedProposal>;
  /** Where a range that is selected with Shift starts. */
  anchor: string | null;
  /** Which pane is shown where there is room for only one. */
  pane: 'list' | 'proposal';
}

/** The part of the inbox that the address holds. */
export interface Place extends Pick<Inbox, 'view' | 'filters' | 'pane'> {
  id: string | null;
  /** The agent whose link this is, while its proposal has not been found. */
  by?: string;
}

export const NO_SELECTION: Pick<Inbox, 'selected' | 'anchor'> = {
  selected: new Map(),
  anchor: null,
};

export const inbox = new Store<Inbox>({
  view: 'review',
  filters: NO_FILTERS,
  listed: [],
  open: null,
  gone: false,
  sought: null,
  predecessor: null,
  openedBy: 'step',
  ...NO_SELECTION,
  pane: 'proposal',
});

let hasLoaded = false;
let isFrozen = false;

queue.subscribe(followQueue);

function followQueue(): void {
  if (isFrozen) return;
  const { proposals, loaded } = queue.get();
  const { filters, open, sought } = inbox.get();
  const listed = matching(proposals, filters);
  const gone = open !== null && !queue.find(open.id);
  inbox.set({ listed, gone });
  if (sought) moveCursor(sought.id, 'step');
  else if (!open && listed[0]) show(listed[0], hasLoaded ? 'page' : 'step');
  hasLoaded = loaded !== 'no';
}

/** Goes to the place that the address names. */
export function restorePlace({ view, id, by, filters, pane }: Place): void {
  inbox.set({ view });
  if (view === 'agents') return;
  if (!sameFilters(filters, inbox.get().filters)) filterBy(filters);
  const { open, sought } = inbox.get();
  if (id === null) inbox.set({ sought: null });
  else if (id !== (sought ?? open)?.id)
    inbox.set({ sought: { id, searched: false, by }, open: null });
  inbox.set({ pane });
  followQueue();
}

/** Reads the queue again for a proposal that the address names, before saying that it is gone. */
export async function lookForProposal(id: string): Promise<void> {
  await queue.catchUp([id]);
  await queue.settled();
  const { sought } = inbox.get();
  if (sought?.id === id) inbox.set({ sought: { ...sought, searched: true } });
}

/** Keeps the list still, so that it does not fetch and draw each proposal that a batch passes. */
export function freezeList(freeze: boolean): void {
  isFrozen = freeze;
  followQueue();
}

function show(
  open: ListedProposal | null,
  openedBy: Inbox['openedBy'],
  predecessor: Position | null = null,
): void {
  inbox.set({ open, openedBy, gone: false, sought: null, predecessor });
  const next = neighbour(1);
  if (next) prefetchProposal(next.id);
}

/** The listed proposal after or before the open one. */
export function neighbour(direction: 1 | -1): ListedProposal | undefined {
  const { listed, open, predecessor } = inbox.get();
  if (!open) return undefined;
  const after = indexAfter(listed, predecessor ?? open);
  const index = direction === 1 ? after : after - 1;
  return listed[listed[index]?.id === open.id ? index + direction : index];
}

/** Opens what has replaced the open proposal. That is filed at the end, but the place is kept. */
export function openSuccessor(id: string, by: Inbox['openedBy']): void {
  const { open, predecessor } = inbox.get();
  const successor = queue.find(id);
  if (successor) show(successor, by, predecessor ?? open);
}

export function moveCursor(id: string, by: Inbox['openedBy'] = 'cursor'): void {
  const proposal = queue.find(id);
  if (proposal) show(proposal, by);
}

/** Opens this proposal, or says that it is gone. It never leaves another open in its place. */
export function openProposal(id: string): void {
  if (queue.find(id)) moveCursor(id, 'choice');
  else inbox.set({ sought: { id, searched: true }, open: null });
  inbox.set({ pane: 'proposal' });
}

/** Opens this proposal in the review view, from whichever view the person is in. */
export function openInFull(id: string): void {
  openProposal(id);
  inbox.set({ view: 'review' });
}

export function step(direction: 1 | -1): void {
  const { listed, gone, sought } = inbox.get();
  const target = neighbour(direction);
  if (target) show(target, 'step');
  else if (gone || sought?.searched) show(listed[0] ?? null, 'step');
}

/** Takes out what the person has resolved, and moves on if the open one was among them. */
export function moveOnFrom(ids: string[]): void {
  const { open, selected } = inbox.get();
  const resolved = new Set(ids);
  queue.remove(ids);
  inbox.set({ selected: new Map([...selected].filter(([id]) => !resolved.has(id))) });
  if (!open || !resolved.has(open.id)) return;
  show(neighbour(1) ?? inbox.get().listed[0] ?? null, 'page');
}

export function filterBy(change: Partial<Filters>): void {
  const filters = { ...inbox.get().filters, ...change };
  const listed = matching(queue.get().proposals, filters);
  inbox.set({ filters, listed });
  show(listed[0] ?? null, 'step');
}
