import type { ReactNode } from 'react';
import { CloseButton, Dialog } from '../controls/dialog';

const SHORTCUTS = {
  'j k': 'Next and previous proposal',
  a: 'Accept it, or the selection',
  r: 'Reject it, or the selection',
  f: 'Refresh it if it is stale, or the selection',
  u: 'Undo the last accept or reject',
  x: 'Select it',
  'Shift+X': 'Select all that pass the filters',
  '/': 'Search',
  Esc: 'Leave the search or a filter, or clear the selection',
  'n Shift+N': 'Next and previous file of a changeset',
  t: 'Tick that file',
  v: 'Review the ticked files separately',
  d: 'Inline or side by side',
  p: 'Rendered preview',
  s: 'Skim all as one stream, and back',
  o: 'Open it in full, from the stream',
  '?': 'This list',
};

export function Help({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <dl className="help">
        {Object.entries(SHORTCUTS).map(([keys, meaning]) => (
          <div key={keys}>
            <dt>
              {keys.split(' ').map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <CloseButton onClick={onClose}>Close</CloseButton>
    </Dialog>
  );
}
