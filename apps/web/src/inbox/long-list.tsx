import { useVirtualizer, type VirtualItem } from '@tanstack/react-virtual';
import {
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
  type ReactNode,
} from 'react';
import type { ListedProposal } from '#proposals';
import { useStore } from '../store';
import { sameFilters, type Filters } from '../navigation/filters';
import { inbox, moveCursor } from '../navigation/inbox';
import { indexAfter } from '../queue/queue';
import { focusReadingIfIdle } from './focus';

interface LongListProps {
  /** The Skim list takes the focus, and opens again where the person left it. */
  isSkim?: boolean;
  children: (proposal: ListedProposal, state: { open: boolean; selected: boolean }) => ReactNode;
}

/** Typical heights, for items that have not been measured yet. */
const [ROW_HEIGHT, CARD_HEIGHT] = [62, 150];
/** An item with less than this much showing does not count as on screen. */
const MIN_VISIBLE_PX = 48;

/** Where the person left the Skim list. */
let lastSkim:
  | { filters: Filters; openId?: string; top: ListedProposal; inset: number; sizes: VirtualItem[] }
  | undefined;

/** The listed proposals, of which only those near the viewport are in the document. */
export function LongList({ isSkim, children }: LongListProps): ReactNode {
  const { listed, filters, open, openedBy, selected, pane } = useStore(inbox);
  const [resumed] = useState(
    isSkim && lastSkim && sameFilters(lastSkim.filters, filters) ? lastSkim : undefined,
  );
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- the React compiler is not used
  const virtualizer = useVirtualizer({
    count: listed.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => listed[index]!.id, [listed]),
    estimateSize: () => (isSkim ? CARD_HEIGHT : ROW_HEIGHT),
    initialMeasurementsCache: resumed?.sizes,
    overscan: 6,
    scrollPaddingEnd: 72,
    // Holds the top item still when others come or go. The threshold turns off sticking to the end.
    anchorTo: 'end',
    scrollEndThreshold: -1,
  });
  const items = virtualizer.getVirtualItems();

  // When the top item has itself gone, the next one that is left is held still instead.
  const drawn = useRef({ items, offset: 0 });
  const holdNextStill = useEffectEvent(() => {
    const { offset } = drawn.current;
    const inView = drawn.current.items.filter(({ end }) => end > offset);
    const indexOf = ({ key }: VirtualItem): number => listed.findIndex(({ id }) => id === key);
    const next = inView.find((item) => indexOf(item) >= 0);
    const now = next && virtualizer.measurementsCache[indexOf(next)];
    if (now && next !== inView[0]) virtualizer.scrollToOffset(offset + now.start - next.start);
  });
  useLayoutEffect(() => holdNextStill(), [listed]);
  useLayoutEffect(() => void (drawn.current = { items, offset: virtualizer.scrollOffset ?? 0 }));

  const reveal = useEffectEvent((id?: string) => {
    const index = listed.findIndex((one) => one.id === id);
    if (index >= 0 && scroller.current?.offsetParent) virtualizer.scrollToIndex(index);
  });
  const followed = useRef({ id: resumed?.openId, pane: resumed && pane });
  const follow = useEffectEvent(() => {
    const { id, pane: earlierPane } = followed.current;
    followed.current = { id: open?.id, pane };
    if (pane !== earlierPane || (open?.id !== id && openedBy !== 'cursor')) reveal(open?.id);
  });
  useEffect(() => follow(), [open?.id, pane]);

  const resume = useEffectEvent(() => {
    focusReadingIfIdle();
    if (!resumed) return;
    // If the proposal that was at the top has gone, the next one takes its place.
    const after = indexAfter(listed, resumed.top);
    const isThere = listed[after - 1]?.id === resumed.top.id;
    const item =
      virtualizer.measurementsCache[isThere ? after - 1 : Math.min(after, listed.length - 1)];
    if (item) virtualizer.scrollToOffset(item.start + (isThere ? resumed.inset : 0));
  });
  const leave = useEffectEvent(() => {
    const { offset } = drawn.current;
    const item = virtualizer.getVirtualItemForOffset(offset);
    const top = item && listed[item.index];
    const openId = inbox.get().open?.id;
    lastSkim = top && {
      filters,
      openId,
      top,
      inset: offset - item.start,
      sizes: virtualizer.takeSnapshot(),
    };
  });
  useLayoutEffect(() => {
    if (!isSkim) return;
    resume();
    return () => leave();
  }, [isSkim]);

  return (
    <div
      ref={scroller}
      className={isSkim ? 'long-list skim-list' : 'long-list'}
      tabIndex={isSkim ? -1 : undefined}
      onScroll={({ currentTarget }) => (drawn.current.offset = currentTarget.scrollTop)}
    >
      <ul className="virtual" aria-label="Proposals" style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ key, index, start }) => {
          const proposal = listed[index]!;
          return (
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              data-id={proposal.id}
              aria-posinset={index + 1}
              aria-setsize={listed.length}
              style={{ transform: `translateY(${start}px)` }}
            >
              {children(proposal, {
                open: proposal.id === open?.id,
                selected: selected.has(proposal.id),
              })}
            </li>
          );
        })}
      </ul>
    </div>
  );
}

/**
 * Runs a key's action on the current proposal if that is on screen. If it has been scrolled away,
 * the key only brings the cursor to the first one that is.
 */
export function withCursorOnScreen(action: (id: string) => void): void {
  const id = inbox.get().open?.id;
  const isOpenInFull = document.querySelector<HTMLElement>('.proposal-pane')?.offsetParent;
  const visible = idsOnScreen();
  if (id && (isOpenInFull || visible.includes(id))) action(id);
  else if (!isOpenInFull && visible[0]) moveCursor(visible[0]);
}

function idsOnScreen(): string[] {
  const list = document.querySelector('.long-list');
  if (!list) return [];
  const frame = list.getBoundingClientRect();
  return [...list.querySelectorAll<HTMLElement>('[data-id]')].flatMap((item) => {
    const { top, bottom } = item.getBoundingClientRect();
    const showing = Math.min(bottom, frame.bottom) - Math.max(top, frame.top);
    return showing >= MIN_VISIBLE_PX ? item.dataset.id! : [];
  });
}
