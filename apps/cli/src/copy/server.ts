import http from 'node:http';
import https from 'node:https';
import { createInterface } from 'node:readline';
import {
  type Announcement,
  type CopyFiled,
  type CopyFiles,
  type CopyFiling,
  type CopyListing,
  type CopyQuery,
  type ListedKey,
} from '#proposals';
import { findKey } from '../keys/keys';
import type { Admin } from '../rest/admin';
import { bearer, requestFailure } from '../rest/call';
import { revoked } from './problems';

/** The gateway sends a heartbeat every 15 seconds. */
const SILENCE_MS = 45_000;

/** The gateway's routes for one key's copy. */
export class CopyServer {
  private found?: Admin;
  private events?: http.ClientRequest;

  constructor(
    private readonly locate: () => Admin,
    private readonly key: Pick<ListedKey, 'label' | 'createdAt'>,
  ) {}

  list(query: CopyQuery): Promise<CopyListing> {
    return this.post('list', query);
  }

  read(paths: string[]): Promise<CopyFiles> {
    return this.post('read', { paths });
  }

  file(filing: CopyFiling): Promise<CopyFiled> {
    return this.post('file', filing);
  }

  /** The key as it is now. */
  async currentKey(): Promise<ListedKey> {
    const key = await findKey(this.admin, this.key.label);
    if (key?.createdAt === this.key.createdAt) return key;
    throw revoked(this.key.label);
  }

  get isFollowing(): boolean {
    return this.events !== undefined;
  }

  /** Resolves once the server's announcements reach `listener`. When they end, it is called without one. */
  follow(listener: (announcement?: Announcement) => void): Promise<void> {
    const { server, token } = this.admin;
    const transport = server.url.startsWith('https:') ? https : http;
    const options = { headers: bearer(token), agent: false, timeout: SILENCE_MS };
    return new Promise((resolve, reject) => {
      const fail = (why: string): void =>
        reject(
          requestFailure(server.url, { answered: false, sent: false, why }, { changes: false }),
        );
      const request = transport.get(`${server.url}/v1/admin/events`, options, (response) => {
        if (response.statusCode !== 200)
          return void request.destroy(new Error(`HTTP ${response.statusCode}`));
        this.events = request;
        createInterface({ input: response })
          .on(
            'line',
            (line) =>
              /^data: .*}$/s.test(line) && listener(JSON.parse(line.slice(6)) as Announcement),
          )
          .on('error', () => request.destroy());
        resolve();
      });
      request.on('timeout', () => request.destroy(new Error('timed out')));
      request.on('error', ({ code, message }: NodeJS.ErrnoException) => fail(code ?? message));
      request.on('close', () => {
        if (this.events !== request) return;
        this.disconnect();
        listener();
      });
    });
  }

  /** The server is looked for anew before the next call, since it may come back on another port. */
  disconnect(): void {
    this.events?.destroy();
    [this.events, this.found] = [undefined, undefined];
  }

  private get admin(): Admin {
    return (this.found ??= this.locate());
  }

  private post<Answer>(action: string, body: object): Promise<Answer> {
    const { label, createdAt } = this.key;
    const route = `/keys/${encodeURIComponent(label)}/copy/${action}`;
    return this.admin.call('POST', route, { createdAt, ...body });
  }
}
