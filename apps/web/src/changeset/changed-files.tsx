import { useVirtualizer } from '@tanstack/react-virtual';
import {
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type ReactNode,
} from 'react';
import { changedLines, count } from '#clients';
import type { Excerpt } from '#proposals';
import { useShortcuts } from '../controls/shortcuts';
import type { Target } from '../diff/diff-view';
import { LineCounts } from '../proposal/labels';
import type { TextView } from '../proposal/text-view';
import { clearTicks, toggleTicks } from '../proposal/ticks';
import { FileList } from './file-list';
import { GroupDiff } from './group-diff';
import type { FileGroup } from './groups';

interface ChangedFilesProps {
  id: string;
  groups: FileGroup[];
  view: TextView;
  viewChoice: ReactNode;
  scroller: HTMLElement;
  /** The file or line to scroll to. Each click makes a new object, so one can be asked for twice. */
  jump?: Excerpt;
  onJump: (excerpt: Excerpt) => void;
}

const GAP = 10;
/** The height of a group's heading and of the line that lists its files. */
const GROUP_FRAME = 80;
const SCROLLING_EVENTS = ['wheel', 'touchstart', 'pointerdown', 'keydown'];

/** The list of files and their diffs. Only those near the viewport are in the document. */
export function ChangedFiles(props: ChangedFilesProps): ReactNode {
  const { id, groups, view, viewChoice, scroller, jump, onJump } = props;
  const files = useMemo(() => groups.flatMap((group) => group.files), [groups]);
  const hasSeveral = files.length > 1;
  const top = useRef<HTMLDivElement>(null);
  const diffs = useRef<HTMLUListElement>(null);
  const [scrollMargin, setScrollMargin] = useState(0);
  // Where the diffs start changes as the notices above them come, go and unfold.
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setScrollMargin(diffs.current?.offsetTop ?? 0));
    for (const child of scroller.children) observer.observe(child);
    return () => observer.disconnect();
  }, [scroller]);

  // eslint-disable-next-line react-hooks/incompatible-library -- the React compiler is not used
  const virtualizer = useVirtualizer({
    count: groups.length,
    getScrollElement: () => scroller,
    getItemKey: useCallback((index: number) => groups[index]!.files[0].position, [groups]),
    estimateSize: (index) => estimateHeight(groups[index]!),
    gap: GAP,
    overscan: 3,
    scrollMargin,
    scrollPaddingStart: GAP,
  });
  const height = virtualizer.getTotalSize();

  const jumpedTo = useMemo(
    () => groups.findIndex(({ files }) => files.some(({ position }) => position === jump?.change)),
    [groups, jump],
  );
  const [line, setLine] = useState<HTMLElement | null>(null);
  const target = useMemo(
    (): Target | undefined =>
      jump?.line ? { side: jump.side ?? 'after', line: jump.line, ref: setLine } : undefined,
    [jump],
  );

  // Diffs change height as they load, so a jump is held until the person scrolls by themselves.
  const [released, setReleased] = useState<Excerpt>();
  const held = jump === released ? -1 : jumpedTo;
  useEffect(() => {
    if (held < 0) return;
    if (!line) return virtualizer.scrollToIndex(held, { align: 'start' });
    const below = line.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    virtualizer.scrollToOffset(scroller.scrollTop + below - scroller.clientHeight / 2);
  }, [virtualizer, scroller, held, jump, line, height]);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const release = (event: Event): void => {
      // A letter is a shortcut, and scrolls nothing.
      if (!(event instanceof KeyboardEvent && /^([a-z]|Shift)$/i.test(event.key)))
        setReleased(jump);
    };
    for (const type of SCROLLING_EVENTS) addEventListener(type, release, { signal, passive: true });
    if (jump) scroller.focus({ preventScroll: true });
    return () => listening.abort();
  }, [jump, scroller]);

  const items = virtualizer.getVirtualItems();
  const inView = items.find(({ end }) => end > (virtualizer.scrollOffset ?? 0) + 2 * GAP);
  const current = held >= 0 ? held : (inView?.index ?? 0);
  const goTo = (index: number): void => {
    const file = groups[index]?.files[0];
    if (file) onJump({ path: file.path, change: file.position });
  };
  useShortcuts({
    n: () => goTo(current + 1),
    N: () => goTo(current - 1),
    t: () => hasSeveral && toggleTicks(groups[current]!.files),
  });
  useLayoutEffect(() => clearTicks, []);

  const showList = useCallback(() => top.current?.scrollIntoView(), []);
  const total = (side: 'added' | 'removed'): number =>
    files.reduce((sum, { lines }) => sum + (lines?.[side] ?? 0), 0);

  return (
    <div ref={top} className="changed-files">
      <div className="change-head">
        <h2>{count(files.length, 'file')}</h2>
        <LineCounts added={total('added')} removed={total('removed')} />
        {hasSeveral && <span className="muted">Tick some to review separately</span>}
        {viewChoice}
      </div>
      {hasSeveral && <FileList groups={groups} current={current} onJump={onJump} />}
      <ul ref={diffs} className="virtual file-diffs" aria-label="Diffs" style={{ height }}>
        {items.map(({ key, index, start, size }) => (
          <li
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={groups.length}
            style={{ top: start - scrollMargin }}
          >
            <GroupDiff
              id={id}
              group={groups[index]!}
              shown={index === jumpedTo ? jump?.change : undefined}
              target={index === jumpedTo ? target : undefined}
              view={view}
              heightWhileLoading={size - (groups[index]!.text ? GROUP_FRAME : 0)}
              onShowList={hasSeveral ? showList : undefined}
              onJump={hasSeveral ? onJump : undefined}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}

function estimateHeight({ files: [file], text }: FileGroup): number {
  const lines = file.newSize === undefined ? changedLines(file) : 6;
  return (text ? GROUP_FRAME : 0) + (lines === 0 ? 42 : 110 + 24 * Math.min(lines, 400));
}
