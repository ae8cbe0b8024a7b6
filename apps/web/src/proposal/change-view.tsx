import { useState, type ReactNode } from 'react';
import type { Operation, ProposalDetail } from '#proposals';
import { Choice } from '../controls/choice';
import { useShortcuts } from '../controls/shortcuts';
import { countLines, type Comparison } from '../diff/compare';
import { DiffView } from '../diff/diff-view';
import { Preview } from '../preview/preview';
import { recall, remember } from '../shell/remembered';
import { Store, useStore } from '../store';
import { number } from '../text/wording';

type Layout = 'inline' | 'split';

const TITLES: Record<Operation, string> = {
  create: 'The new note',
  modify: 'Proposed change',
  delete: 'The note being deleted',
  move: 'The note being moved',
};

const preference = new Store<{ layout: Layout }>({
  layout: recall('layout') === 'split' ? 'split' : 'inline',
});

export function ChangeView(props: { proposal: ProposalDetail; comparison: Comparison }): ReactNode {
  const { proposal, comparison } = props;
  const { layout } = useStore(preference);
  // Not remembered: a preview shows no removals, so the next proposal opens on its diff.
  const [preview, setPreview] = useState(false);
  const choose = (view: Layout | 'preview'): void => {
    setPreview(view === 'preview');
    if (view === 'preview') return;
    preference.set({ layout: view });
    remember('layout', view);
  };
  useShortcuts({
    d: () => choose(layout === 'inline' ? 'split' : 'inline'),
    p: () => setPreview(!preview),
  });

  const { added, removed } = countLines(comparison);
  const moved = proposal.operation === 'move' && added + removed === 0;
  return (
    <div className="change">
      <div className="change-head">
        <h2>{TITLES[proposal.operation]}</h2>
        {added > 0 && (
          <span className="lines-added" title="Lines added">
            +{number(added)}
          </span>
        )}
        {removed > 0 && (
          <span className="lines-removed" title="Lines removed">
            −{number(removed)}
          </span>
        )}
        {!moved && (
          <Choice
            label="View"
            options={{ inline: 'Inline', split: 'Side by side', preview: 'Preview' }}
            value={preview ? 'preview' : layout}
            onChange={choose}
          />
        )}
      </div>
      {preview || moved ? (
        <Preview text={proposal.after ?? proposal.before} />
      ) : (
        <DiffView comparison={comparison} layout={layout} />
      )}
    </div>
  );
}
