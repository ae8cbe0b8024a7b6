import { useMemo, type ReactNode } from 'react';
import {
  PERSON,
  type ChangesetDetail,
  type ListedChange,
  type Lock,
  type ProposalDetail,
  type Refusal,
  type StaleReason,
} from '#proposals';
import { useLocks } from '../agents/locks';
import { filesInReadingOrder } from '../changeset/files';
import { Notice, RefusalNotice } from '../controls/notice';
import { SomeOf } from '../controls/some-of';
import { compare } from '../diff/compare';
import { DiffView } from '../diff/diff-view';
import { useStore } from '../store';
import { Path, Text } from '../text/text';
import { Time } from '../text/time';
import { count } from '../text/wording';
import { decide, decision } from './decision';

const STALE: Record<StaleReason, { title: string; advice: string }> = {
  contentDrifted: {
    title: 'The note has changed since this was proposed',
    advice: 'Refresh tries to carry the change over to the note as it is now, for you to review.',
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
export function staleFileText(
  file: Pick<ListedChange, 'staleReason'> & { redirectTo?: string },
): string {
  if (file.staleReason === 'sourceMissing' && file.redirectTo) {
    return 'is no longer there, or the note that takes over its links is not';
  }
  return file.staleReason ? STALE_FILE[file.staleReason] : '';
}

interface ObstaclesProps {
  proposal: ProposalDetail;
  onShowFile?: (position: number) => void;
}

/** Whatever stands between this proposal and being accepted. */
export function Obstacles({ proposal, onShowFile }: ObstaclesProps): ReactNode {
  const { refused, conflicted } = useStore(decision);
  const { id, staleReason, lock } = proposal;
  const refusal = refused?.id === id ? refused.refusal : undefined;
  // Staleness and locks are told from the proposal as it is now, since both can pass.
  const toldBelow = refusal && (refusal.code in STALE || refusal.code === 'softLocked');
  const explained = toldBelow && (staleReason !== null || lock !== null);
  const isChangeset = proposal.operation === 'changeset';
  return (
    <>
      {refusal && !explained && (
        <RefusalNotice refusal={refusal}>
          <RefusedFiles refusal={refusal} />
        </RefusalNotice>
      )}
      {conflicted === id && staleReason && (
        <Notice tone="error" title="This change cannot be carried over to the vault as it is now">
          <p>Reject it, or leave it for its agent to propose again.</p>
        </Notice>
      )}
      {staleReason && isChangeset && (
        <StaleFiles proposal={proposal} refused={Boolean(refusal?.stale)} onShowFile={onShowFile}>
          {conflicted !== id && staleReason !== 'invalidPath' && (
            <p>Refresh tries to carry the whole changeset over to the vault as it is now.</p>
          )}
        </StaleFiles>
      )}
      {staleReason && !isChangeset && (
        <Notice tone="warning" title={STALE[staleReason].title} code={staleReason}>
          {conflicted !== id && <p>{STALE[staleReason].advice}</p>}
          {proposal.current !== undefined && (
            <ChangedSince before={proposal.before ?? ''} current={proposal.current} />
          )}
        </Notice>
      )}
      {lock && !staleReason && (
        <Locked proposal={proposal} lock={lock} refused={refusal?.code === 'softLocked'} />
      )}
    </>
  );
}

/** The files for which the server refused a changeset as stale. */
export function RefusedFiles({ refusal: { stale } }: { refusal: Refusal }): ReactNode {
  if (!stale) return null;
  return (
    <SomeOf items={stale}>
      {(file) => (
        <>
          <Path path={file.path} /> {staleFileText(file)}
        </>
      )}
    </SomeOf>
  );
}

interface StaleFilesProps extends ObstaclesProps {
  proposal: ChangesetDetail;
  refused: boolean;
  children: ReactNode;
}

function StaleFiles({ proposal, refused, onShowFile, children }: StaleFilesProps): ReactNode {
  const stale = filesInReadingOrder(proposal).filter(({ staleReason }) => staleReason);
  const files = `${count(stale.length, 'file')} ${stale.length === 1 ? 'is' : 'are'} stale`;
  return (
    <Notice
      tone={refused ? 'error' : 'warning'}
      title={refused ? `Not accepted: ${files}` : `${files}, so none of this can be accepted`}
      code={proposal.staleReason ?? undefined}
    >
      <SomeOf items={stale}>
        {(file) => (
          <>
            <button className="link" onClick={() => onShowFile?.(file.position)}>
              <Path path={file.path} />
            </button>{' '}
            {staleFileText(file)}
          </>
        )}
      </SomeOf>
      {children}
    </Notice>
  );
}

export function ChangedSince({ before, current }: { before: string; current: string }): ReactNode {
  const comparison = useMemo(() => compare(before, current), [before, current]);
  return (
    <details open>
      <summary>What changed since</summary>
      <DiffView comparison={comparison} layout="short" />
    </details>
  );
}

function Locked(props: { proposal: ProposalDetail; lock: Lock; refused: boolean }): ReactNode {
  const { proposal, lock, refused } = props;
  const { operation, lockedPath } = proposal;
  const isChangeset = operation === 'changeset';
  const thisNote = refused ? 'this note' : 'This note';
  const blocks = refused || lock.holder !== PERSON;
  return (
    <Notice
      tone={refused ? 'error' : blocks ? 'warning' : 'plain'}
      title={
        <>
          {refused && 'Not accepted: '}
          {isChangeset && lockedPath ? <Path path={lockedPath} /> : thisNote} is locked by{' '}
          <Holder lock={lock} />
        </>
      }
      code={blocks ? 'softLocked' : undefined}
    >
      <p>
        The lock ends <Time at={lock.expiresAt} />.
        {blocks && ' Its holder may be in the middle of a change.'}
      </p>
      {isChangeset && <OtherLocks proposal={proposal} />}
      {blocks && (
        <button onClick={() => void decide('override')}>Override the lock and accept</button>
      )}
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
          <Path path={lock.path} /> is locked too, by <Holder lock={lock} />
        </>
      )}
    </SomeOf>
  );
}

function Holder({ lock }: { lock: Lock }): ReactNode {
  return lock.holder === PERSON ? 'you' : <Text>{lock.holder}</Text>;
}
