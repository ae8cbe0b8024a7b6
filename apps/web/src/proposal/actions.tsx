import type { ReactNode } from 'react';
import type { ProposalDetail } from '#proposals';
import { inbox, step } from '../inbox/inbox';
import { useStore } from '../store';
import { number } from '../text/wording';
import { decide, decision, type Verdict } from './decision';

export function Actions({ proposal }: { proposal?: ProposalDetail }): ReactNode {
  const { busy } = useStore(decision);
  const keysActHere = useStore(inbox).selected.size === 0;
  const button = (verdict: Verdict, label: string, key: string): ReactNode => (
    <button
      key={verdict}
      className={verdict === 'reject' ? undefined : 'primary'}
      disabled={!proposal || (verdict === 'refresh' && proposal.staleReason === 'invalidPath')}
      aria-disabled={busy !== null}
      aria-keyshortcuts={keysActHere ? key : undefined}
      onClick={() => void decide(verdict)}
    >
      {label} {keysActHere && <kbd aria-hidden>{key}</kbd>}
    </button>
  );
  return (
    <div className="actions">
      {button('reject', 'Reject', 'r')}
      {proposal?.staleReason ? button('refresh', 'Refresh', 'f') : button('accept', 'Accept', 'a')}
    </div>
  );
}

/** Stands in for the list where there is no room for it. */
export function Pager(): ReactNode {
  const { listed, open } = useStore(inbox);
  const place = listed.findIndex(({ id }) => id === open?.id) + 1;
  return (
    <div className="pager">
      <button className="quiet" onClick={() => inbox.set({ pane: 'list' })}>
        ← Queue
      </button>
      <span className="muted">{place > 0 && `${number(place)} of ${number(listed.length)}`}</span>
      <button className="quiet" disabled={place === 1} onClick={() => step(-1)}>
        Previous
      </button>
      <button className="quiet" disabled={place === listed.length} onClick={() => step(1)}>
        Next
      </button>
    </div>
  );
}
