import { useMemo, type ReactNode } from 'react';
import { PERSON, type Lock, type ProposalDetail, type StaleReason } from '#proposals';
import { Notice, RefusalNotice } from '../controls/notice';
import { compare } from '../diff/compare';
import { DiffView } from '../diff/diff-view';
import { useStore } from '../store';
import { Text } from '../text/text';
import { Time } from '../text/time';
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

/** Whatever stands between this proposal and being accepted. */
export function Obstacles({ proposal }: { proposal: ProposalDetail }): ReactNode {
  const { refused, conflicted } = useStore(decision);
  const { id, staleReason, lock, before, current } = proposal;
  const refusal = refused?.id === id ? refused.refusal : undefined;
  // Staleness and locks are told from the proposal as it is now, since both can pass.
  const toldBelow = refusal && (refusal.code in STALE || refusal.code === 'softLocked');
  const explained = toldBelow && (staleReason !== null || lock !== null);
  return (
    <>
      {refusal && !explained && <RefusalNotice refusal={refusal} />}
      {conflicted === id && staleReason && (
        <Notice tone="error" title="This change cannot be carried over to the vault as it is now">
          <p>Reject it, or leave it for its agent to propose again.</p>
        </Notice>
      )}
      {staleReason && (
        <Notice tone="warning" title={STALE[staleReason].title} code={staleReason}>
          {conflicted !== id && <p>{STALE[staleReason].advice}</p>}
          {current !== undefined && <ChangedSince before={before ?? ''} current={current} />}
        </Notice>
      )}
      {lock && !staleReason && <Locked lock={lock} refused={refusal?.code === 'softLocked'} />}
    </>
  );
}

function ChangedSince({ before, current }: { before: string; current: string }): ReactNode {
  const comparison = useMemo(() => compare(before, current), [before, current]);
  return (
    <details open>
      <summary>What changed since</summary>
      <DiffView comparison={comparison} layout="short" />
    </details>
  );
}

function Locked({ lock, refused }: { lock: Lock; refused: boolean }): ReactNode {
  const holder = lock.holder === PERSON ? 'you' : <Text>{lock.holder}</Text>;
  const blocks = refused || lock.holder !== PERSON;
  return (
    <Notice
      tone={refused ? 'error' : blocks ? 'warning' : 'plain'}
      title={
        <>
          {refused ? 'Not accepted: this' : 'This'} note is locked by {holder}
        </>
      }
      code={blocks ? 'softLocked' : undefined}
    >
      <p>
        The lock ends <Time at={lock.expiresAt} />.
        {blocks && ' Its holder may be in the middle of a change.'}
      </p>
      {blocks && (
        <button onClick={() => void decide('override')}>Override the lock and accept</button>
      )}
    </Notice>
  );
}
