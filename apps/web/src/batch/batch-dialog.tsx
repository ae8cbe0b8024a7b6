import type { ReactNode } from 'react';
import { Confirm, Dialog } from '../controls/dialog';
import { Notice, RefusalNotice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import { openProposal } from '../inbox/inbox';
import { RefusedFiles } from '../proposal/obstacles';
import { Title } from '../proposal/title';
import { go } from '../shell/route';
import { useStore } from '../store';
import { Path, Text } from '../text/text';
import { count, number } from '../text/wording';
import { batch, countFiles, leaveBatch, PAST, runBatch } from './batch';

export function BatchDialog(): ReactNode {
  const { phase, verdict, proposals, done, refused } = useStore(batch);
  const all = count(proposals.length, 'proposal');
  if (phase === 'none') return null;
  if (phase === 'ended') return <Report />;
  if (phase === 'asking') return <Question />;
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

function Question(): ReactNode {
  const { verdict, proposals } = useStore(batch);
  const { files, deletes } = countFiles(proposals);
  const action = `${verdict === 'accept' ? 'Accept' : 'Reject'} ${count(proposals.length, 'proposal')}`;
  const changes = `changes to ${count(files, 'file')}`;
  return (
    <Confirm
      title={`${action}?`}
      action={action}
      onConfirm={() => void runBatch()}
      onClose={leaveBatch}
    >
      {verdict === 'accept' ? (
        <p>
          This makes {changes}, and deletes {number(deletes)} of them. Deleted files go to the
          vault’s .trash folder.
        </p>
      ) : (
        <p>
          {files > proposals.length && `This turns down ${changes}. `}
          This cannot be undone: nothing is kept of a rejected proposal. No note changes.
        </p>
      )}
    </Confirm>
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
                  <Title proposal={proposal} />
                </button>{' '}
                <code>{refusal.code}</code>
                <p className="muted">
                  <Text>{refusal.message}</Text>
                </p>
                <RefusedFiles refusal={refusal} />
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
