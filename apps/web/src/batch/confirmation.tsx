import { useQuery } from '@tanstack/react-query';
import { useMemo, type ReactNode } from 'react';
import { count, number } from '#clients';
import type { ListedProposal, ProposalDetail } from '#proposals';
import { Confirm } from '../controls/dialog';
import { LoadFailure, Notice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import { OperationTag, Title } from '../proposal/labels';
import { WORDS } from '../proposal/requests';
import { queue } from '../queue/pending';
import { useLocks } from '../server/locks';
import { refetch } from '../server/queries';
import { admin, refusalOf } from '../server/request';
import { useStore } from '../store';
import { Text } from '../text/text';
import { batch, countFiles, runBatch, type Question } from './batch';
import { forecastRefusals, mayChangeOtherFiles, type Cause, type Impact } from './forecast';

type Warnings = NonNullable<ListedProposal['warnings']>;
type Reviews = Map<string, Impact & { warnings: Warnings }>;

const NO_REVIEWS: Reviews = new Map();

const CAUSES: Record<Cause, { tag: string; words: string }> = {
  stale: { tag: 'Stale', words: 'stale' },
  locked: { tag: 'Locked', words: 'locked' },
  overlaps: { tag: 'Overlaps', words: 'on a note that an earlier one changes' },
  gone: { tag: 'Gone', words: 'no longer pending' },
};

const CONSEQUENCES = {
  reject: 'No note changes. Only Undo in this tab can bring a rejected proposal back.',
  refresh:
    'Each that can be carried over becomes a new proposal, for you to review. No note changes.',
  undo: 'Each becomes pending again, and what it changed is put back. One whose files have changed since is refused.',
};

export function Confirmation({ question }: { question: Question }): ReactNode {
  const { act, proposals } = question;
  if (act === 'accept') return <AcceptConfirmation question={question} />;
  const { files } = countFiles(proposals);
  return (
    <BatchConfirm question={question} isDangerous={act === 'reject'}>
      <p>
        {act === 'reject' &&
          files > proposals.length &&
          `This turns down changes to ${count(files, 'file')}. `}
        {CONSEQUENCES[act]}
      </p>
    </BatchConfirm>
  );
}

function AcceptConfirmation({ question }: { question: Question }): ReactNode {
  const ids = useMemo(() => question.proposals.map(({ id }) => id), [question]);
  const { proposals } = useStore(queue);
  const locks = useLocks().data?.locks ?? [];
  const { data: reviews, error } = useQuery({
    queryKey: ['batch', ids],
    queryFn: ({ signal }) => readReviews(question.proposals, signal),
    // The rows alone tell all of a batch of plain edits, so that need not wait.
    placeholderData: question.proposals.some(mayChangeOtherFiles) ? undefined : NO_REVIEWS,
    gcTime: 0,
  });
  if (!reviews) {
    return (
      <BatchConfirm question={question} disabled>
        {error ? (
          <LoadFailure error={error} />
        ) : (
          <p className="muted">Working out what this changes…</p>
        )}
      </BatchConfirm>
    );
  }

  const pending = new Map(proposals.map((one) => [one.id, one]));
  const lockedPaths = locks.map(({ path }) => path);
  const refusals = forecastRefusals(ids, { pending, impacts: reviews, lockedPaths });
  const accepted = question.proposals.filter(({ id }) => !refusals.has(id));
  const { files, deletes } = countFiles(accepted);
  const warningsOf = ({ id }: ListedProposal): Warnings =>
    (reviews.get(id) ?? pending.get(id))?.warnings ?? [];
  const reveals = question.proposals.flatMap((proposal) =>
    warningsOf(proposal).flatMap(({ kind, text }) =>
      kind === 'reveals' ? { proposal, text } : [],
    ),
  );
  const warned = question.proposals.filter((one) => warningsOf(one).length > 0).length;
  // Those with a warning, and then those to be refused, must not be lost in a long list.
  const weight = (one: ListedProposal): number =>
    warningsOf(one).length > 0 ? 2 : Number(refusals.has(one.id));
  const listed = question.proposals.toSorted((a, b) => weight(b) - weight(a));
  const marks = (proposal: ListedProposal): ReactNode => {
    const cause = refusals.get(proposal.id);
    return (
      <>
        {cause && <span className="tag warning">{CAUSES[cause].tag}</span>}
        {warningsOf(proposal).map(({ kind, text }) => (
          <p key={kind} className="warned">
            <Text>{text}</Text>
          </p>
        ))}
      </>
    );
  };
  return (
    <BatchConfirm
      question={question}
      isDangerous={deletes + reveals.length > 0}
      listed={listed}
      marks={marks}
    >
      <p>
        This makes changes to {count(files, 'file')}
        {deletes > 0 &&
          `, and deletes ${number(deletes)} of them. Deleted files go to the vault’s .trash folder`}
        .{describeRefusals([...refusals.values()])}
        {warned > 0 &&
          ` ${count(warned, 'proposal')} ${warned === 1 ? 'has' : 'have'} warnings, shown below.`}
      </p>
      {reveals.length > 0 && (
        <Notice tone="warning" title="Accepting shows what is hidden now">
          <SomeOf items={reveals}>
            {({ proposal, text }) => (
              <>
                <Title proposal={proposal} />: <Text>{text}</Text>
              </>
            )}
          </SomeOf>
        </Notice>
      )}
    </BatchConfirm>
  );
}

/** Brings the rows and the locks up to date, and reads the reviews that tell more than their row. */
async function readReviews(proposals: ListedProposal[], signal: AbortSignal): Promise<Reviews> {
  await Promise.all([queue.recheck(proposals), refetch('locks')]);
  const reviews: Reviews = new Map();
  for (const { id } of proposals.filter(mayChangeOtherFiles)) {
    signal.throwIfAborted();
    try {
      const review = await admin<ProposalDetail>('GET', `/proposals/${id}`);
      const { overlaps, linkOverlaps = [], warnings } = review;
      const changes = review.operation === 'changeset' ? review.changes : [review];
      reviews.set(id, { paths: changes.map(({ path }) => path), overlaps, linkOverlaps, warnings });
    } catch (error) {
      if (refusalOf(error).code !== 'proposalNotFound') throw error;
      queue.remove([id]);
    }
  }
  return reviews;
}

function describeRefusals(causes: Cause[]): string {
  const parts = Object.entries(CAUSES).flatMap(([cause, { words }]) => {
    const { length } = causes.filter((one) => one === cause);
    return length > 0 ? `${number(length)} ${words}` : [];
  });
  return parts.length > 0
    ? ` ${count(causes.length, 'proposal')} will be refused: ${parts.join(', ')}.`
    : '';
}

interface BatchConfirmProps {
  question: Question;
  isDangerous?: boolean;
  disabled?: boolean;
  /** The proposals in another order than that of the batch. */
  listed?: ListedProposal[];
  /** What follows a proposal's name in the list. */
  marks?: (proposal: ListedProposal) => ReactNode;
  children: ReactNode;
}

function BatchConfirm(props: BatchConfirmProps): ReactNode {
  const { question, isDangerous, disabled, listed, marks, children } = props;
  const { act, proposals, dropped } = question;
  const action = `${WORDS[act].name} ${count(proposals.length, 'proposal')}`;
  const whyLeftOut = ({ id }: ListedProposal): string => {
    if (act === 'undo') return 'was too large to keep for an undo, or its answer was lost';
    return queue.find(id) ? 'no longer passes the filters' : 'is no longer pending';
  };
  return (
    <Confirm
      title={`${action}?`}
      action={action}
      tone={isDangerous ? 'danger' : 'primary'}
      disabled={disabled}
      onConfirm={() => void runBatch(question)}
      onClose={() => batch.set({ question: null })}
    >
      {children}
      {dropped.length > 0 && (
        <Notice tone="plain" title={`Left out: ${count(dropped.length, 'proposal')}`}>
          <SomeOf items={dropped} first={3}>
            {(proposal) => (
              <>
                <Title proposal={proposal} /> {whyLeftOut(proposal)}
              </>
            )}
          </SomeOf>
        </Notice>
      )}
      <div className="card batch-list" role="group" aria-label="Proposals" tabIndex={0}>
        <SomeOf items={listed ?? proposals} first={100}>
          {(proposal) => (
            <>
              <Title proposal={proposal} />{' '}
              <OperationTag operation={proposal.operation} files={proposal.files} />{' '}
              {marks?.(proposal)}
            </>
          )}
        </SomeOf>
      </div>
    </Confirm>
  );
}
