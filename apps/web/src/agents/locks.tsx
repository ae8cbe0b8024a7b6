import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { PERSON, type LockList } from '#proposals';
import { FailureNotice } from '../controls/notice';
import { admin } from '../server/request';
import { Path, Text } from '../text/text';
import { Time } from '../text/time';
import { useChange } from './keys';

export function useLocks(): UseQueryResult<LockList> {
  return useQuery({
    queryKey: ['locks'],
    queryFn: () => admin<LockList>('GET', '/locks'),
    refetchInterval: 3000,
  });
}

export function Locks(): ReactNode {
  const { data, error } = useLocks();
  const release = useChange('locks', (path: string) =>
    admin('DELETE', `/locks?path=${encodeURIComponent(path)}`),
  );
  return (
    <section>
      <h2>Locks</h2>
      <p className="muted">An agent that writes live can hold a note for up to an hour.</p>
      <FailureNotice error={error ?? release.error} />
      {data && (
        <ul className="card rows" aria-label="Locks">
          {data.locks.length === 0 && <li className="muted">No note is locked.</li>}
          {data.locks.map(({ path, holder, expiresAt }) => (
            <li key={path}>
              <div className="about">
                <Path path={path} />
                <p className="muted">
                  Held by {holder === PERSON ? 'you' : <Text>{holder}</Text>}, ends{' '}
                  <Time at={expiresAt} />
                </p>
              </div>
              <button onClick={() => release.mutate(path)}>Release</button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
