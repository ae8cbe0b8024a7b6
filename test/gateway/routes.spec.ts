import { randomUUID } from 'node:crypto';
import { bodyOf, type Lettuce, startLettuce } from '../system/lettuce';
import { eventually } from '../system/processes';
import { invalid, refusal, send } from '../system/requests';
import { launchChromium } from '../web/chromium.cjs';

const SEEDS = '---\ntags: [seed]\n---\n# Sow\n🌱 é #spring\n## Deep\nTwo cm.\n# Reap\nLater.\n';
let lettuce: Lettuce;
let ann: string;
let live: string;

beforeAll(async () => {
  const files = { 'Seeds.md': SEEDS, 'Oak.md': 'a\nb\n', 'Wood.md': '[[Oak]]\n', 'Ash.md': '' };
  lettuce = await startLettuce({ files });
  [ann, live] = [await lettuce.key('Ann'), await lettuce.key('Live', 'write')];
});
afterAll(() => lettuce.stop());

const admin = async (method: string, route: string, body?: object) =>
  bodyOf(await lettuce.admin(method, route, body));
const write = (path: string, content = 'x', key = ann) =>
  lettuce.propose(key, 'write_note', { path, content });

describe('read_note', () => {
  const read = async (args: object) =>
    (await lettuce.tool(ann, 'read_note', { path: 'seeds', ...args })).body;

  it('gives the whole note, with its content last', async () => {
    const note = await read({ heading: null });
    expect(note).toEqual({
      path: 'Seeds.md',
      version: expect.any(String),
      length: [...SEEDS].length,
      partial: false,
      frontmatter: { tags: ['seed'] },
      tags: ['seed', 'spring'],
      lastEdit: null,
      lock: null,
      pending: [],
      content: SEEDS,
    });
    expect(Object.keys(note).at(-1)).toBe('content');
  });

  it.each([
    [undefined, SEEDS],
    ['Sow', '# Sow\n🌱 é #spring\n## Deep\nTwo cm.\n'],
  ])('pages by whole characters under the heading %s', async (heading, text) => {
    const parts = [];
    for (let offset = 0; offset !== undefined;) {
      const page = await read({ heading, offset, limit: 7 });
      expect(page.partial).toBe(true);
      parts.push(page.content);
      offset = page.nextOffset;
    }
    expect(parts).toEqual(text.match(/.{1,7}/gsu));
  });

  it('says what is wrong with a part, or a name', async () => {
    expect(await read({ offset: 1e15 })).toMatchObject({ content: '', partial: true });
    expect(await read({ limit: 1e15 })).toMatchObject({ content: SEEDS, partial: false });
    expect((await read({ heading: 'Weed' })).error.code).toBe('headingNotFound');
    expect((await read({ path: 'Seed' })).error.hint).toContain('Seeds.md');
    const id = await write('Planned');
    expect((await read({ path: 'Planned' })).error.hint).toContain(id);
  });

  it('names the last writer until another program writes', async () => {
    await write('Elm', 'x', live);
    expect((await read({ path: 'Elm' })).lastEdit).toEqual({
      agentLabel: 'Live',
      at: expect.any(String),
    });
    lettuce.save({ 'Elm.md': 'by hand' });
    expect((await read({ path: 'Elm' })).lastEdit).toBeNull();
  });
});

