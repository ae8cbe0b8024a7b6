import { QueryClient, queryOptions, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Health, ServerInfo } from '#proposals';
import { admin } from './request';
import { session } from './session';

// The server is usually on this machine, so being off the internet must not pause anything.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always', gcTime: 20_000 },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
});

const health = queryOptions({
  queryKey: ['health'],
  // A 503 has the same body, and says what is down.
  queryFn: async () => {
    const headers = { Authorization: `Bearer ${session.get().token}` };
    return (await (await fetch('/health', { cache: 'no-store', headers })).json()) as Health;
  },
  refetchInterval: ({ state }) =>
    !state.error && state.data?.status === 'ok' && state.data.index === 'ready' ? 10_000 : 1500,
});

export function useHealth(): UseQueryResult<Health> {
  return useQuery(health);
}

export function useServerInfo(): ServerInfo | undefined {
  return useQuery({ queryKey: ['server'], queryFn: () => admin<ServerInfo>('GET', '/server') })
    .data;
}
