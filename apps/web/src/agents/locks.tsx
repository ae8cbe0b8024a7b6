import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { LockList } from '#proposals';
import { Action } from '../controls/action';
import { Holder, LoadFailure } from '../controls/notice';
import { showToast } from '../controls/toast';
import { mutations, perform } from '../server/mutations';
import { queries } from '../server/queries';
import { admin } from '../server/request';
import { useStore } from '../store';
import { Path } from '../text/text';
import { Time } from '../text/time';

/** Polled, since no event announces a lock or its end. */
export function useLocks(): UseQueryResult<LockList> {
  return useQuery({ queryKey: ['locks'], queryFn: fetchLocks, refetchInterval: 2000 });
}

export function knownLocks(): LockList['locks'] {
  return queries.getQueryData<LockList>(['locks'])?.locks ?? [];
}

function fetchLocks(): Promise<LockList> {
  return admin<LockList>('GET', '/locks');
}

function release(path: string): Promise<boolean> {
  const isOnIt = (lock: { path: string }): boolean => lock.path === path;
  return perform<unknown>({
    subject: `lock ${path}`,
    progress: `Releasing the lock on ${path}`,
    failure: `The lock on ${path} was not released`,
    send: () => admin('DELETE', `/locks?path=${encodeURIComponent(path)}`),
    verify: async () => !(await fetchLocks()).locks.some(isOnIt) || undefined,
    onSuccess: () => showToast(`Released the lock on ${path}.`),
    stillHolds: () => knownLocks().some(isOnIt),
  });
}

export function Locks(): ReactNode {
  const { data, error } = useLocks();
  const { running } = useStore(mutations);
  return (
    <section>
      <h2>Locks</h2>
      <p className="muted">An agent that writes live can hold a note for up to an hour.</p>
      <LoadFailure error={error} />
      {data && (
        <ul className="card rows" aria-label="Locks">
          {data.locks.length === 0 && <li className="muted">No note is locked.</li>}
          {data.locks.map(({ path, holder, expiresAt }) => (
            <li key={path}>
              <div className="about">
                <Path path={path} />
                <p className="muted">
                  Held by <Holder holder={holder} />, ends <Time at={expiresAt} />
                </p>
              </div>
              <Action busy={running.has(`lock ${path}`)} onClick={() => void release(path)}>
                Release
              </Action>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
