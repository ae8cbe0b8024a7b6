import type { ReactNode } from 'react';
import { number } from '#clients';
import type { ProposalDetail } from '#proposals';
import { Action } from '../controls/action';
import { inbox, neighbour, step } from '../navigation/inbox';
import { useIsRunning } from '../server/mutations';
import { useStore } from '../store';
import { decide } from './decision';
import { canRefresh } from './refusals';
import { WORDS, type Verdict } from './requests';
import { SplitActions } from './split';
import { ticks } from './ticks';

export function Actions({ id, proposal }: { id: string; proposal?: ProposalDetail }): ReactNode {
  const busy = useIsRunning(id);
  const keysActHere = useStore(inbox).selected.size === 0;
  const isSplitting = useStore(ticks).positions.size > 0;
  if (isSplitting && proposal?.operation === 'changeset')
    return <SplitActions proposal={proposal} />;

  const button = (verdict: Verdict, key: string, works = true): ReactNode => (
    <Action
      key={verdict}
      className={verdict !== 'reject' && works && keysActHere ? 'primary' : undefined}
      disabled={!proposal || !works}
      busy={busy}
      aria-keyshortcuts={keysActHere ? key : undefined}
      onClick={() => void decide(verdict)}
    >
      {WORDS[verdict].name} {keysActHere && works && <kbd aria-hidden>{key}</kbd>}
    </Action>
  );
  return (
    <div className="actions">
      {button('reject', 'r')}
      {proposal && canRefresh(proposal)
        ? button('refresh', 'f')
        : button('accept', 'a', !proposal?.staleReason && !proposal?.lock)}
    </div>
  );
}

/** Previous, Next and the way back to the list, on a screen too small to show the list too. */
export function Pager(): ReactNode {
  const { listed, open } = useStore(inbox);
  const place = listed.findIndex(({ id }) => id === open?.id) + 1;
  return (
    <div className="pager">
      <button className="quiet" onClick={() => inbox.set({ pane: 'list' })}>
        ← Queue
      </button>
      <span className="muted">{place > 0 && `${number(place)} of ${number(listed.length)}`}</span>
      <button className="quiet" disabled={!neighbour(-1)} onClick={() => step(-1)}>
        Previous
      </button>
      <button className="quiet" disabled={!neighbour(1)} onClick={() => step(1)}>
        Next
      </button>
    </div>
  );
}
