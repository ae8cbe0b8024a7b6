import fs from 'node:fs';
import path from 'node:path';
import { Redis } from 'ioredis';
import { bodyOf, clientOf, type Lettuce, listed, startLettuce } from '../system/lettuce';
import { eventually, freePort } from '../system/processes';
import { startRedisProcess } from '../system/redis';
import { refusal, send } from '../system/requests';
import { Flow, oauthError, PUBLIC_URL, queryOf, REDIRECT, RESOURCE } from './flow';

const DEAD = oauthError('invalid_grant');

let lettuce: Lettuce;
let redisServer: Awaited<ReturnType<typeof startRedisProcess>>;
let redis: Redis;
let secondGateway: string;
let flow: Flow;

beforeAll(async () => {
  redisServer = await startRedisProcess();
  redis = new Redis(redisServer.socket);
  lettuce = await startLettuce({
    files: { 'Oak.md': 'An oak.\n', 'Journal/Monday.md': 'Rain.\n', 'Diary/Day.md': 'Sun.\n' },
    env: {
      REDIS_URL: redisServer.url,
      LETTUCE_PUBLIC_URL: `${PUBLIC_URL}/`,
      LETTUCE_LOG_LEVEL: 'debug',
      NODE_OPTIONS: `--require ${JSON.stringify(require.resolve('../gateway/list-routes.cjs'))}`,
    },
  });
  const port = await freePort();
  lettuce.start('gateway', { LETTUCE_PORT: String(port) });
  secondGateway = `http://127.0.0.1:${port}`;
  await clientOf(secondGateway).ready();
});
beforeEach(() => void (flow = new Flow(lettuce)));
afterAll(async () => {
  redis?.disconnect();
  await lettuce?.stop();
  await redisServer?.stop();
});

async function keyOf(label: string) {
  return (await lettuce.admin('GET', '/keys')).body.keys.find((key: any) => key.label === label);
}

describe('discovery', () => {
  it('leads from a 401 to the endpoints, whatever a caller says was forwarded', async () => {
    const { status, headers } = await flow.mcp();
    const metadata = '/.well-known/oauth-protected-resource/mcp';
    expect([status, headers['www-authenticate']]).toEqual([
      401,
      `Bearer resource_metadata="${PUBLIC_URL}${metadata}", scope="mcp"`,
    ]);
    expect((await flow.request('GET', metadata)).body).toMatchObject({
      resource: RESOURCE,
      authorization_servers: [PUBLIC_URL],
    });
    const forged = { 'x-forwarded-host': 'elsewhere.test', 'x-forwarded-proto': 'http' };
    const server = '/.well-known/oauth-authorization-server';
    expect((await flow.request('GET', server, undefined, undefined, forged)).body).toEqual({
      issuer: PUBLIC_URL,
      authorization_endpoint: `${PUBLIC_URL}/oauth/authorize`,
      token_endpoint: `${PUBLIC_URL}/oauth/token`,
      registration_endpoint: `${PUBLIC_URL}/oauth/register`,
      revocation_endpoint: `${PUBLIC_URL}/oauth/revoke`,
      authorization_response_iss_parameter_supported: true,
      code_challenge_methods_supported: ['S256'],
      grant_types_supported: ['authorization_code', 'refresh_token'],
      response_modes_supported: ['query'],
      response_types_supported: ['code'],
      scopes_supported: ['mcp'],
      token_endpoint_auth_methods_supported: ['none', 'client_secret_basic', 'client_secret_post'],
    });
  });

  it('opens only the routes of OAuth, and those only at the public host', async () => {
    expect(lettuce.output()).toContain('loaded oidc-provider');
    const registered = new Set(lettuce.output().match(/(?<=^route )(GET|POST) \S+$/gm));
    const added = [...registered].filter((route) => /oauth|consent/.test(route));
    const open = [];
    for (const route of added) {
      const [method, url] = route.split(' ') as [string, string];
      const elsewhere = await send(lettuce.url, { method, path: url, token: lettuce.adminToken });
      expect({ route, ...elsewhere }).toMatchObject({ route, ...refusal(404, 'routeNotFound') });
      if ((await flow.request(method, url)).body.error?.code !== 'unauthorized') open.push(route);
    }
    expect(open.sort()).toEqual([
      'GET /.well-known/oauth-authorization-server',
      'GET /.well-known/oauth-protected-resource',
      'GET /.well-known/oauth-protected-resource/mcp',
      'GET /oauth/authorize',
      'GET /oauth/authorize/:id',
      'POST /oauth/register',
      'POST /oauth/revoke',
      'POST /oauth/token',
    ]);
    expect(added).toHaveLength(open.length + 3);
  });

  it('takes a static key at every host, and an access token only at the public one', async () => {
    const key = await lettuce.key('static');
    expect(await flow.statusWith(key)).toBe(200);
    expect((await lettuce.tool(key, 'list_tags')).status).toBe(200);
    const { access_token } = await flow.connect({ label: 'public only' });
    for (const token of [undefined, access_token]) {
      const { status, headers } = await send(lettuce.url, { method: 'POST', path: '/mcp', token });
      expect([status, headers['www-authenticate']]).toEqual([401, undefined]);
    }
  });
});

