import './batch.css';
import type { ReactNode } from 'react';
import type { ListedProposal } from '#proposals';
import { useLocks } from '../agents/locks';
import { Confirm, Dialog } from '../controls/dialog';
import { Cause, Notice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import { openProposal } from '../inbox/inbox';
import { RefusedFiles } from '../proposal/obstacles';
import { OperationTag, StaleTag, Title } from '../proposal/labels';
import { mayRefresh, stillStands, WORDS } from '../proposal/requests';
import { queue } from '../queue/pending';
import { go } from '../shell/route';
import { useStore } from '../store';
import { Path, Text } from '../text/text';
import { count, number } from '../text/wording';
import { ask, batch, countFiles, runBatch, stopBatch, type Question, type Tally } from './batch';

export function BatchDialog(): ReactNode {
  const { question, running, isStopping, report, isReportOpen } = useStore(batch);
  if (question) return <Confirmation question={question} />;
  if (report && isReportOpen) return <Report tally={report} />;
  if (!running || isStopping) return null;
  const { verdict, total, done, refused } = running.tally;
  const answered = done + refused.length;
  return (
    <Dialog title={`${WORDS[verdict].doing} ${count(total, 'proposal')}`} onClose={stopBatch}>
      <progress aria-label="Progress" value={answered} max={total} />
      <p className="muted">
        {number(answered)} of {number(total)}
        {refused.length > 0 && `, ${number(refused.length)} refused`}
        {running.isAnswerLost && '. No answer yet to the next. Asking the server what happened…'}
      </p>
      <div className="buttons">
        <button onClick={stopBatch}>Stop</button>
      </div>
    </Dialog>
  );
}

function Confirmation({ question }: { question: Question }): ReactNode {
  const { verdict, proposals, dropped } = question;
  const action = `${WORDS[verdict].name} ${count(proposals.length, 'proposal')}`;
  const revealing = verdict === 'accept' ? proposals.filter(({ revealedTo }) => revealedTo) : [];
  return (
    <Confirm
      title={`${action}?`}
      action={action}
      tone={verdict === 'reject' || countFiles(proposals).deletes > 0 ? 'danger' : 'primary'}
      onConfirm={() => void runBatch(question)}
      onClose={() => batch.set({ question: null })}
    >
      <p>{consequenceOf(question)}</p>
      {revealing.length > 0 && (
        <Notice tone="warning" title="Accepting shows moved files to keys that cannot see them now">
          <SomeOf items={revealing}>
            {(proposal) => (
              <>
                <Title proposal={proposal} /> to <Text>{proposal.revealedTo!.join(', ')}</Text>
              </>
            )}
          </SomeOf>
        </Notice>
      )}
      {dropped.length > 0 && (
        <Notice
          tone="plain"
          title={`Left out: ${count(dropped.length, 'proposal')} that you selected`}
        >
          <SomeOf items={dropped} first={3}>
            {(proposal) => (
              <>
                <Title proposal={proposal} />{' '}
                {queue.find(proposal.id) ? 'no longer passes the filters' : 'is no longer pending'}
              </>
            )}
          </SomeOf>
        </Notice>
      )}
      <div className="batch-list" role="group" aria-label="Proposals" tabIndex={0}>
        <SomeOf items={proposals} first={100}>
          {(proposal) => (
            <>
              <Title proposal={proposal} />{' '}
              <OperationTag operation={proposal.operation} files={proposal.files} />{' '}
              {proposal.staleReason && <StaleTag />}
            </>
          )}
        </SomeOf>
      </div>
    </Confirm>
  );
}

function consequenceOf({ verdict, proposals }: Question): string {
  if (verdict === 'refresh') {
    return 'Each that can be carried over becomes a new proposal, for you to review. No note changes.';
  }
  const fresh = proposals.filter(({ staleReason }) => !staleReason);
  const { files, deletes } = countFiles(verdict === 'accept' ? fresh : proposals);
  const changes = `changes to ${count(files, 'file')}`;
  if (verdict === 'reject') {
    const extent = files > proposals.length ? `This turns down ${changes}. ` : '';
    return `${extent}This cannot be undone: nothing is kept of a rejected proposal. No note changes.`;
  }
  const stale = proposals.length - fresh.length;
  const trash = `, and deletes ${number(deletes)} of them. Deleted files go to the vault’s .trash folder`;
  const refusals = stale > 0 ? ` ${count(stale, 'stale proposal')} will be refused.` : '';
  return `This makes ${changes}${deletes > 0 ? trash : ''}.${refusals}`;
}

const INTERRUPTIONS = {
  outage: 'Lettuce could not take the next request.',
  reload: 'The page was reloaded or left.',
};

function Report({ tally }: { tally: Tally }): ReactNode {
  const { verdict, total, done, presumed, refused, skipped, cutShortBy } = tally;
  const left = total - done - refused.length;
  const close = (): void => batch.set({ isReportOpen: false });
  const pending = usePendingRefused(tally);
  const stale = verdict === 'accept' ? pending.filter(mayRefresh) : [];
  return (
    <Dialog
      title={`${WORDS[verdict].done} ${number(done)} of ${count(total, 'proposal')}`}
      onClose={close}
    >
      {left > 0 && (
        <p>
          {cutShortBy ? INTERRUPTIONS[cutShortBy] : 'You stopped the batch.'} Nothing was done to
          the last {number(left)}.
        </p>
      )}
      {presumed > 0 && (
        <p>
          The count includes {number(presumed)} for which the answer was lost, and which the server
          no longer has pending.
        </p>
      )}
      {refused.length > 0 && (
        <>
          <p>{number(refused.length)} refused:</p>
          <SomeOf className="refused" items={refused} first={50}>
            {(one) => <RefusedProposal {...one} onOpen={close} />}
          </SomeOf>
        </>
      )}
      {skipped.length > 0 && (
        <Notice tone="warning" title="Links in these files could not be rewritten">
          <SomeOf items={[...new Set(skipped)]}>{(path) => <Path path={path} />}</SomeOf>
        </Notice>
      )}
      <div className="buttons">
        {stale.length > 0 && (
          <button onClick={() => ask({ verdict: 'refresh', proposals: stale, dropped: [] })}>
            Refresh {number(stale.length)}
          </button>
        )}
        <button data-focus onClick={close}>
          Close
        </button>
      </div>
    </Dialog>
  );
}

function RefusedProposal(props: Tally['refused'][number] & { onOpen: () => void }): ReactNode {
  const { proposal, refusal, onOpen } = props;
  useStore(queue);
  void useLocks().data;
  if (!queue.find(proposal.id)) {
    return (
      <>
        <Title proposal={proposal} />
        <p className="muted">It is no longer pending.</p>
      </>
    );
  }
  const review = (): void => {
    onOpen();
    openProposal(proposal.id);
    go('review');
  };
  return (
    <>
      <button className="link" onClick={review}>
        <Title proposal={proposal} />
      </button>{' '}
      {stillStands(proposal.id, refusal) ? (
        <>
          <code>{refusal.code}</code>
          <p className="muted">
            <Cause refusal={refusal} />
          </p>
          <RefusedFiles refusal={refusal} />
        </>
      ) : (
        <p className="muted">What stood in its way has passed.</p>
      )}
    </>
  );
}

/** Opens the last batch's report again, for as long as something that it refused is pending. */
export function ReportLink(): ReactNode {
  const { length } = usePendingRefused(useStore(batch).report);
  if (length === 0) return null;
  return (
    <button className="link report-link" onClick={() => batch.set({ isReportOpen: true })}>
      Show {number(length)} refused in the last batch
    </button>
  );
}

function usePendingRefused(tally: Tally | null): ListedProposal[] {
  const { proposals } = useStore(queue);
  const ids = new Set(tally?.refused.map(({ proposal }) => proposal.id));
  return ids.size > 0 ? proposals.filter(({ id }) => ids.has(id)) : [];
}