describe('proposals', () => {
  it("are listed oldest first, an agent's at a time, in pages that outlast a reject", async () => {
    const bob = await lettuce.key('Bob');
    const ids = [];
    for (const name of ['P1', 'P2', 'P3', 'P4']) ids.push(await write(name, 'x', bob));
    lettuce.save({ 'P2.md': '' });
    const first = await admin('GET', '/proposals?agent=bob&limit=2&cursor=');
    const listed = {
      agentLabel: 'Bob',
      files: 1,
      tool: 'write_note',
      operation: 'create',
      timestamp: expect.any(String),
    };
    expect(first).toEqual({
      proposals: [
        { ...listed, id: ids[0], path: 'P1.md', staleReason: null },
        { ...listed, id: ids[1], path: 'P2.md', staleReason: 'targetAlreadyExists' },
      ],
      total: 4,
      nextCursor: expect.any(String),
    });
    await admin('POST', `/proposals/${ids[1]}/reject`);
    const second = await admin('GET', `/proposals?agent=Bob&limit=2&cursor=${first.nextCursor}`);
    expect(second).toMatchObject({ proposals: [{ id: ids[2] }, { id: ids[3] }], total: 3 });
    expect(second.nextCursor).toBeUndefined();
  });

  it.each(['limit=0', 'limit=x', 'cursor=x', 'agent=a&agent=b', 'label=Bob'])(
    'are not listed for %s',
    async (query) => {
      const answer = await lettuce.admin('GET', `/proposals?${query}`);
      expect(answer).toMatchObject(invalid(query.split('=')[0]!));
    },
  );

  it('are shown with a diff, their overlaps and the links that they affect', async () => {
    const edit = await write('Oak', 'a\nc\n');
    const move = await lettuce.propose(ann, 'move_note', { path: 'Oak', newPath: 'Quercus' });
    const remove = await lettuce.propose(ann, 'delete_note', { path: 'Oak', reason: 'Felled' });
    expect(await admin('GET', `/proposals/${edit}`)).toMatchObject({
      before: 'a\nb\n',
      after: 'a\nc\n',
      staleReason: null,
      diff: '--- a/Oak.md\n+++ b/Oak.md\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n',
      overlaps: [move, remove],
      affectedLinks: [],
    });
    const affected = { affectedLinks: ['Wood.md'] };
    expect(await admin('GET', `/proposals/${move}`)).toMatchObject({
      ...affected,
      newPath: 'Quercus.md',
    });
    expect(await admin('GET', `/proposals/${remove}`)).toMatchObject({
      ...affected,
      reason: 'Felled',
    });
    const unknown = await lettuce.admin('GET', `/proposals/${randomUUID()}`);
    expect(unknown).toMatchObject(refusal(404, 'proposalNotFound'));
  });

  it('are resolved oldest first in a batch, past any refusal', async () => {
    const [first, second, third] = [await write('B', '1'), await write('B', '2'), await write('C')];
    const unknown = randomUUID();
    const accepted = await admin('POST', '/proposals/accept', {
      ids: [unknown, third, second, first],
    });
    expect(accepted.results).toMatchObject([
      { id: first, status: 'accepted', path: 'B.md', rewritten: [], skipped: [] },
      { id: second, error: { code: 'targetAlreadyExists' } },
      { id: third, status: 'accepted' },
      { id: unknown, error: { code: 'proposalNotFound' } },
    ]);
    expect(lettuce.read('B.md')).toBe('1');
    const none = await admin('POST', '/reconcile', { ids: [], onConflict: 'withdraw' });
    expect(none).toEqual({ results: [] });
    const rejected = await admin('POST', '/proposals/reject', { ids: [second, second] });
    expect(rejected).toEqual({ results: [{ id: second, status: 'rejected' }] });
  });

  it('that cannot be parsed are reported by /health, and hide no other', async () => {
    const name = `${randomUUID()}.json`;
    const { total } = await admin('GET', '/proposals');
    lettuce.save({ [`.lettuce/proposals/${name}`]: '{"id":' });
    expect(await lettuce.http('GET', '/health', lettuce.adminToken)).toMatchObject({
      status: 200,
      body: {
        status: 'ok',
        redis: 'up',
        worker: 'up',
        index: 'ready',
        unreadableProposals: [name],
      },
    });
    expect((await admin('GET', '/proposals')).total).toBe(total);
  });
});

it("lets the person hold a note, override a lock and release anyone's", async () => {
  const { lock } = await admin('PUT', '/locks?path=ash&ttlSeconds=60');
  expect(await admin('GET', '/locks')).toEqual({ locks: [{ path: 'Ash.md', ...lock }] });
  expect(await admin('GET', '/locks?path=Oak')).toEqual({ locks: [] });
  expect(await lettuce.admin('GET', '/locks?path=../x')).toMatchObject(refusal(400, 'invalidPath'));
  const held = refusal(423, 'softLocked', lock.expiresAt);
  expect(await lettuce.tool(live, 'delete_note', { path: 'Ash' })).toMatchObject(held);
  const id = await write('Ash');
  expect(await lettuce.accept(id)).toMatchObject(held);
  expect((await lettuce.accept(id, { overrideLock: true })).status).toBe(200);

  await admin('DELETE', '/locks', { path: 'Ash' });
  await lettuce.tool(live, 'lock_note', { path: 'Ash' });
  expect((await lettuce.tool(ann, 'read_note', { path: 'Ash' })).body.lock.holder).toBe('Live');
  expect(await admin('DELETE', '/locks?path=Ash')).toEqual({ path: 'Ash.md', lock: null });
  expect(await admin('GET', '/locks')).toEqual({ locks: [] });
  expect(await lettuce.admin('DELETE', '/locks')).toMatchObject(invalid('path is missing'));
});

it('lets a lock follow a change of letter case in its name', async () => {
  lettuce.save({ 'Yew.md': 'yew\n' });
  const { lock } = await admin('PUT', '/locks?path=Yew');
  lettuce.save({ 'Yew.md': null, 'YEW.md': 'yew\n' });
  expect(await admin('GET', '/locks')).toEqual({ locks: [{ path: 'YEW.md', ...lock }] });
  expect((await lettuce.tool(live, 'delete_note', { path: 'YEW' })).status).toBe(423);
  expect((await admin('GET', `/proposals/${await write('YEW')}`)).lock).toEqual(lock);
  await admin('DELETE', '/locks?path=Yew.md');
  expect(await admin('GET', '/locks')).toEqual({ locks: [] });
});

