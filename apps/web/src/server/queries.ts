import { QueryClient, queryOptions, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Health, ServerInfo } from '#proposals';
import { Store } from '../store';
import { admin, fetchHealth } from './request';

// The server is usually on this machine, so being off the internet must not pause anything.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', gcTime: 20_000 },
  },
});

export function refetch(name: 'health' | 'keys' | 'locks'): Promise<void> {
  return queries.invalidateQueries({ queryKey: [name] });
}

const health = queryOptions({
  queryKey: ['health'],
  queryFn: fetchHealth,
  refetchInterval: ({ state }) =>
    !state.error && state.data?.status === 'ok' && state.data.index === 'ready' ? 10_000 : 1500,
});

/** Whether a change could be made, by the last look at the server's health. */
export const serving = new Store({ isServing: true, checkedAt: 0 });

queries.getQueryCache().subscribe((event) => {
  if (event.type !== 'updated' || !['success', 'error'].includes(event.action.type)) return;
  const state = queries.getQueryState(health.queryKey);
  if (event.query.state !== state) return;
  serving.set({ isServing: !state.error && state.data?.status === 'ok', checkedAt: Date.now() });
});

export function useHealth(): UseQueryResult<Health> {
  return useQuery(health);
}

export function useServerInfo(): ServerInfo | undefined {
  return useQuery({ queryKey: ['server'], queryFn: () => admin<ServerInfo>('GET', '/server') })
    .data;
}
