// A Redis of the person's own, a clock that is set back, and files that go while Lettuce runs.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { checkRedis } from '#queue';
import { removeFolderInUse } from '../system/files';
import { bodyOf, codeOf, type Lettuce, startLettuce } from '../system/lettuce';
import { CLI, eventually, scratchFolder } from '../system/processes';
import { startRedisProcess } from '../system/redis';

const DAY_MS = 86_400_000;
const folder = scratchFolder();
const offsetFile = `${folder}/offset`;
/** Loaded into the servers: their clocks are ahead by the size of a file, in days. */
const CLOCK = `const now = Date.now;
Date.now = () => now() + require('fs').statSync(${JSON.stringify(offsetFile)}).size * ${DAY_MS};`;

let redis: Awaited<ReturnType<typeof startRedisProcess>>;
let lettuce: Lettuce;
let writer: string;
const urlFor = (user: string) => `unix://${user}@localhost${redis.socket}`;

beforeAll(async () => {
  fs.writeFileSync(offsetFile, '');
  fs.writeFileSync(`${folder}/clock.cjs`, CLOCK);
  const users = [
    'default off',
    'safe on >100% ~lettuce:* &lettuce:* +@all -@dangerous',
    'mute on >x ~* resetchannels +@all',
  ];
  redis = await startRedisProcess(users.flatMap((user) => ['--user', ...user.split(' ')]));
  lettuce = await startLettuce({
    env: { REDIS_URL: urlFor('safe:100%25'), NODE_OPTIONS: `--require ${folder}/clock.cjs` },
  });
  writer = await lettuce.key('writer', 'write');
});
afterAll(async () => {
  await lettuce?.stop();
  await redis?.stop();
  fs.rmSync(folder, { recursive: true });
});

const create = (path: string) => lettuce.tool(writer, 'write_note', { path, content: 'text' });

test('a Redis user without the dangerous commands is enough', async () => {
  expect(codeOf(await create('a.md'))).toBe('200 applied');
  expect(lettuce.output()).not.toMatch(/error|NOPERM/i);
});

test.each([
  ['mute:x', '', 'needs the ACL rules'],
  ['safe:100%25', '?db=99', 'database 99'],
  ['safe:100%25', '?db=first', 'must be a number'],
  ['safe:100%', '', 'write it as %25'],
])('the Redis user %s%s gets one message at start-up', (user, query, message) => {
  const env = { ...lettuce.env, REDIS_URL: urlFor(user) + query };
  const { status, stderr } = spawnSync(process.execPath, [CLI, 'worker'], {
    env,
    encoding: 'utf8',
    timeout: 40_000,
  });
  expect([status, stderr.trim().split('\n')]).toEqual([78, [expect.stringContaining(message)]]);
});

test('a Redis that is too old is refused, with the version that is needed', async () => {
  const current = await startRedisProcess([]);
  // A relay that changes only the first digit of the version.
  const relay = net.createServer((client) => {
    const server = client.pipe(net.connect(current.socket)).setEncoding('utf8');
    server.on('data', (text: string) => client.write(text.replace(/(?<=redis_version:)\d/, '4')));
    for (const socket of [client, server]) socket.on('error', () => {});
  });
  await once(relay.listen(`${folder}/old.sock`), 'listening');
  try {
    await checkRedis(`unix://${current.socket}`, 'vault');
    await expect(checkRedis(`unix://${folder}/old.sock`, 'vault')).rejects.toThrow(
      /version 4\..*needs 5\.0 or later/,
    );
  } finally {
    relay.close();
    await current.stop();
  }
});

test('the attribution of a note goes once the person has deleted it', async () => {
  const attributions = () => fs.readdirSync(`${lettuce.state}/attribution`).sort();
  bodyOf(await create('kept.md'));
  const before = attributions();
  bodyOf(await create('Old/gone.md'));
  expect(attributions()).toHaveLength(before.length + 1);
  fs.rmSync(`${lettuce.vault}/Old`, { recursive: true });
  await eventually(() => expect(attributions()).toEqual(before));
});

test('schedules run on after the clock has gone forward a day and back', async () => {
  bodyOf(await lettuce.admin('PUT', '/keys/writer/schedule', { every: '1s' }));
  const lastRun = () =>
    Date.parse(
      JSON.parse(fs.readFileSync(`${lettuce.state}/keys.json`, 'utf8')).keys[0].schedule.lastRunAt,
    );
  fs.writeFileSync(offsetFile, '+');
  await eventually(() => expect(lastRun()).toBeGreaterThan(Date.now() + DAY_MS / 2));
  fs.writeFileSync(offsetFile, '');
  await eventually(() => expect(lastRun()).toBeLessThan(Date.now()));
  const first = lastRun();
  await eventually(() => expect(lastRun()).toBeGreaterThan(first));
});

test('another vault that takes the path gets none of the keys', async () => {
  fs.renameSync(lettuce.vault, `${lettuce.vault}-moved`);
  lettuce.save({ '.lettuce/id': 'another\n', 'a.md': 'private' });
  const answers = [await lettuce.tool(writer, 'read_note', { path: 'a.md' }), await create('b.md')];
  fs.rmSync(lettuce.vault, { recursive: true });
  fs.renameSync(`${lettuce.vault}-moved`, lettuce.vault);

  expect(answers.map(codeOf)).toEqual(['503 unavailable', '503 unavailable']);
  expect(codeOf(await create('b.md'))).toBe('200 applied');
});

test('once the state folder is deleted, everyone is told so, and what to do', async () => {
  await removeFolderInUse(lettuce.state);
  const said = expect.stringMatching(/state folder.*deleted.*Restart Lettuce/);
  for (const answer of [
    await create('c.md'),
    await lettuce.admin('POST', '/keys', { label: 'x' }),
  ]) {
    expect(answer).toMatchObject({ status: 503, body: { error: { message: said } } });
  }
  expect((await lettuce.http('GET', '/health')).body.problems).toContainEqual(said);
});
