// Taking part of a changeset: the person ticks files, and the server re-issues it as two proposals.
import type { ReactNode } from 'react';
import { count, number } from '#clients';
import type { ChangesetDetail, SplitAnswer } from '#proposals';
import { Action } from '../controls/action';
import { useShortcuts } from '../controls/shortcuts';
import { showToast } from '../controls/toast';
import { inbox, moveOnFrom, openSuccessor } from '../navigation/inbox';
import { queue, refetchWhere } from '../queue/pending';
import { perform, useIsRunning } from '../server/mutations';
import { admin } from '../server/request';
import { useStore } from '../store';
import { nameOf } from './labels';
import { isPending } from './requests';
import { clearTicks, ticks } from './ticks';

/** Stands in for Reject and Accept while files are ticked, since those act on every file. */
export function SplitActions({ proposal }: { proposal: ChangesetDetail }): ReactNode {
  const { positions } = useStore(ticks);
  const reviewSeparately = (): void => {
    const picked = proposal.changes.filter((_, position) => positions.has(position));
    if (picked.length < proposal.changes.length) void split(proposal, picked, 'picked');
    else showToast('Every file is ticked. Untick those that are to wait.');
  };
  useShortcuts({ v: reviewSeparately });
  return (
    <div className="actions splitting">
      <button onClick={clearTicks}>Untick {number(positions.size)}</button>
      <Action
        className="primary"
        busy={useIsRunning(proposal.id)}
        aria-keyshortcuts="v"
        onClick={reviewSeparately}
      >
        Review separately <kbd aria-hidden>v</kbd>
      </Action>
    </div>
  );
}

/** The stale files are the ones picked, so that whatever cannot stand without them goes along. */
export function SetStaleAside({ proposal }: { proposal: ChangesetDetail }): ReactNode {
  const busy = useIsRunning(proposal.id);
  const stale = proposal.changes.filter(({ staleReason }) => staleReason);
  if (stale.length === proposal.changes.length) return null;
  return (
    <Action busy={busy} onClick={() => void split(proposal, stale, 'rest')}>
      Set the stale files aside
    </Action>
  );
}

async function split(
  proposal: ChangesetDetail,
  files: { path: string }[],
  opens: keyof SplitAnswer,
): Promise<void> {
  const { id } = proposal;
  const paths = files.map(({ path }) => path);
  await perform<Partial<SplitAnswer>>({
    subject: id,
    intent: 'split',
    progress: `Splitting ${nameOf(proposal)}`,
    failure: `Not split: ${nameOf(proposal)}`,
    send: () => admin('POST', `/proposals/${id}/split`, { paths }),
    verify: async () => ((await isPending(id)) ? undefined : {}),
    onSuccess: (answer) => openHalf(proposal, answer, opens),
    refetchOnFailure: () => refetchWhere('proposal', (one) => one.id === id),
  });
}

/** If the answer was lost, nothing tells the two halves from other proposals, so neither opens. */
async function openHalf(
  old: ChangesetDetail,
  { picked, rest }: Partial<SplitAnswer>,
  opens: keyof SplitAnswer,
): Promise<void> {
  if (!picked || !rest) {
    await queue.reload();
    return showToast(`The answer was lost, but ${nameOf(old)} is no longer pending.`);
  }
  await queue.catchUp([picked, rest]);
  const [next, other] = opens === 'picked' ? [picked, rest] : [rest, picked];
  const isOpen = inbox.get().open?.id === old.id;
  if (isOpen) openSuccessor(next, 'page');
  moveOnFrom([old.id]);
  const waiting = queue.find(other)?.files;
  showToast(
    isOpen && waiting
      ? `Split. Another proposal in the queue has the other ${waiting === 1 ? 'file' : count(waiting, 'file')}.`
      : `Split ${nameOf(old)} into two proposals.`,
  );
}
