import type { ReactNode } from 'react';
import { listNames, number } from '#clients';
import { inbox } from '../navigation/inbox';
import { clearSelection, splitSelection } from '../navigation/selection';
import { nameOf } from '../proposal/labels';
import { mayRefresh } from '../proposal/refusals';
import { WORDS, type Verdict } from '../proposal/requests';
import { serving } from '../server/queries';
import { useStore } from '../store';
import { Text } from '../text/text';
import { askAboutSelection, countFiles } from './batch';

const MAX_NAMES = 3;

export function SelectionBar(): ReactNode {
  useStore(inbox);
  const { isServing } = useStore(serving);
  const { chosen, dropped } = splitSelection();
  const { files, deletes } = countFiles(chosen);
  const stale = chosen.filter(({ staleReason }) => staleReason).length;
  const refreshable = chosen.filter(mayRefresh).length;
  const notable = Object.entries({
    files: files > chosen.length ? files : 0,
    'to delete': deletes,
    stale,
  }).filter(([, amount]) => amount > 0);

  const button = (verdict: Verdict, amount: number, key: string, isMain: boolean): ReactNode => (
    <button
      className={isMain ? 'primary' : undefined}
      disabled={!isServing}
      onClick={() => askAboutSelection(verdict)}
    >
      {WORDS[verdict].name} {number(amount)} <kbd aria-hidden>{key}</kbd>
    </button>
  );
  return (
    <section className="selection-bar" aria-label="Selection">
      {dropped.length > 0 && (
        <p className="dropped" role="status">
          Selected, but no longer in the list:{' '}
          <Text>{listNames(dropped.map(nameOf), MAX_NAMES)}</Text>
        </p>
      )}
      <p>
        <strong>{number(chosen.length)} selected</strong>
        <span className="muted">
          {notable.map(([kind, amount]) => ` · ${number(amount)} ${kind}`).join('')}
        </span>
      </p>
      <button className="quiet" onClick={clearSelection}>
        Clear
      </button>
      {chosen.length > 0 && button('reject', chosen.length, 'r', false)}
      {refreshable > 0 && button('refresh', refreshable, 'f', stale === chosen.length)}
      {stale < chosen.length && button('accept', chosen.length, 'a', true)}
    </section>
  );
}