it('gives metrics by tool and outcome, in the text format of Prometheus', async () => {
  const key = await lettuce.key('Counted');
  await lettuce.tool(key, 'get_links', { path: 'Counted nowhere' });
  await lettuce.tool(key, 'Counted tool');
  const { total } = (await lettuce.admin('GET', '/proposals')).body;

  const headers = { authorization: `Bearer ${lettuce.adminToken}` };
  const response = await fetch(`${lettuce.url}/v1/admin/metrics`, { headers });
  const text = await response.text();

  expect(response.headers.get('content-type')).toContain('text/plain; version=0.0.4');
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'lettuce_tool_call_seconds_count{tool="get_links",outcome="noteNotFound"} 1',
      'lettuce_tool_call_seconds_count{tool="unknown",outcome="routeNotFound"} 1',
      expect.stringMatching(
        /^lettuce_request_seconds_count\{method="POST",route="\/v1\/tools\/:name",outcome="noteNotFound"\} [1-9]/,
      ),
      `lettuce_pending_proposals ${total}`,
      'lettuce_index_ready 1',
      expect.stringMatching(/^lettuce_queue_wait_seconds_count [1-9]/),
      expect.stringMatching(/^lettuce_event_loop_delay_seconds\{process="worker"\} \d/),
    ]),
  );
  expect(text).not.toContain('Counted');
});

it('streams what happens, by whichever hand', async () => {
  const [path, token] = ['/v1/admin/events', lettuce.adminToken];
  expect((await send(lettuce.url, { method: 'HEAD', path, token })).status).toBe(200);
  const response = await fetch(lettuce.url + path, {
    headers: { authorization: `Bearer ${token}` },
  });
  expect(response.headers.get('content-type')).toBe('text/event-stream');
  const id = await write('Told');
  await lettuce.accept(id);
  lettuce.save({ 'Hand.md': 'x' });

  let text = '';
  for await (const chunk of response.body as any) {
    text += Buffer.from(chunk).toString();
    if (/Hand\.md.*\n\n/.test(text)) break;
  }
  const events = [...text.matchAll(/^event: (\w+)\ndata: (.+)\n\n/gm)];
  expect(events.map(([, name, data]) => [name, JSON.parse(data!)])).toEqual(
    expect.arrayContaining([
      ['proposalFiled', { type: 'proposalFiled', id, path: 'Told.md' }],
      ['proposalResolved', { type: 'proposalResolved', id, path: 'Told.md', outcome: 'accepted' }],
      ['noteChanged', { type: 'noteChanged', path: 'Told.md' }],
      ['noteChanged', { type: 'noteChanged', path: 'Hand.md' }],
    ]),
  );
});

it('describes every route whole in /openapi.json', async () => {
  const { paths, components } = bodyOf(await lettuce.http('GET', '/openapi.json'));
  for (const [, name] of JSON.stringify(paths).matchAll(/"#\/components\/schemas\/(\w+)"/g)) {
    expect(components.schemas).toHaveProperty(name!);
  }
  const operations = Object.entries<any>(paths).flatMap(([route, methods]) =>
    Object.values<any>(methods).map((operation) => ({ route, ...operation })),
  );
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  for (const { route, parameters = [], summary, security } of operations) {
    const inPath = parameters.filter((one: any) => one.in === 'path');
    expect(inPath.map(({ name }: any) => `{${name}}`)).toEqual(route.match(/{\w+}/g) ?? []);
    expect([route, !!summary, !!security]).toEqual([route, true, route !== '/health']);
  }
});

it('renders /docs under its policy, from this server alone', async () => {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const [origins, faults] = [new Set(), [] as string[]];
    page.on('request', (request) => origins.add(new URL(request.url()).origin));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    const response = await page.goto(`${lettuce.url}/docs`);
    expect(response!.headers()['content-security-policy']).toContain("script-src 'self';");
    await page.getByText('Read a note').click();
    await page.getByText('"heading"').waitFor();
    expect({ origins: [...origins], faults }).toEqual({ origins: [lettuce.url], faults: [] });
  } finally {
    await browser.close();
  }
});

it('answers 503 without the worker, and still reads', async () => {
  await lettuce.worker.end();
  await eventually(async () => {
    const health = await lettuce.http('GET', '/health');
    expect(health).toMatchObject({ status: 503, body: { redis: 'up', worker: 'down' } });
  });
  const batch = await lettuce.admin('POST', '/proposals/accept', { ids: [randomUUID()] });
  expect(batch).toMatchObject(refusal(503, 'unavailable', 'worker'));
  expect((await lettuce.tool(ann, 'read_note', { path: 'Seeds' })).body.content).toBe(SEEDS);
});
