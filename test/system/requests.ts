import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';

export interface Answer {
  status: number;
  body: any;
}

interface Request {
  method?: string;
  /** Sent as it is spelled, which `fetch` would not do. */
  path: string;
  token?: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

/** Takes less than half the processor time of `fetch`. */
export async function send(url: string, { method = 'GET', path, token, headers, body }: Request) {
  const all = { ...(token && { authorization: `Bearer ${token}` }), ...headers };
  const request = http.request(url, { method, path, headers: all });
  // A connection that breaks once the answer has begun fails the reading of that answer.
  request.on('error', () => {}).end(body);
  const [response] = (await once(request, 'response')) as [http.IncomingMessage];
  const text = Buffer.concat(await response.toArray()).toString();
  const isJson = text && response.headers['content-type']?.startsWith('application/json');
  return {
    status: response.statusCode!,
    headers: response.headers,
    body: isJson ? JSON.parse(text) : text,
  };
}

/** For what no HTTP client would send. */
export async function sendBytes(url: string, bytes: string): Promise<Answer> {
  const socket = net.connect(Number(new URL(url).port), '127.0.0.1');
  socket.write(bytes);
  const [head, body] = Buffer.concat(await socket.toArray())
    .toString()
    .split('\r\n\r\n');
  return { status: Number(head!.split(' ')[1]), body: JSON.parse(body!) };
}

/** Matches a refusal with this status and code, whose message names the cause. */
export function refusal(status: number, code: string, cause: string | RegExp = /\w/) {
  const message =
    typeof cause === 'string' ? expect.stringContaining(cause) : expect.stringMatching(cause);
  return { status, body: { error: { code, message } } };
}

export function invalid(cause: string | RegExp) {
  return refusal(400, 'invalidArguments', cause);
}