describe('a grant', () => {
  it('acts as its key, under its rules, and is listed with it', async () => {
    const rules = listed({ Journal: 'hidden' });
    await flow.authorize({ scope: 'openid offline_access anything' });
    expect((await flow.show()).body).toEqual({
      clientName: 'Pocket',
      redirectHost: 'client.test',
      isLoopback: false,
    });
    await flow.answer('allow', { label: 'phone', rules });
    const back = queryOf(await flow.resume());
    expect(back).toEqual({ code: expect.any(String), state: 'xyz', iss: PUBLIC_URL });
    const tokens = bodyOf(await flow.redeem(back.code!));
    expect(tokens).toEqual({
      access_token: expect.any(String),
      refresh_token: expect.any(String),
      expires_in: 3600,
      scope: 'mcp',
      token_type: 'Bearer',
    });

    const call = (name: string, args: object) => flow.tool(tokens.access_token, name, args);
    const filed = await call('write_note', { path: 'Elm.md', content: 'An elm.\n' });
    expect(filed.reviewUrl).toBe(`${PUBLIC_URL}/#/review/${filed.id}?by=phone`);
    expect((await lettuce.admin('GET', `/proposals/${filed.id}`)).body.agentLabel).toBe('phone');
    expect((await call('read_note', { path: 'Journal/Monday.md' })).error.code).toBe('forbidden');
    expect(await keyOf('phone')).toMatchObject({
      mode: 'propose',
      rules,
      clients: [{ name: 'Pocket', redirectHost: 'client.test' }],
    });
  });

  it('on an existing key leaves its token working, and ends when it is rotated', async () => {
    const token = await lettuce.key('shared', 'read');
    const tokens = await flow.connect({ label: 'SHARED', existing: true });
    await lettuce.admin('PATCH', '/keys/shared', { mode: 'propose' });
    expect([await flow.statusWith(token), await flow.statusWith(tokens.access_token)]).toEqual([
      200, 200,
    ]);
    await lettuce.admin('POST', '/keys/shared/rotate');
    expect(await flow.statusWith(tokens.access_token)).toBe(401);
    expect(await flow.refresh(tokens.refresh_token)).toMatchObject(DEAD);
  });

  it('ends with its key, and does not come back with a new key of that label', async () => {
    const tokens = await flow.connect({ label: 'again' });
    const unused = await flow.code({ label: 'again', existing: true });
    await lettuce.admin('DELETE', '/keys/again');
    await lettuce.key('again');
    const { status, headers } = await flow.mcp(tokens.access_token);
    expect([status, headers['www-authenticate']]).toEqual([
      401,
      expect.stringContaining('error="invalid_token"'),
    ]);
    expect(await flow.refresh(tokens.refresh_token)).toMatchObject(DEAD);
    expect(await flow.redeem(unused)).toMatchObject(DEAD);
  });

  it.each(['access_token', 'refresh_token'] as const)(
    'ends when its client revokes the %s, but not when another client does',
    async (kind) => {
      const tokens = await flow.connect({ label: kind });
      const other = new Flow(lettuce);
      await other.register();
      await other.post('/oauth/revoke', { token: tokens[kind] });
      expect(await other.refresh(tokens.refresh_token)).toMatchObject(DEAD);
      expect(await flow.statusWith(tokens.access_token)).toBe(200);
      expect((await flow.post('/oauth/revoke', { token: tokens[kind] })).status).toBe(200);
      expect(await flow.statusWith(tokens.access_token)).toBe(401);
      expect((await keyOf(kind)).clients).toBeUndefined();
    },
  );

  it('goes on working when a hidden folder of its key is renamed', async () => {
    const tokens = await flow.connect({ label: 'paused', rules: listed({ Diary: 'hidden' }) });
    fs.renameSync(`${lettuce.vault}/Diary`, `${lettuce.vault}/Days`);
    const { access_token } = bodyOf(await flow.refresh(tokens.refresh_token));
    expect(await flow.tool(access_token, 'list_tags')).toHaveProperty('tags');
    expect((await flow.tool(access_token, 'read_note', { path: 'Days/Any' })).error.code).toBe(
      'forbidden',
    );
  });

  it('is made once, however often Allow is sent', async () => {
    await flow.authorize();
    const first = await flow.answer('allow', { label: 'twice' });
    expect((await flow.show()).body.allowedAs).toBe('twice');
    expect((await flow.answer('allow', { label: 'twice' })).body).toEqual(first.body);
    expect((await keyOf('twice')).clients).toHaveLength(1);
  });

  it('leaves no token, code or secret in the state folder, Redis or the log', async () => {
    await flow.register({ token_endpoint_auth_method: 'client_secret_post' });
    const code = await flow.code({ label: 'secretive' });
    expect(await flow.redeem(code, { client_secret: 'wrong' })).toMatchObject(
      oauthError('invalid_client', 401),
    );
    const { access_token, refresh_token } = bodyOf(await flow.redeem(code));
    const names = await redis.keys('*oauth:*:*');
    const files = ['keys.json', 'oauth-clients.json', 'events.jsonl'].map((name) =>
      fs.readFileSync(path.join(lettuce.state, name), 'utf8'),
    );
    const kept = [names, await redis.mget(names), files, lettuce.output()].join();
    expect(kept).toContain(flow.client.client_id);
    for (const secret of [code, access_token, refresh_token, flow.client.client_secret]) {
      expect(kept).not.toContain(secret.slice(-40));
    }
  });
});

