import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { sameLabel, type KeyList, type ListedKey } from '#proposals';
import { queries } from './queries';
import { admin } from './request';

export type Key = ListedKey;
export type KeyAccess = Pick<Key, 'mode' | 'rules'>;

export function fetchKeys(): Promise<KeyList> {
  return admin('GET', '/keys');
}

export function useKeys(): UseQueryResult<KeyList> {
  return useQuery({
    queryKey: ['keys'],
    queryFn: fetchKeys,
    refetchInterval: 5000,
  });
}

export function keyRoute(label: string): string {
  return `/keys/${encodeURIComponent(label)}`;
}

/** The key as the server has it now. */
export async function fetchKey(label: string): Promise<Key | undefined> {
  return (await fetchKeys()).keys.find((key) => sameLabel(key.label, label));
}

/** What is still hidden from the key, and waits for the person's choice. */
export function undecided({ stillHidden }: Key): Key['stillHidden'] {
  return stillHidden.filter(({ kept }) => !kept);
}

/** Whether the key existed when the page last read the list. */
export function isKnownKey(label: string): boolean {
  const { keys = [] } = queries.getQueryData<KeyList>(['keys']) ?? {};
  return keys.some((key) => sameLabel(key.label, label));
}
