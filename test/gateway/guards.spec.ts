import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { readFiles, saveFiles } from '../system/files';
import { type Lettuce, startLettuce } from '../system/lettuce';
import { invalid, refusal, send, sendBytes } from '../system/requests';

const RATE = 400;
let lettuce: Lettuce;
let ann: string;
let routes: { method: string; path: string }[];

beforeAll(async () => {
  lettuce = await startLettuce({
    files: { 'Oak.md': 'An oak.\n', '.obsidian/Plan.md': 'classified #classified [[Oak]]' },
    env: {
      LETTUCE_RATE_LIMIT: String(RATE),
      LETTUCE_ALLOWED_HOSTS: 'notes.test',
      NODE_OPTIONS: `--require ${JSON.stringify(require.resolve('./list-routes.cjs'))}`,
    },
  });
  ann = await lettuce.key('Ann');
  const { paths } = (await lettuce.http('GET', '/openapi.json')).body;
  routes = Object.entries({ ...paths, '/mcp': { get: 1, post: 1, delete: 1 } }).flatMap(
    ([route, methods]) =>
      Object.keys(methods as object).map((method) => ({
        method: method.toUpperCase(),
        path: route.replace('{id}', randomUUID()).replace('{label}', 'Ann'),
      })),
  );
});
afterAll(() => lettuce.stop());

const isAdmin = (route: { path: string }) => route.path.startsWith('/v1/admin/');
const get = (route: string, headers = {}, token?: string) =>
  send(lettuce.url, { path: route, headers, token });

describe('every route', () => {
  it('is closed, but for the page, the API reference and health', async () => {
    const registered = [...lettuce.output().matchAll(/^route (\S+) (\S+)$/gm)];
    expect(registered.length).toBeGreaterThan(routes.length);
    const open = new Set<string>();
    for (const [, method, url] of registered) {
      const response = await fetch(lettuce.url + url, {
        method: method === 'TRACE' ? 'GET' : method,
      });
      await response.body?.cancel();
      if (![401, 403].includes(response.status))
        open.add(`${method.replace('HEAD', 'GET')} ${url}`);
    }
    const pageFiles = fs.readdirSync('dist/web', { recursive: true }).map((file) => `GET /${file}`);
    const isPage = (route: string) => pageFiles.includes(route) || /^GET \/docs($|\/)/.test(route);
    expect([...open].filter((route) => !isPage(route)).sort()).toEqual([
      'GET /',
      'GET /health',
      'GET /openapi.json',
    ]);
  });

  it('that does not say who may call it is refused, even to the person', async () => {
    expect(await get('/forgotten', {}, lettuce.adminToken)).toMatchObject(
      refusal(403, 'forbidden', 'does not say'),
    );
  });

  it.each([
    ['no key', () => undefined, refusal(401, 'unauthorized', 'Authorization')],
    ['a wrong key', () => `${ann}x`, refusal(401, 'unauthorized', 'not known')],
    [
      "the other role's key",
      (route: any) => (isAdmin(route) ? ann : lettuce.adminToken),
      refusal(403, 'forbidden', 'admin'),
    ],
  ])('but /health refuses %s', async (_, tokenFor, expected) => {
    expect(routes.length).toBeGreaterThan(35);
    for (const route of routes.filter(({ path }) => path !== '/health')) {
      const answer = await send(lettuce.url, { ...route, token: tokenFor(route) });
      expect({ route, ...answer }).toMatchObject({ route, ...expected });
      expect(answer.headers['www-authenticate']).toBeUndefined();
    }
  });

  it.each([
    ['Host', 'elsewhere.test'],
    ['Origin', 'http://elsewhere.test'],
    ['Origin', 'http://127.0.0.1:1'],
    ['Origin', 'null'],
  ])('refuses the %s %s, even with the right key', async (name, value) => {
    const pages = ['/', '/docs', '/docs/swagger-ui.css', '/openapi.json', '/nothing'];
    for (const route of [...routes, ...pages.map((path) => ({ path }))]) {
      const token = isAdmin(route) ? lettuce.adminToken : ann;
      const answer = await send(lettuce.url, { ...route, token, headers: { [name]: value } });
      expect({ route, ...answer }).toMatchObject({ route, ...refusal(403, 'forbidden', name) });
    }
  });
});