describe('asking for consent', () => {
  it.each([
    ['no challenge', { code_challenge: undefined, code_challenge_method: undefined }, 'request'],
    ['a plain challenge', { code_challenge_method: 'plain' }, 'request'],
    ['another audience', { resource: 'https://elsewhere.test/mcp' }, 'target'],
  ])('a request with %s goes back to loopback with an error', async (_, fields, error) => {
    const redirect_uri = 'http://127.0.0.1:1/back';
    await flow.register({ redirect_uris: [redirect_uri] });
    const { headers } = await flow.authorize({ ...fields, redirect_uri });
    expect(queryOf(headers.location)).toMatchObject({ error: `invalid_${error}`, iss: PUBLIC_URL });
  });

  it('an error is shown, and not sent to a host that the person has not allowed', async () => {
    const expectShown = async (fields: Record<string, string | undefined>, error: string) => {
      const { status, headers, body } = await flow.authorize(fields);
      expect([status, headers.location]).toEqual([400, undefined]);
      expect(body).toContain(`(${error})`);
    };
    await expectShown({ prompt: 'none' }, 'login_required');
    await expectShown({ response_type: 'other' }, 'unsupported_response_type');
    await expectShown({ response_mode: 'form_post' }, 'invalid_request');
    await expectShown({ redirect_uri: undefined, code_challenge: undefined }, 'invalid_request');

    const unseen = 'https://unseen.test/back';
    await flow.register({ redirect_uris: [REDIRECT, unseen] });
    await flow.connect({ label: 'two hosts' });
    await expectShown({ prompt: 'none', redirect_uri: unseen }, 'login_required');
  });

  it.each([
    ['redirect_uri', `${REDIRECT}/`],
    ['redirect_uri', 'https://elsewhere.test/back'],
    ['client_id', 'https://client.test/metadata.json'],
  ])('a request with the %s %s is sent nowhere', async (name, value) => {
    const { status, headers, body } = await flow.authorize({ [name]: value });
    expect([status, headers.location]).toEqual([400, undefined]);
    expect(body).toMatch(/invalid_(redirect_uri|client)/);
  });

  it('a loopback redirect may change its port, and nothing else', async () => {
    await flow.register({ redirect_uris: ['http://127.0.0.1:1/back'] });
    expect((await flow.authorize({ redirect_uri: 'http://127.0.0.1:2/else' })).status).toBe(400);
    await flow.authorize({ redirect_uri: 'http://127.0.0.1:2/back' });
    expect((await flow.show()).body).toMatchObject({ redirectHost: '127.0.0.1:2' });
  });

  it('consent needs the admin token, in the browser that made the request', async () => {
    const { access_token } = await new Flow(lettuce).connect({ label: 'greedy' });
    await flow.authorize();
    const wanted = { label: 'intruder', mode: 'write' };
    expect(await flow.answer('allow', wanted, '')).toMatchObject(refusal(401, 'unauthorized'));
    expect(await flow.answer('allow', wanted, access_token)).toMatchObject(
      refusal(403, 'forbidden'),
    );
    const lured = new Flow(lettuce);
    await lured.authorize();
    lured.consentId = flow.consentId;
    expect(await lured.answer('allow', wanted)).toMatchObject(refusal(404, 'consentNotFound'));
    expect(await flow.resume()).toContain(`${PUBLIC_URL}/?consent=`);
    expect(await keyOf('intruder')).toBeUndefined();
  });

  it('a client that was allowed once must ask again, and can be denied', async () => {
    await flow.connect({ label: 'once' });
    const silent = await flow.authorize({ prompt: 'none' });
    expect(queryOf(silent.headers.location).error).toBe('login_required');
    await flow.authorize();
    expect(await flow.answer('allow', { label: 'once' })).toMatchObject(refusal(409, 'labelTaken'));
    await flow.answer('deny', {});
    expect(queryOf(await flow.resume())).toEqual({
      error: 'access_denied',
      state: 'xyz',
      iss: PUBLIC_URL,
    });
  });
});

