import './batch.css';
import type { ReactNode } from 'react';
import { inbox } from '../inbox/inbox';
import { chosen, clearSelection } from '../inbox/selection';
import { useStore } from '../store';
import { number } from '../text/wording';
import { askBatch, countFiles } from './batch';

export function SelectionBar(): ReactNode {
  const { listed, selected } = useStore(inbox);
  const proposals = chosen(listed, selected);
  const total = number(proposals.length);
  const { files, deletes } = countFiles(proposals);
  const notable = Object.entries({
    files: files > proposals.length ? files : 0,
    'to delete': deletes,
    stale: proposals.filter(({ staleReason }) => staleReason).length,
  }).filter(([, amount]) => amount > 0);

  return (
    <section className="selection-bar" aria-label="Selection">
      <p>
        <strong>{total} selected</strong>
        <span className="muted">
          {notable.map(([kind, amount]) => ` · ${number(amount)} ${kind}`).join('')}
        </span>
      </p>
      <button className="quiet" onClick={clearSelection}>
        Clear
      </button>
      <button disabled={proposals.length === 0} onClick={() => askBatch('reject')}>
        Reject {total} <kbd aria-hidden>r</kbd>
      </button>
      <button
        className="primary"
        disabled={proposals.length === 0}
        onClick={({ detail: clicks }) => clicks < 2 && askBatch('accept')}
      >
        Accept {total} <kbd aria-hidden>a</kbd>
      </button>
    </section>
  );
}
