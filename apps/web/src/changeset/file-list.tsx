import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Excerpt } from '#proposals';
import { OPERATION_NAMES } from '../proposal/labels';
import { spellOutHidden } from '../text/hidden-characters';
import { Path, Text } from '../text/text';
import { FileTags } from './file-tags';
import type { FileGroup } from './groups';
import { TickBox } from './tick-box';

interface FileListProps {
  groups: FileGroup[];
  /** The index of the group whose diff is in view. */
  current: number;
  onJump: (excerpt: Excerpt) => void;
}

const ROW_HEIGHT = 34;
const SIGNS = { create: '+', modify: '±', delete: '−', move: '→' };

export function FileList({ groups, current, onJump }: FileListProps): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- the React compiler is not used
  const virtualizer = useVirtualizer({
    count: groups.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  });
  // Beside the diffs the list follows them. Above them it stays where the person left it.
  useEffect(() => {
    const isBeside = getComputedStyle(scroller.current!).position === 'sticky';
    if (isBeside) virtualizer.scrollToIndex(current);
  }, [virtualizer, current]);

  return (
    <nav ref={scroller} className="card file-list" aria-label="Files">
      <ul className="virtual" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const { files, text } = groups[index]!;
          const [{ position, operation, path, newPath }] = files;
          return (
            <li
              key={position}
              ref={virtualizer.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={groups.length}
              style={{ top: start, minHeight: ROW_HEIGHT }}
            >
              <TickBox files={files} text={text} />
              <button
                className="plain-button"
                aria-current={index === current}
                title={spellOutHidden(text ?? (newPath ? `${path} → ${newPath}` : path))}
                onClick={() => onJump({ path, change: position })}
              >
                <span
                  className={`tag ${operation}`}
                  role="img"
                  aria-label={OPERATION_NAMES[operation]}
                >
                  {SIGNS[operation]}
                </span>
                {text === undefined ? (
                  <Path path={newPath ?? path} />
                ) : (
                  <span className="group-name">
                    <Text>{text}</Text>
                  </span>
                )}
                <FileTags files={files} most={1} />
              </button>
            </li>
          );
        })}
      </ul>
    </nav>
  );
}
