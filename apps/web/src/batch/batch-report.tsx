import { Fragment, type ReactNode } from 'react';
import { count, number } from '#clients';
import type { ListedProposal } from '#proposals';
import { Action } from '../controls/action';
import { Dialog } from '../controls/dialog';
import { Cause, Notice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import { openInFull } from '../navigation/inbox';
import { Title } from '../proposal/labels';
import { staleFileText } from '../proposal/obstacles';
import { receipts } from '../proposal/receipts';
import { mayRefresh, refusalStillHolds } from '../proposal/refusals';
import { WORDS, type Act } from '../proposal/requests';
import { queue } from '../queue/pending';
import { useLocks } from '../server/locks';
import { serving } from '../server/queries';
import { useStore } from '../store';
import { Path } from '../text/text';
import { askToConfirm } from './batch';
import {
  countAnswered,
  dismissReports,
  reports,
  type RefusedProposal,
  type Tally,
} from './reports';

const INTERRUPTIONS = {
  outage: 'Lettuce could not take the next request.',
  reload: 'The page was reloaded or left.',
};

function close(): void {
  reports.set({ isOpen: false });
}

function headline({ act, done, total }: Tally): string {
  return `${WORDS[act].done} ${number(done)} of ${count(total, 'proposal')}`;
}

/** The batches that did not go through whole, the last one first. */
export function BatchReport({ tallies }: { tallies: Tally[] }): ReactNode {
  const { isServing } = useStore(serving);
  const refusedTo = (act: Act): Set<string> => {
    const refused = tallies.flatMap((tally) => (tally.act === act ? tally.refused : []));
    return new Set(refused.flatMap(({ proposal, since }) => (since ? [] : proposal.id)));
  };
  const [notAccepted, notRefreshed] = [refusedTo('accept'), refusedTo('refresh')];
  const stale = useStore(queue).proposals.filter(
    (one) => notAccepted.has(one.id) && !notRefreshed.has(one.id) && mayRefresh(one),
  );
  const notUndone = [...refusedTo('undo')].flatMap((id) => receipts.get(id)?.proposal ?? []);
  const offer = (act: Act, proposals: ListedProposal[]): ReactNode =>
    proposals.length > 0 && (
      <button disabled={!isServing} onClick={() => askToConfirm({ act, proposals, dropped: [] })}>
        {WORDS[act].name} {number(proposals.length)}
        {act === 'undo' && ' again'}
      </button>
    );
  return (
    <Dialog title={headline(tallies[0]!)} onClose={close}>
      <div className="stack outcomes" role="group" aria-label="Outcomes" tabIndex={0}>
        {tallies.map((tally, index) => (
          <Fragment key={index}>
            {index > 0 && <h3>Earlier: {headline(tally)}</h3>}
            <Outcomes tally={tally} />
          </Fragment>
        ))}
      </div>
      <div className="buttons">
        <Action local className="apart" onClick={dismissReports}>
          Dismiss
        </Action>
        {offer('refresh', stale)}
        {offer('undo', notUndone)}
        <button data-focus onClick={close}>
          Close
        </button>
      </div>
    </Dialog>
  );
}

function Outcomes({ tally }: { tally: Tally }): ReactNode {
  const { act, total, refused, withdrawn, unknown, skipped, cutShortBy } = tally;
  const left = total - countAnswered(tally);
  return (
    <>
      {left > 0 && (
        <p>
          {cutShortBy ? INTERRUPTIONS[cutShortBy] : 'You stopped the batch.'} Nothing was done to
          the last {number(left)}.
        </p>
      )}
      {unknown.length > 0 && (
        <Notice tone="warning" title={`Not known, and not counted: ${number(unknown.length)}`}>
          <SomeOf className="unknown" items={unknown}>
            {(proposal) => <Title proposal={proposal} />}
          </SomeOf>
          <p>
            The answer was lost, and the proposal is no longer pending. It may have gone through, or
            its agent may have withdrawn it.
          </p>
        </Notice>
      )}
      {withdrawn.length > 0 && (
        <>
          <p>{number(withdrawn.length)} withdrawn, since the vault already has the change:</p>
          <SomeOf className="withdrawn" items={withdrawn} first={50}>
            {(proposal) => <Title proposal={proposal} />}
          </SomeOf>
        </>
      )}
      {refused.length > 0 && (
        <>
          <p>{number(refused.length)} refused:</p>
          <SomeOf className="refused" items={refused} first={50}>
            {(one) => <RefusedItem {...one} act={act} />}
          </SomeOf>
        </>
      )}
      {skipped.length > 0 && (
        <Notice tone="warning" title="Links in these files could not be rewritten">
          <SomeOf items={[...new Set(skipped)]}>{(path) => <Path path={path} />}</SomeOf>
        </Notice>
      )}
    </>
  );
}

function RefusedItem({ proposal, refusal, since, act }: RefusedProposal & { act: Act }): ReactNode {
  // `refusalStillHolds` reads the queue and the locks, so a change of either must render this again.
  const { loaded } = useStore(queue);
  void useLocks().data;
  const isPending = queue.find(proposal.id) !== undefined;
  const review = (): void => {
    close();
    openInFull(proposal.id);
  };
  let later: string | undefined;
  if (act === 'undo') later = isPending || since ? 'Undone since.' : undefined;
  else if (isPending)
    later = refusalStillHolds(proposal.id, refusal)
      ? undefined
      : 'What stood in its way has passed.';
  else if (since) later = `${WORDS[since].done} since.`;
  else if (loaded === 'wholly' && refusal.code !== 'proposalNotFound')
    later = 'It is no longer pending.';
  return (
    <>
      {isPending ? (
        <button className="link" onClick={review}>
          <Title proposal={proposal} />
        </button>
      ) : (
        <Title proposal={proposal} />
      )}{' '}
      {!later && <code>{refusal.code}</code>}
      <p className="muted">{later ?? <Cause refusal={refusal} />}</p>
      {!later && refusal.stale && (
        <SomeOf items={refusal.stale}>
          {(file) => (
            <>
              <Path path={file.path} /> {staleFileText(file)}
            </>
          )}
        </SomeOf>
      )}
    </>
  );
}

/** Leads back to the report from any view, until that is dismissed. */
export function ReportBanner(): ReactNode {
  const [last] = useStore(reports).tallies;
  if (!last) return null;
  return (
    <div className="banner strip">
      <p className="clipped">
        {WORDS[last.act].done} {number(last.done)} of {number(last.total)}
      </p>
      <button className="quiet" onClick={() => reports.set({ isOpen: true })}>
        Show report
      </button>
      <Action local className="quiet" aria-label="Dismiss the report" onClick={dismissReports}>
        ✕
      </Action>
    </div>
  );
}