describe('the guard', () => {
  it('admits its own origin and the allowed hosts', async () => {
    const proxied = { host: 'Notes.test', origin: 'https://notes.test' };
    for (const headers of [{ origin: lettuce.url }, { host: 'localhost:9' }, proxied]) {
      expect((await get('/health', headers)).status).toBe(200);
    }
  });

  it('is not passed by another spelling of a URL', async () => {
    const spellings = `/v1/%61dmin/keys /%76%31/admin/keys //v1/admin/keys /v1//admin/keys
      /v1/admin/keys/ /V1/ADMIN/KEYS /v1/admin/keys?x=/v1/tools/ /v1/admin/keys;x /v1/admin/keys#x
      /v1/tools/../admin/keys /v1/tools/%2e%2e/admin/keys /health/../v1/admin/keys /v1\\admin\\keys
      /v1%2fadmin%2fkeys /v1/admin/keys%00 /%zz ${lettuce.url}/v1/admin/keys /../../package.json
      /docs/../../package.json /docs/%2e%2e/%2e%2e/package.json /docs/..%2f..%2fpackage.json`;
    for (const url of spellings.split(/\s+/)) {
      for (const token of [undefined, ann]) {
        const { status, body } = await get(url, {}, token);
        const outcome = `${url} ${status} ${body.error?.code}`;
        expect(outcome).toMatch(/ (400 invalidArg|401 unauth|403 forbidden|404 routeNotFound)\w*$/);
      }
    }
    expect((await send(lettuce.url, { method: 'HEAD', path: '/v1/admin/keys' })).status).toBe(401);
  });

  it('offers no OAuth without a public address', async () => {
    expect(lettuce.output()).not.toMatch(/loaded oidc-provider|^route .*(oauth|consent)/m);
    for (const name of ['oauth-protected-resource/mcp', 'oauth-authorization-server']) {
      expect(await get(`/.well-known/${name}`)).toMatchObject(refusal(404, 'routeNotFound', name));
    }
  });

  it('forgets a token as soon as it is rotated or revoked', async () => {
    const label = `${'a '.repeat(31)}b.`;
    const route = `/keys/${encodeURIComponent(label)}`;
    const statusWith = async (token: string) => (await lettuce.tool(token, 'list_tags')).status;
    const first = await lettuce.key(label);
    const second = (await lettuce.admin('POST', `${route}/rotate`)).body.token;
    expect([await statusWith(first), await statusWith(second)]).toEqual([401, 200]);
    expect(JSON.stringify(readFiles(lettuce.state))).not.toContain(second);
    await lettuce.admin('DELETE', route);
    expect(await statusWith(second)).toBe(401);
  });

  it.each([
    ['write_note', { path: 'Late', content: 'x' }],
    ['read_note', { path: 'Oak' }],
  ])('refuses %s if the key is revoked while the body is arriving', async (name, args) => {
    const token = await lettuce.key(name, 'write');
    const headers = { authorization: `Bearer ${token}`, expect: '100-continue' };
    const request = http.request(`${lettuce.url}/v1/tools/${name}`, { method: 'POST', headers });
    await once(request, 'continue');
    await lettuce.admin('DELETE', `/keys/${name}`);
    const [response] = await once(request.end(JSON.stringify(args)), 'response');
    expect([response.resume().statusCode, lettuce.notes()['Late.md']]).toEqual([401, undefined]);
  });

  it('counts the calls of each key apart', async () => {
    const busy = await lettuce.key('Busy');
    for (let calls = 0; calls < RATE; calls += 50) {
      const some = Array.from({ length: 50 }, () => lettuce.tool(busy, 'list_my_proposals'));
      expect((await Promise.all(some)).filter(({ status }) => status !== 200)).toEqual([]);
    }
    const answer = await lettuce.tool(busy, 'list_my_proposals');
    expect(answer).toMatchObject(refusal(429, 'rateLimited', `${RATE} calls a minute`));
    expect((await lettuce.tool(ann, 'list_my_proposals')).status).toBe(200);
  });
});

describe('a request that cannot be served', () => {
  const post = (route: string, body?: string | Buffer, headers = {}) => {
    const token = isAdmin({ path: route }) ? lettuce.adminToken : ann;
    return send(lettuce.url, { method: 'POST', path: route, token, body, headers });
  };

  it.each([
    ['/nothing', '{', refusal(404, 'routeNotFound', 'POST /nothing')],
    ['/v1/tools/nothing', '{}', refusal(404, 'routeNotFound', '"nothing"')],
    ['/v1/tools/read_note', '{"path":', invalid('not valid JSON')],
    ['/v1/tools/read_note', Buffer.from([0x22, 0xff, 0x22]), invalid('UTF-8')],
    ['/v1/tools/read_note', '[]', invalid('JSON object')],
    ['/v1/tools/read_note', undefined, invalid('path is missing')],
    ['/v1/tools/lock_note', '{"path":"Oak"}', refusal(403, 'forbidden', 'write key')],
    ['/v1/admin/reconcile?agent=Ann', '{}', invalid('"agent" is in the query')],
    ['/v1/admin/keys', '{"label":"ANN"}', refusal(409, 'labelTaken', 'Ann')],
    ['/v1/admin/keys', '{"label":"-"}', invalid('label must be')],
    ['/v1/admin/keys', '{"label":"Bo","mode":"root"}', invalid('read, propose, write')],
    ['/v1/admin/keys/Ann/rotate', '{"mode":"write"}', invalid('"mode"')],
    ['/v1/admin/keys/Nobody/rotate', '', refusal(404, 'keyNotFound', 'Nobody')],
    [`/v1/admin/proposals/${'a'.repeat(120)}/accept`, '', invalid('lowercase UUID')],
  ])('is told why: %s %s', async (route, body, expected) => {
    expect(await post(route, body)).toMatchObject(expected);
  });

  it('gets the same JSON from the layers below the routes', async () => {
    const bytes = (text: string) => sendBytes(lettuce.url, `${text}\r\nconnection: close\r\n\r\n`);
    expect(await bytes('GET /health HTTP/1.1')).toMatchObject(refusal(403, 'forbidden', 'Host'));
    expect(await bytes('hello')).toMatchObject(invalid('not valid HTTP'));
    const long = await get(`/health?${'x'.repeat(17_000)}`);
    expect(long).toMatchObject(refusal(413, 'tooLarge', '16 KiB'));
    const odd = await post('/v1/tools/list_tags', '{}', { 'content-type': ';' });
    expect(odd).toMatchObject(invalid(/media type/i));
  });
});

