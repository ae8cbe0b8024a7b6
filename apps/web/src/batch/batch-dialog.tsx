import type { ReactNode } from 'react';
import { Confirm, Dialog } from '../controls/dialog';
import { Notice, RefusalNotice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import { openProposal } from '../inbox/inbox';
import { go } from '../shell/route';
import { useStore } from '../store';
import { Path, Text } from '../text/text';
import { count, number } from '../text/wording';
import { batch, leaveBatch, PAST, runBatch } from './batch';

export function BatchDialog(): ReactNode {
  const { phase, verdict, proposals, done, refused } = useStore(batch);
  const all = count(proposals.length, 'proposal');
  if (phase === 'none') return null;
  if (phase === 'ended') return <Report />;
  if (phase === 'asking') {
    return (
      <Confirm
        title={`Reject ${all}?`}
        action={`Reject ${all}`}
        onConfirm={() => void runBatch()}
        onClose={leaveBatch}
      >
        <p>This cannot be undone: nothing is kept of a rejected proposal. No note changes.</p>
      </Confirm>
    );
  }
  const answered = done + refused.length;
  return (
    <Dialog
      title={`${verdict === 'accept' ? 'Accepting' : 'Rejecting'} ${all}`}
      onClose={leaveBatch}
    >
      <progress aria-label="Progress" value={answered} max={proposals.length} />
      <p className="muted">
        {number(answered)} of {number(proposals.length)}
        {refused.length > 0 && `, ${number(refused.length)} refused`}
      </p>
      <div className="buttons">
        <button onClick={leaveBatch}>{phase === 'stopping' ? 'Stopping…' : 'Stop'}</button>
      </div>
    </Dialog>
  );
}

function Report(): ReactNode {
  const { verdict, proposals, done, refused, skipped, failure } = useStore(batch);
  const left = proposals.length - done - refused.length;
  const review = (id: string): void => {
    leaveBatch();
    openProposal(id);
    go('review');
  };
  return (
    <Dialog
      title={`${PAST[verdict]} ${number(done)} of ${count(proposals.length, 'proposal')}`}
      onClose={leaveBatch}
    >
      {failure && <RefusalNotice refusal={failure} />}
      {left > 0 && <p>Stopped with {number(left)} to go. Those still pending stay selected.</p>}
      {refused.length > 0 && (
        <>
          <p>{number(refused.length)} refused:</p>
          <SomeOf className="refused" items={refused} first={50}>
            {({ proposal, refusal }) => (
              <>
                <button className="link" onClick={() => review(proposal.id)}>
                  <Path path={proposal.path} />
                </button>{' '}
                <code>{refusal.code}</code>
                <p className="muted">
                  <Text>{refusal.message}</Text>
                </p>
              </>
            )}
          </SomeOf>
        </>
      )}
      {skipped.length > 0 && (
        <Notice tone="warning" title="Links in these files could not be rewritten">
          <SomeOf items={[...new Set(skipped)]}>{(path) => <Path path={path} />}</SomeOf>
        </Notice>
      )}
      <div className="buttons">
        <button onClick={leaveBatch}>Close</button>
      </div>
    </Dialog>
  );
}
