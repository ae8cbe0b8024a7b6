import { bodyOf, clientOf, type Lettuce, startLettuce } from '../system/lettuce';
import { eventually, freePort } from '../system/processes';
import { startRedisProcess } from '../system/redis';
import { followEvents } from './rig';

const PASSWORD = 'p@ss/w:rd #1';

let redis: Awaited<ReturnType<typeof startRedisProcess>>;
let urlWith: (password: string) => string;
let home: Lettuce;
let work: Lettuce;
let otherGateway: ReturnType<typeof clientOf>;

beforeAll(async () => {
  const redisPort = String(await freePort());
  redis = await startRedisProcess([
    '--bind',
    '127.0.0.1',
    '--port',
    redisPort,
    '--requirepass',
    PASSWORD,
  ]);
  urlWith = (password) => `redis://:${encodeURIComponent(password)}@127.0.0.1:${redisPort}/3`;
  const options = { files: { 'Note.md': 'text\n' }, env: { REDIS_URL: urlWith(PASSWORD) } };
  home = await startLettuce(options);
  const port = String(await freePort());
  home.start('gateway', { LETTUCE_PORT: port });
  otherGateway = clientOf(`http://127.0.0.1:${port}`);
  work = await startLettuce(options);
  await otherGateway.ready();
});
afterAll(async () => {
  for (const running of [home, work, redis]) await running?.stop();
});

test('what one gateway has acknowledged, the other shows at once and announces', async () => {
  const events = await followEvents(otherGateway.url, home.adminToken);
  const key = await home.key('both');
  const listed = async () => bodyOf(await otherGateway.tool(key, 'list_my_proposals')).proposals;
  for (let round = 0; round < 10; round++) {
    const content = `round${round}\n`;
    const id = await home.propose(key, 'write_note', { path: 'Round.md', content });
    expect(await listed()).toMatchObject([{ id }]);
    bodyOf(await home.accept(id));
    expect(await listed()).toEqual([]);
    const found = await otherGateway.tool(key, 'search_notes', { query: content });
    expect(found.body.results).toMatchObject([{ path: 'Round.md' }]);
    await eventually(() => expect(events.text).toMatch(new RegExp(`proposalResolved.*${id}`)));
  }
});

test('a key that is rotated or revoked at one gateway fails next at the other', async () => {
  const statusWith = async (key: string) => (await otherGateway.tool(key, 'list_tags')).status;
  const first = await home.key('leaving');
  expect(await statusWith(first)).toBe(200);
  const { token } = bodyOf(await home.admin('POST', '/keys/leaving/rotate'));
  expect([await statusWith(first), await statusWith(token)]).toEqual([401, 200]);
  bodyOf(await home.admin('DELETE', '/keys/leaving'));
  expect(await statusWith(token)).toBe(401);
});

test('two vaults on one Redis share no commands, keys, events or workers', async () => {
  const events = await followEvents(work.url, work.adminToken);
  const [homeKey, workKey] = [await home.key('same', 'write'), await work.key('same', 'write')];
  const write = (lettuce: Lettuce, key: string, path: string) =>
    lettuce.tool(key, 'write_note', { path, content: path });
  bodyOf(await write(home, homeKey, 'Home.md'));
  bodyOf(await write(work, workKey, 'Work.md'));

  expect((await write(work, homeKey, 'Home.md')).status).toBe(401);
  expect(work.notes()).toEqual({ 'Note.md': 'text\n', 'Work.md': 'Work.md' });
  expect(home.notes()).not.toHaveProperty(['Work.md']);
  await eventually(() => expect(events.text).toContain('Work.md'));
  expect(events.text).not.toContain('Home.md');

  await work.worker.end();
  await eventually(async () => expect((await write(work, workKey, 'No.md')).status).toBe(503));
  expect((await home.http('GET', '/health')).status).toBe(200);
});

test('a wrong password is named in the log, but not shown', async () => {
  await work.gateway.end();
  for (const role of ['worker', 'gateway'] as const) {
    const running = work.start(role, { REDIS_URL: urlWith('mistyped') });
    await eventually(() => expect(running.output()).toMatch(/password.*Cannot use Redis/));
  }
  await eventually(async () => expect((await work.http('GET', '/health')).body.redis).toBe('down'));
  expect(work.output()).not.toContain('mistyped');
});
