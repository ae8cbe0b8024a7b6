import { createHash, randomBytes, randomInt } from 'node:crypto';
import { bodyOf, type Lettuce } from '../system/lettuce';
import { send } from '../system/requests';

export const PUBLIC_URL = 'https://notes.test';
export const RESOURCE = `${PUBLIC_URL}/mcp`;
export const REDIRECT = 'https://client.test/back';

type Fields = Record<string, string | undefined>;

/**
 * A client and its person's browser, step by step. Every request goes to the gateway on loopback,
 * with the headers that a tunnel would add, and no redirect is followed.
 */
export class Flow {
  gateway: string;
  client: any;
  consentId = '';
  readonly verifier = randomBytes(32).toString('base64url');
  private readonly cookies = new Map<string, string>();
  private readonly address = `10.${randomInt(256)}.${randomInt(256)}.${randomInt(256)}`;

  constructor(private readonly lettuce: Lettuce) {
    this.gateway = lettuce.url;
  }

  async request(method: string, path: string, token?: string, body?: object, more = {}) {
    const isForm = body instanceof URLSearchParams;
    const headers = {
      host: new URL(PUBLIC_URL).host,
      'x-forwarded-for': this.address,
      accept: 'application/json, text/event-stream',
      cookie: [...this.cookies.values()].join('; '),
      ...(body && {
        'content-type': `application/${isForm ? 'x-www-form-urlencoded' : 'json'}`,
      }),
      ...more,
    };
    const text = isForm ? body.toString() : JSON.stringify(body);
    const answer = await send(this.gateway, { method, path, token, headers, body: text });
    for (const cookie of answer.headers['set-cookie'] ?? []) {
      this.cookies.set(cookie.split('=')[0]!, cookie.split(';')[0]!);
    }
    return answer;
  }

  async register(metadata: object = {}) {
    const answer = await this.request('POST', '/oauth/register', undefined, {
      client_name: 'Pocket',
      redirect_uris: [REDIRECT],
      token_endpoint_auth_method: 'none',
      ...metadata,
    });
    this.client = answer.body;
    return answer;
  }

  async authorize(fields: Fields = {}) {
    if (!this.client) await this.register();
    const query = formOf({
      client_id: this.client.client_id,
      response_type: 'code',
      redirect_uri: REDIRECT,
      state: 'xyz',
      resource: RESOURCE,
      code_challenge: createHash('sha256').update(this.verifier).digest('base64url'),
      code_challenge_method: 'S256',
      ...fields,
    });
    const answer = await this.request('GET', `/oauth/authorize?${query}`);
    this.consentId = answer.headers.location?.split('?consent=')[1] ?? '';
    return answer;
  }

  show() {
    return this.request('GET', `/v1/admin/consents/${this.consentId}`, this.lettuce.adminToken);
  }

  answer(verb: 'allow' | 'deny', body: object, token = this.lettuce.adminToken) {
    return this.request('POST', `/v1/admin/consents/${this.consentId}/${verb}`, token, body);
  }

  /** Where the browser is sent once the request has been answered, or without an answer. */
  async resume(): Promise<string | undefined> {
    return (await this.request('GET', `/oauth/authorize/${this.consentId}`)).headers.location;
  }

  async code(key: object, fields: Fields = {}): Promise<string> {
    await this.authorize(fields);
    bodyOf(await this.answer('allow', key));
    return queryOf(await this.resume()).code!;
  }

  redeem(code: string, fields: Fields = {}) {
    return this.post('/oauth/token', {
      grant_type: 'authorization_code',
      code,
      code_verifier: this.verifier,
      redirect_uri: REDIRECT,
      resource: RESOURCE,
      ...fields,
    });
  }

  async connect(key: object): Promise<{ access_token: string; refresh_token: string }> {
    return bodyOf(await this.redeem(await this.code(key)));
  }

  refresh(token: string, fields: Fields = {}) {
    return this.post('/oauth/token', {
      grant_type: 'refresh_token',
      refresh_token: token,
      ...fields,
    });
  }

  post(path: string, fields: Fields) {
    const { client_id, client_secret } = this.client;
    return this.request('POST', path, undefined, formOf({ client_id, client_secret, ...fields }));
  }

  mcp(token?: string, name = 'list_tags', args: object = {}, headers = {}) {
    const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } };
    return this.request('POST', '/mcp', token, call, headers);
  }

  async statusWith(token: string): Promise<number> {
    return (await this.mcp(token)).status;
  }

  async tool(token: string, name: string, args: object = {}) {
    const body = bodyOf(await this.mcp(token, name, args));
    const message = typeof body === 'string' ? JSON.parse(/^data: (.*)$/m.exec(body)![1]!) : body;
    return JSON.parse(message.result.content[0].text);
  }
}

export function queryOf(url: string | undefined): Fields {
  return Object.fromEntries(new URL(url!).searchParams);
}

export function oauthError(error: string, status = 400) {
  return { status, body: { error } };
}

function formOf(fields: Fields): URLSearchParams {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given as [string, string][]);
}
