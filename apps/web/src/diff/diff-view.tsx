import './diff.css';
import { Fragment, memo, useMemo, useState, type ReactNode, type RefCallback } from 'react';
import { count } from '#clients';
import type { Passage } from '#proposals';
import { Path } from '../text/text';
import { compare, lineEndOf, type Comparison } from './compare';
import { LineText } from './line-text';
import { findPassageLines, markDifferences, type PassageLine } from './passages';
import { changedFrom, firstRows, type Fold, type Line, type LinePosition, type Row } from './rows';

const MORE_LINES = 400;
const FEW_LINES = 20;
const SIGNS = { same: '', edited: '±', removed: '−', added: '+' };

/** A line to show and point out. `ref` gets its element, in order to scroll there. */
export interface Target extends LinePosition {
  ref: RefCallback<HTMLElement>;
}

interface DiffViewProps {
  comparison: Comparison;
  /** `short` is inline with less around each change, for skimming. */
  layout: 'inline' | 'split' | 'short';
  /** The passages that leave the note, and those that come from another. */
  leaving?: Passage[];
  arriving?: Passage[];
  target?: Target;
}

/** A missing text, as before a create or after a delete, counts as an empty one. */
export function useComparison({
  before,
  after,
}: Record<'before' | 'after', string | null>): Comparison {
  return useMemo(() => compare(before ?? '', after ?? ''), [before, after]);
}

export const DiffView = memo(function DiffView(props: DiffViewProps): ReactNode {
  const [dropped, setDropped] = useState<Target>();
  const target = props.target === dropped ? undefined : props.target;
  // The folds and the first row depend on the target, so what was unfolded does not carry over.
  return (
    <Diff
      key={target && `${target.side} ${target.line}`}
      {...props}
      target={target}
      onShowStart={() => setDropped(target)}
    />
  );
});

function Diff(props: DiffViewProps & { onShowStart: () => void }): ReactNode {
  const { comparison, layout, leaving, arriving, target, onShowStart } = props;
  const short = layout === 'short';
  const [limit, setLimit] = useState(short ? 10 : MORE_LINES);
  const [unfolded, setUnfolded] = useState(new Map<number, { top: number; bottom: number }>());
  const { rows, found, startsLate, rest } = useMemo(
    () => firstRows(comparison, { context: short ? 1 : 2, limit, unfolded, leaving, target }),
    [comparison, short, limit, unfolded, leaving, target],
  );
  const leavingLines = findPassageLines(rows, 'removed', leaving);
  const arrivingLines = findPassageLines(rows, 'added', arriving);
  const usualEnd = lineEndOf(comparison.before[0] ?? '') || '\n';

  const fold = ({ id, lines }: Fold): ReactNode => {
    if (short) return id > 0 && id < comparison.stretches.length - 1 && <hr key={`fold ${id}`} />;
    const unfold = (end: 'top' | 'bottom', amount: number) => (): void => {
      const shown = unfolded.get(id) ?? { top: 0, bottom: 0 };
      setUnfolded(new Map(unfolded).set(id, { ...shown, [end]: shown[end] + amount }));
    };
    return (
      <div key={`fold ${id}`} className="folds">
        <button className="fold" onClick={unfold(id === 0 ? 'bottom' : 'top', MORE_LINES)}>
          {count(lines, 'unchanged line')}
        </button>
        {lines > 2 * FEW_LINES && (
          <>
            <button onClick={unfold('top', FEW_LINES)}>Show first {FEW_LINES}</button>
            <button onClick={unfold('bottom', FEW_LINES)}>Show last {FEW_LINES}</button>
          </>
        )}
      </div>
    );
  };
  const cell = (line: Line | undefined, side?: 'removed' | 'added'): ReactNode => {
    if (!line) return <div className="diff-line absent" />;
    const kind = side && line.kind === 'edited' ? side : line.kind;
    const isOld = (side ?? kind) === 'removed';
    const leaves = side === 'added' ? undefined : leavingLines.get(line);
    const arrives = side === 'removed' ? undefined : arrivingLines.get(line);
    const moves = `${leaves?.passage.path ? 'moves-out' : ''} ${arrives ? 'moves-in' : ''}`;
    const isTarget = line === found && (!side || isOld === (target?.side === 'before'));
    return (
      <Fragment key={keyOf(line)}>
        <PassageLabel line={leaves} direction="to" />
        <PassageLabel line={arrives} direction="from" />
        <div
          className={`diff-line ${line.kind} sign-${kind} ${moves}`}
          aria-current={isTarget ? 'location' : undefined}
          ref={isTarget ? target?.ref : undefined}
        >
          <span className="gutter" data-number={(isOld ? line.oldLine : line.newLine) + 1} />
          <span className="sign" data-sign={SIGNS[kind]} />
          <span className="words" dir="auto">
            <LineText
              pieces={markDifferences(line, leaves, arrives)}
              edited={line.kind === 'edited'}
              usualEnd={usualEnd}
              without={side && (isOld ? 'added' : 'removed')}
            />
          </span>
        </div>
      </Fragment>
    );
  };

  return (
    <div className={`diff ${layout}`}>
      {rows.length === 0 && <p className="diff-empty">The file is empty.</p>}
      {startsLate && (
        <button className="fold more" onClick={onShowStart}>
          Earlier changes are not shown. Show from the start
        </button>
      )}
      {layout === 'split'
        ? sideBySide(rows).map((row) =>
            Array.isArray(row) ? (
              <div key={keyOf(row[0] ?? row[1]!)} className="diff-pair">
                <div>{cell(row[0], 'removed')}</div>
                <div>{cell(row[1], 'added')}</div>
              </div>
            ) : (
              fold(row)
            ),
          )
        : rows.map((row) => (row.kind === 'fold' ? fold(row) : cell(row)))}
      {rest && (
        <button className="fold more" onClick={() => setLimit(limit + MORE_LINES)}>
          {count(changedFrom(comparison, rest), 'more changed line')} not shown. Show more
        </button>
      )}
    </div>
  );
}

function PassageLabel(props: { line?: PassageLine; direction: 'to' | 'from' }): ReactNode {
  const { line, direction } = props;
  if (!line?.starts) return null;
  const { path, differs = [] } = line.passage;
  if (path === null) return <p className="passage lost">Text is lost here</p>;
  return (
    <p className="passage">
      Moved {direction} <Path path={path} />
      {differs.length > 0 && ', apart from what is marked'}
    </p>
  );
}

function keyOf({ kind, oldLine, newLine }: Line): string {
  return `${kind} ${oldLine} ${newLine}`;
}

/** Added lines fill the empty places opposite the removed lines just before them. */
function sideBySide(rows: Row[]): (Fold | [Line?, Line?])[] {
  const pairs: (Fold | [Line?, Line?])[] = [];
  let vacant: [Line?, Line?][] = [];
  for (const row of rows) {
    if (row.kind === 'removed') {
      const pair: [Line?, Line?] = [row];
      pairs.push(pair);
      vacant.push(pair);
    } else if (row.kind === 'added') {
      const pair = vacant.shift();
      if (pair) pair[1] = row;
      else pairs.push([undefined, row]);
    } else {
      vacant = [];
      pairs.push(row.kind === 'fold' ? row : [row, row]);
    }
  }
  return pairs;
}