describe('codes and tokens', () => {
  it('a wrong code, verifier, redirect or audience gets no token', async () => {
    const code = await flow.code({ label: 'careful' });
    expect(await flow.redeem(`${code}x`)).toMatchObject(DEAD);
    expect(await flow.redeem(code, { code_verifier: 'x'.repeat(43) })).toMatchObject(DEAD);
    expect(await flow.redeem(code, { code_verifier: undefined })).toMatchObject(DEAD);
    expect(await flow.redeem(code, { redirect_uri: `${REDIRECT}/` })).toMatchObject(DEAD);
    const elsewhere = { resource: 'https://elsewhere.test/mcp' };
    expect(await flow.redeem(code, elsewhere)).toMatchObject(oauthError('invalid_target'));
    const { refresh_token } = bodyOf(await flow.redeem(code));
    expect(await flow.refresh(refresh_token, elsewhere)).toMatchObject(
      oauthError('invalid_target'),
    );
  });

  it.each([
    ['upper', PUBLIC_URL.toUpperCase() + '/mcp', 'mcp offline_access'],
    ['port', `${PUBLIC_URL}:443/mcp/`, 'offline_access openid'],
  ])(
    'the resource in any spelling (%s), and any scope, are accepted',
    async (label, resource, scope) => {
      const code = await flow.code({ label }, { resource, scope });
      const first = bodyOf(await flow.redeem(code, { resource }));
      const next = bodyOf(await flow.refresh(first.refresh_token, { resource, scope }));
      expect(next.scope).toBe('mcp');
      expect(await flow.statusWith(next.access_token)).toBe(200);
    },
  );

  it('a reused code ends the grant', async () => {
    const code = await flow.code({ label: 'reused' });
    const { access_token } = bodyOf(await flow.redeem(code));
    expect(await flow.redeem(code)).toMatchObject(DEAD);
    expect(await flow.statusWith(access_token)).toBe(401);
  });

  it('a replayed refresh token ends the grant, however old it is', async () => {
    const first = await flow.connect({ label: 'replayed' });
    let latest = first;
    for (let n = 0; n < 3; n += 1) latest = bodyOf(await flow.refresh(latest.refresh_token));
    expect(await flow.statusWith(latest.access_token)).toBe(200);
    expect(await flow.refresh(first.refresh_token)).toMatchObject(DEAD);
    expect(await flow.statusWith(latest.access_token)).toBe(401);
    expect(await flow.refresh(latest.refresh_token)).toMatchObject(DEAD);
  });

  it.each([0, 1, 2])('a refresh can be repeated, and answer %d of three works', async (kept) => {
    const first = await flow.connect({ label: `repeated ${kept}` });
    const answers = [];
    for (let n = 0; n < 3; n += 1) answers.push(bodyOf(await flow.refresh(first.refresh_token)));
    expect(await flow.statusWith(answers[kept].access_token)).toBe(200);

    const next = bodyOf(await flow.refresh(answers[kept].refresh_token));
    expect(await flow.statusWith(answers[kept].access_token)).toBe(200);
    expect(await flow.statusWith(next.access_token)).toBe(200);

    // From here on, the first token and the answers that were not kept are replays.
    const replayed = kept === 0 ? first : answers[0];
    expect(await flow.refresh(replayed.refresh_token)).toMatchObject(DEAD);
    expect(await flow.statusWith(next.access_token)).toBe(401);
  });

  it('an access token opens nothing but /mcp, and a refresh token not even that', async () => {
    const { access_token, refresh_token } = await flow.connect({ label: 'confined' });
    expect(await flow.request('GET', '/v1/admin/keys', access_token)).toMatchObject(
      refusal(403, 'forbidden', 'admin'),
    );
    expect((await flow.request('POST', '/v1/tools/list_tags', access_token)).status).toBe(401);
    expect(await flow.statusWith(refresh_token)).toBe(401);
  });

  it('an access token that has run out is refused, and can be refreshed', async () => {
    const tokens = await flow.connect({ label: 'late' });
    const file = path.join(lettuce.state, 'keys.json');
    const stored = JSON.parse(fs.readFileSync(file, 'utf8'));
    stored.keys.at(-1).grants[0].accessTokens[0].expiresAt = new Date().toISOString();
    fs.writeFileSync(file, JSON.stringify(stored));
    expect(await flow.mcp(tokens.access_token)).toMatchObject(
      refusal(401, 'unauthorized', 'expired'),
    );
    const { access_token } = bodyOf(await flow.refresh(tokens.refresh_token));
    expect(await flow.statusWith(access_token)).toBe(200);
  });
});

