import type { Refused } from '#proposals';
import { HOW_TO_START } from '../discovery/locate';
import { failure, Failure } from '../exit-codes';
import { send, type HttpOutcome } from './http';

export interface Call {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  route: string;
  token: string;
  headers?: Record<string, string>;
  body?: unknown;
}

/** The gateway's answer. Anything else is thrown as a `Failure` that says what is known. */
export async function call<Answer>(url: string, request: Call): Promise<Answer> {
  const { method, route, token, headers, body } = request;
  const outcome = await send(url + route, {
    method,
    headers: { ...headers, ...bearer(token) },
    body: body === undefined ? undefined : JSON.stringify(body),
  });
  if (outcome.answered && outcome.status < 300 && outcome.json) return outcome.json as Answer;
  throw requestFailure(url, outcome, { changes: method !== 'GET' });
}

export function isWellFormedToken(token: string): boolean {
  return /^[\x21-\x7e]+$/.test(token);
}

export function bearer(token: string): Record<string, string> {
  if (isWellFormedToken(token)) return { authorization: `Bearer ${token}` };
  throw failure('wrongUsage', 'The key or admin token has spaces or odd characters in it.');
}

export function requestFailure(
  url: string,
  outcome: HttpOutcome,
  { changes }: { changes: boolean },
): Failure {
  const refused = outcome.json as Partial<Refused> | undefined;
  if (typeof refused?.error?.code === 'string') return new Failure(refused.error);

  // A proxy's own 5xx page does not say whether the request got through.
  const mayHaveArrived = outcome.answered ? outcome.status >= 500 : outcome.sent;
  const why = outcome.answered ? `something else sent HTTP ${outcome.status}` : outcome.why;
  if (changes && mayHaveArrived) {
    return failure(
      'outcomeUnknown',
      `The request was sent to ${url}, but Lettuce did not answer (${why}).`,
      'It may have taken effect. Look before you try again.',
    );
  }
  return failure('noServer', `No Lettuce answers at ${url} (${why}).`, HOW_TO_START);
}
