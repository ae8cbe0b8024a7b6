import {
  useMutation,
  useQuery,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { KeyList, KeyMode } from '#proposals';
import { queries } from '../server/queries';
import { admin } from '../server/request';

export type Key = KeyList['keys'][number];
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
    refetchInterval: 15_000,
  });
}

export function keyRoute(label: string): string {
  return `/keys/${encodeURIComponent(label)}`;
}

/** A change to keys or locks, after which that list is read again. */
export function useChange<Answer, Input = void>(
  list: 'keys' | 'locks',
  change: (input: Input) => Promise<Answer>,
  onSuccess?: (answer: Answer) => void,
): UseMutationResult<Answer, Error, Input> {
  return useMutation({
    mutationFn: change,
    onSuccess: (answer) => onSuccess?.(answer),
    onSettled: () => queries.invalidateQueries({ queryKey: [list] }),
  });
}