describe('registering', () => {
  it.each([
    [{ client_name: 'Claude\u001b[2J' }, 'client_metadata'],
    [{ client_name: 'Claude\u202eia.edualc' }, 'client_metadata'],
    [{ client_name: 'x'.repeat(101) }, 'client_metadata'],
    [{ client_name: { html: '<b>' } }, 'client_metadata'],
    [{ token_endpoint_auth_method: 'private_key_jwt' }, 'client_metadata'],
    [{ redirect_uris: ['http://client.test/back'] }, 'redirect_uri'],
    [{ redirect_uris: ['javascript:alert(1)'] }, 'redirect_uri'],
    [{ redirect_uris: REDIRECT }, 'redirect_uri'],
    [{ padding: 'x'.repeat(60_000) }, 'request'],
  ])('registration %# is refused', async (metadata, error) => {
    expect(await flow.register(metadata)).toMatchObject(oauthError(`invalid_${error}`));
  });

  it('a registration keeps no address that could be fetched', async () => {
    const uri = `${lettuce.url.replace('http', 'https')}/health`;
    const answer = await flow.register({ sector_identifier_uri: uri, jwks_uri: uri, scope: 'a' });
    expect(answer.status).toBe(201);
    expect(JSON.stringify(answer.body)).not.toContain(uri);
  });
});

