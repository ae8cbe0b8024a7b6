import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { sameLabel, type KeyList, type KeyMode, type ListedKey } from '#proposals';
import { queries } from '../server/queries';
import { admin } from '../server/request';

export type Key = ListedKey;
export type KeyGrant = Pick<Key, 'mode' | 'rules'>;

export const MODES: Record<KeyMode, { name: string; meaning: string }> = {
  propose: {
    name: 'Proposes',
    meaning: 'It reads the vault, and its writes wait for your review.',
  },
  read: { name: 'Reads only', meaning: 'It reads and searches the vault, and cannot write.' },
  write: { name: 'Writes live', meaning: 'Its writes change your notes at once, with no review.' },
};

export function useKeys(): UseQueryResult<KeyList> {
  return useQuery({
    queryKey: ['keys'],
    queryFn: () => admin<KeyList>('GET', '/keys'),
    refetchInterval: 5000,
  });
}

export function keyRoute(label: string): string {
  return `/keys/${encodeURIComponent(label)}`;
}

/** The key as the server has it now. */
export async function fetchKey(label: string): Promise<Key | undefined> {
  return (await admin<KeyList>('GET', '/keys')).keys.find((key) => sameLabel(key.label, label));
}

/** Whether the key existed when the page last read the list. */
export function isKnownKey(label: string): boolean {
  const { keys = [] } = queries.getQueryData<KeyList>(['keys']) ?? {};
  return keys.some((key) => sameLabel(key.label, label));
}