describe('no tool', () => {
  it("reaches a dot folder, another's proposal or anything outside the vault", async () => {
    const outside = path.join(lettuce.vault, '../outside');
    saveFiles(outside, { 'Plan.md': 'classified' });
    fs.symlinkSync(outside, `${lettuce.vault}/door`);
    fs.symlinkSync(`${outside}/Plan.md`, `${lettuce.vault}/Link.md`);
    const id = await lettuce.propose(ann, 'write_note', { path: 'Draft', content: 'classified' });
    const stored = `.lettuce/proposals/${id}.json`;
    const everything = () => [lettuce.notes(), readFiles(outside), lettuce.read(stored)];
    const before = everything();

    const bob = await lettuce.key('Bob', 'write');
    const calls = (path: string): [string, object][] => [
      ...['read_note', 'get_links', 'delete_note', 'lock_note', 'unlock_note'].map(
        (name): [string, object] => [name, { path }],
      ),
      ['write_note', { path, content: 'x' }],
      ['append_to_note', { path, content: 'x' }],
      ['apply_edits', { path, edits: [{ oldText: 'c', newText: 'x' }] }],
      ['update_frontmatter', { path, addTags: ['x'] }],
      ['move_note', { path, newPath: 'Taken' }],
      ['move_note', { path: 'Oak', newPath: path }],
      ['list_notes', { folder: path }],
      ['search_notes', { query: 'classified', folder: path }],
    ];
    const targets = [stored, '.obsidian/Plan', '../outside/Plan', '..\\outside\\Plan'];
    for (const target of [...targets, 'door/Plan', 'DOOR/New', 'Link.md', `${lettuce.vault}/Oak`]) {
      for (const call of calls(target)) {
        const answer = await lettuce.tool(bob, ...call);
        expect({ call, ...answer }).toMatchObject({ call, ...refusal(400, 'invalidPath') });
      }
    }
    const absolute = await lettuce.tool(bob, 'read_note', { path: `${outside}/Plan.md` });
    expect(absolute).toMatchObject(refusal(404, 'noteNotFound'));
    expect(everything()).toEqual(before);
  });

  it("shows or alters another's proposal", async () => {
    const id = await lettuce.propose(ann, 'append_to_note', { path: 'Oak', content: 'classified' });
    lettuce.save({ 'Oak.md': 'An old oak.\n' });
    const cat = await lettuce.key('Cat');
    const answers = [
      await lettuce.tool(cat, 'list_my_proposals'),
      await lettuce.tool(cat, 'reconcile_my_proposals', { onConflict: 'withdraw' }),
      await lettuce.tool(cat, 'search_notes', { query: 'classified' }),
      await lettuce.tool(cat, 'list_notes'),
      await lettuce.tool(cat, 'list_tags'),
      await lettuce.tool(cat, 'get_links', { path: 'Oak' }),
      await lettuce.tool(cat, 'read_note', { path: 'Oak' }),
      await lettuce.tool(cat, 'write_note', { path: 'Oak', content: 'x' }),
      await lettuce.tool(cat, 'read_note', { path: 'Draft' }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([...Array(8).fill(200), 404]);
    expect(JSON.stringify(answers)).not.toMatch(new RegExp(`${id}|classified|Plan|Ann|only as`));

    const triesOn = async (other: string) => {
      const amend = await lettuce.tool(cat, 'write_note', {
        path: 'Oak',
        content: '',
        amend: other,
      });
      const withdraw = await lettuce.tool(cat, 'withdraw_proposal', { id: other });
      expect([amend, withdraw]).toMatchObject(Array(2).fill(refusal(404, 'proposalNotFound')));
      return JSON.stringify([amend, withdraw]).replaceAll(other, '');
    };
    expect(await triesOn(id)).toBe(await triesOn(randomUUID()));
    expect((await lettuce.admin('GET', `/proposals/${id}`)).status).toBe(200);
  });
});
