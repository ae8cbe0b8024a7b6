import { useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import type { ListedProposal } from '#proposals';
import { useStore } from '../store';
import { inbox } from './inbox';

interface LongListProps {
  className: string;
  typicalHeight: number;
  children: (proposal: ListedProposal, state: { open: boolean; selected: boolean }) => ReactNode;
}

/** The listed proposals, of which only those near the viewport are in the document. */
export function LongList({ className, typicalHeight, children }: LongListProps): ReactNode {
  const { listed, open, selected, pane } = useStore(inbox);
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- the React compiler is not used
  const virtualizer = useVirtualizer({
    count: listed.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => listed[index]!.id, [listed]),
    estimateSize: () => typicalHeight,
    overscan: 6,
    scrollPaddingEnd: 72,
  });

  const reveal = useEffectEvent((id?: string) => {
    const index = listed.findIndex((one) => one.id === id);
    if (index >= 0 && scroller.current?.offsetParent) virtualizer.scrollToIndex(index);
  });
  useEffect(() => reveal(open?.id), [open?.id, pane]);

  return (
    <div ref={scroller} className={`long-list ${className}`}>
      <ul aria-label="Proposals" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => {
          const proposal = listed[index]!;
          return (
            <li
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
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
