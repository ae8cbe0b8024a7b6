import type { Health, Refusal, Refused } from '#proposals';
import { dropToken, session } from './session';
import { fetchUnlessSilent, SHORT_SILENCE_MS, type SilenceLimit } from './silence';

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export class RequestFailed extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

export function refusalOf(error: unknown): Refusal {
  if (error instanceof RequestFailed) return error.refusal;
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) };
}

/** Calls an admin route. A refusal is thrown as `RequestFailed`, as React Query expects. */
export async function admin<Answer>(
  method: Method,
  route: string,
  body?: object,
  limit: SilenceLimit = method === 'GET' ? {} : { isServerBusy: isWorkerBusy },
): Promise<Answer> {
  const response = await send(method, route, { ...limit, body: body && JSON.stringify(body) });
  return response.json().catch(() => {
    throw noAnswer(method);
  }) as Promise<Answer>;
}

export async function send(
  method: Method,
  route: string,
  init: RequestInit & SilenceLimit,
): Promise<Response> {
  const { token } = session.get();
  const headers = new Headers({ Authorization: `Bearer ${token}` });
  if (init.body) headers.set('Content-Type', 'application/json');
  const response = await fetchUnlessSilent(`/v1/admin${route}`, {
    ...init,
    method,
    headers,
  }).catch(() => null);
  if (response?.ok) return response;

  const refusal = ((await response?.json().catch(() => null)) as Partial<Refused> | null)?.error;
  if (!refusal?.code) throw noAnswer(method);
  if (token === session.get().token) {
    if (refusal.code === 'unauthorized') dropToken('The server does not know that token.');
    if (refusal.code === 'forbidden' && method === 'GET') dropToken(refusal.message);
  }
  throw new RequestFailed(refusal);
}

export async function fetchHealth(): Promise<Health> {
  const headers = { Authorization: `Bearer ${session.get().token}` };
  const response = await fetchUnlessSilent('/health', { headers, silenceMs: SHORT_SILENCE_MS });
  // A 503 has the same body, and says what is down.
  return (await response.json()) as Health;
}

/** Sends a command that does nothing. The worker answers it after the person's earlier ones. */
export async function awaitEarlierCommands(): Promise<void> {
  await admin('POST', '/reconcile', { ids: [] }, { silenceMs: SHORT_SILENCE_MS });
}

/**
 * Tells a slow command from a dead connection: the gateway answers, and the worker does not.
 * The command's answer is worth the wait, since nothing else has its receipt or its new token.
 */
async function isWorkerBusy(): Promise<boolean> {
  const [gateway, worker] = await Promise.allSettled([fetchHealth(), awaitEarlierCommands()]);
  return gateway.status === 'fulfilled' && worker.status === 'rejected';
}

function noAnswer(method: Method): RequestFailed {
  const code = method === 'GET' ? 'unavailable' : 'outcomeUnknown';
  return new RequestFailed({ code, message: 'The server did not answer.' });
}