describe('rate limits', () => {
  it('wrong tokens are limited, while right ones from the same address go on working', async () => {
    const { access_token, refresh_token } = await flow.connect({ label: 'neighbour' });
    const wrong = await Promise.all(Array.from({ length: 130 }, () => flow.statusWith('wrong')));
    expect(new Set(wrong)).toEqual(new Set([401, 429]));
    const guesses = await Promise.all(Array.from({ length: 130 }, () => flow.refresh('wrong')));
    expect(guesses.map(({ status }) => status)).toContain(429);
    expect((await flow.refresh(refresh_token)).status).toBe(200);
    expect(await flow.statusWith(access_token)).toBe(200);
    expect((await flow.request('GET', '/v1/admin/keys', lettuce.adminToken)).status).toBe(200);
    expect((await flow.mcp()).status).toBe(401);
    expect(await new Flow(lettuce).statusWith('wrong')).toBe(401);
  });

  it('coming back without an answer counts as a new request', async () => {
    await flow.authorize();
    let answer;
    // Twice the limit, since a new minute may begin on the way.
    for (let n = 0; n < 130 && answer?.status !== 429; n += 1) {
      answer = await flow.request('GET', `/oauth/authorize/${flow.consentId}`);
      flow.consentId = queryOf(answer.headers.location ?? PUBLIC_URL).consent!;
    }
    expect(answer).toMatchObject(oauthError('temporarily_unavailable', 429));
  });

  it('a flood of registrations is capped, and reaches neither the worker nor an open consent', async () => {
    await flow.authorize();
    await flow.show();
    const commands = () => lettuce.worker.output().match(/Ran a command/g)!.length;
    const before = commands();
    const single = new Flow(lettuce);
    const answers = await Promise.all(Array.from({ length: 130 }, () => single.register()));
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([201, 429]));
    for (let round = 0; round < 10; round += 1) {
      await Promise.all(Array.from({ length: 50 }, () => new Flow(lettuce).register()));
    }
    const [list] = await redis.keys('*oauth:Client');
    expect(await redis.zcard(list!)).toBe(500);
    const stored = await redis.keys(`${list}:*`);
    expect(stored.length).toBeLessThan(520);
    expect(await redis.ttl(stored[0]!)).toBeGreaterThan(0);
    expect(commands()).toBe(before);
    await flow.answer('allow', { label: 'patient' });
    expect((await flow.redeem(queryOf(await flow.resume()).code!)).status).toBe(200);
  });
});

describe('two gateways', () => {
  const atBoth = (request: () => Promise<{ status: number }>) =>
    Promise.all(
      [lettuce.url, secondGateway, lettuce.url, secondGateway].map(async (gateway) => {
        flow.gateway = gateway;
        return (await request()).status;
      }),
    );

  it('can each serve any step', async () => {
    const swap = () => (flow.gateway = flow.gateway === lettuce.url ? secondGateway : lettuce.url);
    await flow.register().then(swap);
    await flow.authorize().then(swap);
    await flow.answer('allow', { label: 'either' }).then(swap);
    const { code } = queryOf(await flow.resume().finally(swap));
    const { access_token } = bodyOf(await flow.redeem(code!));
    expect(await atBoth(() => flow.mcp(access_token))).toEqual([200, 200, 200, 200]);
  });

  it('spend a code once between them, and each answer the same refresh', async () => {
    const code = await flow.code({ label: 'racing' });
    expect((await atBoth(() => flow.redeem(code))).sort()).toEqual([200, 400, 400, 400]);
    const { refresh_token } = await flow.connect({ label: 'racing', existing: true });
    expect(await atBoth(() => flow.refresh(refresh_token))).toEqual([200, 200, 200, 200]);
  });
});

test('grants and their revocation outlast an outage, a restart and a wiped Redis', async () => {
  const tokens = await flow.connect({ label: 'lasting' });
  const revoked = new Flow(lettuce);
  const dead = await revoked.connect({ label: 'gone' });
  await lettuce.admin('DELETE', '/keys/gone');

  await lettuce.worker.end();
  await eventually(async () => expect((await lettuce.http('GET', '/health')).status).toBe(503));
  expect(await flow.refresh(tokens.refresh_token)).toMatchObject(
    oauthError('temporarily_unavailable', 503),
  );
  expect((await flow.post('/oauth/revoke', { token: tokens.refresh_token })).status).toBe(503);
  fs.renameSync(lettuce.state, `${lettuce.state}-away`);
  expect((await flow.refresh(tokens.refresh_token)).status).toBe(503);
  fs.renameSync(`${lettuce.state}-away`, lettuce.state);
  await lettuce.gateway.end();
  await redis.flushall();
  lettuce.start('worker');
  lettuce.start('gateway');
  await lettuce.ready();

  expect(await flow.statusWith(tokens.access_token)).toBe(200);
  const { access_token } = bodyOf(await flow.refresh(tokens.refresh_token));
  expect(await flow.statusWith(access_token)).toBe(200);
  expect(await revoked.statusWith(dead.access_token)).toBe(401);
  expect(await revoked.refresh(dead.refresh_token)).toMatchObject(DEAD);
});
