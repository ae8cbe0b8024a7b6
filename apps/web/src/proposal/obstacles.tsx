import type { ReactNode } from 'react';
import { count } from '#clients';
import {
  PERSON,
  type ChangesetDetail,
  type Excerpt,
  type ListedChange,
  type Lock,
  type ProposalDetail,
  type StaleReason,
} from '#proposals';
import { Action } from '../controls/action';
import { FailureNotice, Holder, Notice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import { DiffView, useComparison } from '../diff/diff-view';
import { useLocks } from '../server/locks';
import { findFailure, mutations, useIsRunning } from '../server/mutations';
import { useStore } from '../store';
import { Path } from '../text/text';
import { Time } from '../text/time';
import { decide } from './decision';
import { canRefresh, isAboutStaleness } from './refusals';
import { NOT_CARRIED } from './requests';
import { SetStaleAside } from './split';

/** The advice is for when a refresh cannot help. */
const STALE: Record<StaleReason, { title: string; advice: string }> = {
  contentDrifted: {
    title: 'The note has changed since this was proposed',
    advice: `${NOT_CARRIED}. Reject it, or leave it for its agent to propose again.`,
  },
  sourceMissing: {
    title: 'The note is no longer there',
    advice: 'It was moved, renamed or deleted. Put it back, or reject this proposal.',
  },
  targetAlreadyExists: {
    title: 'Something already has this name',
    advice: 'Accepting would overwrite it. Rename what is there, or reject this proposal.',
  },
  destinationOccupied: {
    title: 'Something is already at the destination',
    advice: 'Moving would overwrite it. Rename what is there, or reject this proposal.',
  },
  invalidPath: {
    title: 'This path is not allowed',
    advice: 'Lettuce never writes there, so this proposal can only be rejected.',
  },
};

const STALE_FILE: Record<StaleReason, string> = {
  contentDrifted: 'has changed since this was proposed',
  sourceMissing: 'is no longer there',
  targetAlreadyExists: 'would overwrite something that has its name',
  destinationOccupied: 'would overwrite something at its destination',
  invalidPath: 'has a path that is not allowed',
};

/** Why a file of a changeset is stale, as the rest of a sentence that starts with the file. */
export function staleFileText(file: Pick<ListedChange, 'staleReason' | 'missingTarget'>): string {
  if (file.missingTarget) return 'was to hand its links to a note that is no longer there';
  return file.staleReason ? STALE_FILE[file.staleReason] : '';
}

interface ObstaclesProps {
  proposal: ProposalDetail;
  onShow?: (excerpt: Excerpt) => void;
}

/** Whatever stands between this proposal and being accepted, told from how things are now. */
export function Obstacles({ proposal, onShow }: ObstaclesProps): ReactNode {
  const { id, staleReason, lock } = proposal;
  const failure = findFailure(id, useStore(mutations));
  const refusedAsStale =
    failure !== undefined && failure.intent !== 'split' && isAboutStaleness(failure.refusal);
  const refusedAsLocked = failure?.refusal.code === 'softLocked';
  const refused = refusedAsStale && failure.intent === 'accept';
  return (
    <>
      {!refusedAsStale && !refusedAsLocked && <FailureNotice failure={failure} />}
      {staleReason && (
        <Notice
          tone={refusedAsStale ? 'error' : 'warning'}
          title={staleTitle(proposal, staleReason, refused)}
          code={staleReason}
        >
          {proposal.operation === 'changeset' && (
            <StaleFiles changes={proposal.changes} onShow={onShow} />
          )}
          <p>{adviceOn(proposal, staleReason)}</p>
          {proposal.operation === 'changeset' && <SetStaleAside proposal={proposal} />}
          {proposal.operation !== 'changeset' && proposal.current !== undefined && (
            <ChangedSince before={proposal.before ?? ''} current={proposal.current} />
          )}
        </Notice>
      )}
      {lock && !staleReason && <Locked proposal={proposal} lock={lock} refused={refusedAsLocked} />}
    </>
  );
}

function staleTitle(proposal: ProposalDetail, staleReason: StaleReason, refused: boolean): string {
  const { title } = STALE[staleReason];
  if (proposal.operation !== 'changeset') return refused ? `Not accepted. ${title}` : title;
  const { length } = proposal.changes.filter((change) => change.staleReason);
  const files = `${count(length, 'file')} ${length === 1 ? 'is' : 'are'} stale`;
  return refused ? `Not accepted: ${files}` : `${files}, so none of this can be accepted`;
}

function adviceOn(proposal: ProposalDetail, staleReason: StaleReason): string {
  const isChangeset = proposal.operation === 'changeset';
  if (!canRefresh(proposal)) return STALE[isChangeset ? 'contentDrifted' : staleReason].advice;
  if (proposal.reconcileOutcome === 'alreadyApplied') {
    return 'The vault already has this change. Refresh withdraws the proposal.';
  }
  const tries = proposal.reconcileOutcome ? 'carries' : 'tries to carry';
  return isChangeset
    ? `Refresh ${tries} the whole changeset over to the vault as it is now, for you to review.`
    : `Refresh ${tries} the change over to the note as it is now, for you to review.`;
}

function StaleFiles(
  props: { changes: ListedChange[] } & Pick<ObstaclesProps, 'onShow'>,
): ReactNode {
  const files = props.changes.map((file, change) => ({ ...file, change }));
  return (
    <SomeOf items={files.filter(({ staleReason }) => staleReason)}>
      {(file) => (
        <>
          <button className="link" onClick={() => props.onShow?.(file)}>
            <Path path={file.path} />
          </button>{' '}
          {staleFileText(file)}
        </>
      )}
    </SomeOf>
  );
}

export function ChangedSince({ before, current }: { before: string; current: string }): ReactNode {
  const comparison = useComparison({ before, after: current });
  return (
    <details open>
      <summary>What changed since</summary>
      <DiffView comparison={comparison} layout="short" />
    </details>
  );
}

function Locked(props: { proposal: ProposalDetail; lock: Lock; refused: boolean }): ReactNode {
  const { proposal, lock, refused } = props;
  const { id, operation, lockedPath } = proposal;
  const isChangeset = operation === 'changeset';
  const thisNote = refused ? 'this note' : 'This note';
  return (
    <Notice
      tone={refused ? 'error' : 'warning'}
      title={
        <>
          {refused && 'Not accepted: '}
          {isChangeset && lockedPath ? <Path path={lockedPath} /> : thisNote} is locked by{' '}
          <Holder holder={lock.holder} />
        </>
      }
      code="softLocked"
    >
      <p>
        The lock ends <Time at={lock.expiresAt} upcoming />.
        {lock.holder !== PERSON && ' Its holder may be in the middle of a change.'}
      </p>
      {isChangeset && <OtherLocks proposal={proposal} />}
      <Action busy={useIsRunning(id)} onClick={() => void decide('accept', true)}>
        Override the lock and accept
      </Action>
    </Notice>
  );
}

/** A proposal names only its first locked note, but an override passes every lock. */
function OtherLocks({ proposal }: { proposal: ChangesetDetail }): ReactNode {
  const paths = new Set(proposal.changes.map(({ path }) => path));
  const locks = useLocks().data?.locks ?? [];
  const others = locks.filter(({ path }) => paths.has(path) && path !== proposal.lockedPath);
  if (others.length === 0) return null;
  return (
    <SomeOf items={others}>
      {(lock) => (
        <>
          <Path path={lock.path} /> is locked too, by <Holder holder={lock.holder} />
        </>
      )}
    </SomeOf>
  );
}
