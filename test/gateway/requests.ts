import http from 'node:http';
import net from 'node:net';
import type { Answer } from '../system/lettuce';

interface Request {
  method?: string;
  /** Sent as it is spelled, which `fetch` would not do. */
  path: string;
  token?: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export function send(url: string, { method = 'GET', path, token, headers, body }: Request) {
  const all = { ...(token && { authorization: `Bearer ${token}` }), ...headers };
  return new Promise<Answer & { headers: http.IncomingHttpHeaders }>((resolve, reject) => {
    const request = http.request(url, { method, path, headers: all }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      const isJson = text && response.headers['content-type']?.startsWith('application/json');
      const { statusCode, headers } = response;
      resolve({ status: statusCode!, headers, body: isJson ? JSON.parse(text) : text });
    });
    request.on('error', reject).end(body);
  });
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
