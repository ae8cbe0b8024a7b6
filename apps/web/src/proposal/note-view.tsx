import { useState, type ReactNode } from 'react';
import type { Excerpt, NoteDetail } from '#proposals';
import { countLines } from '../diff/compare';
import { DiffView, useComparison, type Target } from '../diff/diff-view';
import { Preview } from '../preview/preview';
import { Consequences } from './consequences';
import { LineCounts } from './labels';
import { Obstacles } from './obstacles';
import { useTextView } from './text-view';
import { Warnings } from './warnings';

const TITLES: Record<NoteDetail['operation'], string> = {
  create: 'The new note',
  modify: 'Proposed change',
  delete: 'The note being deleted, which goes to .trash',
  move: 'The note being moved',
};

/** A proposal on one note. */
export function NoteView({ proposal }: { proposal: NoteDetail }): ReactNode {
  const comparison = useComparison(proposal);
  const { view, viewChoice, leavePreview } = useTextView();
  const [target, setTarget] = useState<Target>();
  const show = ({ side = 'after', line = 1 }: Excerpt): void => {
    leavePreview();
    setTarget({ side, line, ref: (element) => element?.scrollIntoView({ block: 'center' }) });
  };
  const { added, removed } = countLines(comparison);
  const moved = proposal.operation === 'move' && added + removed === 0 && !target;
  // A note that moves alone keeps its text, so its links are those of the vault as it is now.
  const isWritten = proposal.operation === 'create' || proposal.operation === 'modify';
  return (
    <>
      <Obstacles proposal={proposal} />
      <Warnings proposal={proposal} onShow={show} />
      <Consequences proposal={proposal} />
      <div className="card change">
        <div className="change-head">
          <h2>{TITLES[proposal.operation]}</h2>
          <LineCounts added={added} removed={removed} />
          {!moved && viewChoice}
        </div>
        {view === 'preview' || moved ? (
          <Preview
            text={proposal.after ?? proposal.before}
            path={proposal.path}
            proposal={isWritten ? proposal.id : undefined}
          />
        ) : (
          <DiffView
            comparison={comparison}
            layout={view}
            leaving={proposal.leaving}
            target={target}
          />
        )}
      </div>
    </>
  );
}
