import { useState, type ReactNode } from 'react';
import { count, number } from '#clients';
import { lastPart } from '#markdown';
import { undecided, useKeys } from '../server/keys';
import { useShortcuts } from '../controls/shortcuts';
import { inbox, type View } from '../navigation/inbox';
import { queue } from '../queue/pending';
import { useServerInfo } from '../server/queries';
import { signOut } from '../server/session';
import { useStore } from '../store';
import { Text } from '../text/text';
import { addressOf } from '../navigation/address';
import { Help } from './help';
import leafImage from '../controls/leaf.svg';
import { NotifyButton } from './notifications';

export function TopBar(): ReactNode {
  const { view } = useStore(inbox);
  const pending = useStore(queue).proposals.length;
  const toDecide = useKeys().data?.keys.flatMap(undecided).length ?? 0;
  const vault = useServerInfo()?.vault;
  const [help, setHelp] = useState(false);
  useShortcuts({ '?': () => setHelp(true) });

  const tab = (to: View, label: ReactNode): ReactNode => (
    <a href={addressOf({ view: to })} aria-current={view === to ? 'page' : undefined}>
      {label}
    </a>
  );
  return (
    <header className="top-bar">
      <span className="brand">
        <img src={leafImage} alt="" width={22} height={22} />
        <span>Lettuce</span>
      </span>
      <nav aria-label="Views">
        {tab(
          'review',
          <>Review {pending > 0 && <span className="pending">{number(pending)}</span>}</>,
        )}
        {tab('skim', 'Skim')}
        {tab(
          'agents',
          <>
            Agents{' '}
            {toDecide > 0 && (
              <span
                className="attention"
                role="img"
                aria-label={`${count(toDecide, 'item')} still hidden`}
              />
            )}
          </>,
        )}
      </nav>
      <span className="vault muted clipped" title={vault}>
        <Text>{lastPart(vault ?? '')}</Text>
      </span>
      <NotifyButton />
      <button className="quiet shortcuts" onClick={() => setHelp(true)}>
        Shortcuts <kbd aria-hidden>?</kbd>
      </button>
      <button className="quiet" onClick={signOut}>
        Sign out
      </button>
      {help && <Help onClose={() => setHelp(false)} />}
    </header>
  );
}
