import {
  keepPreviousData,
  useQuery,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query';
import type {
  ChangeDetail,
  ListedChange,
  ProposalDetail,
  ProposalList,
  Resolution,
} from '#proposals';
import { endOutdatedFailures } from '../server/mutations';
import { queries } from '../server/queries';
import { admin, refusalOf } from '../server/request';
import { session } from '../server/session';
import { sleep } from '../sleep';
import { Queue } from './queue';

type Cached = { proposal: ProposalDetail; change: ChangeDetail };

const PAGE_SIZE = 500;
const EVENT_DELAY_MS = 2000;
const LOOK_AGAIN_MS = 100;

export const queue = new Queue(async (cursor) => {
  if (session.get().token === null) throw new Error('You are signed out.');
  const query = new URLSearchParams({ limit: String(PAGE_SIZE), ...(cursor && { cursor }) });
  return admin<ProposalList>('GET', `/proposals?${query}`);
});
queue.subscribe(endOutdatedFailures);

/** How each proposal was resolved, as far as this page has heard from the events. */
export const resolutions = new Map<string, Resolution>();

/** Waits a little for the proposal's event, which can arrive after a later request's answer. */
export async function awaitResolution(id: string): Promise<Resolution | undefined> {
  for (let waited = 0; !resolutions.has(id) && waited < EVENT_DELAY_MS; waited += LOOK_AGAIN_MS) {
    await sleep(LOOK_AGAIN_MS);
  }
  return resolutions.get(id);
}

const detail = (id: string): UseQueryOptions<ProposalDetail> => ({
  queryKey: ['proposal', id],
  queryFn: () =>
    admin<ProposalDetail>('GET', `/proposals/${id}`).catch((error: unknown) => {
      if (refusalOf(error).code === 'proposalNotFound') queue.remove([id]);
      throw error;
    }),
  staleTime: 2000,
  // No event announces the end of a fault or of indexing.
  refetchInterval: ({ state }) => (state.error || state.data?.incomplete ? 5000 : false),
});

export function useProposal(id: string): UseQueryResult<ProposalDetail> {
  return useQuery(detail(id));
}

/** One change of a changeset, with its texts. It is read again when what is listed of it changes. */
export function useChangeTexts(
  id: string,
  { position, staleReason, lines }: ListedChange & { position: number },
  enabled: boolean,
): UseQueryResult<ChangeDetail> {
  return useQuery({
    queryKey: ['change', id, position, staleReason, lines],
    queryFn: () => admin<ChangeDetail>('GET', `/proposals/${id}/changes/${position}`),
    enabled,
    staleTime: Infinity,
    placeholderData: keepPreviousData,
  });
}

export function prefetchProposal(id: string): void {
  void queries.prefetchQuery(detail(id));
}

/** Refetches the cached proposals, or changes of changesets, that pass the test. */
export function refetchWhere<Kind extends keyof Cached>(
  kind: Kind,
  test: (cached: Cached[Kind]) => boolean,
): Promise<void> {
  return queries.invalidateQueries({
    queryKey: [kind],
    predicate: ({ state }) => state.data !== undefined && test(state.data as Cached[Kind]),
  });
}
