// Splitting and undoing over REST, and attachments of the largest size, on a small heap.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Redis } from 'ioredis';
import { bodyOf, type Lettuce, startLettuce, step } from './system/lettuce';
import { eventually } from './system/processes';
import { readFiles } from './system/files';
import { startRedisProcess } from './system/redis';

const MIB = 2 ** 20;
let redis: Awaited<ReturnType<typeof startRedisProcess>>;
let lettuce: Lettuce;
let agent: string;

beforeAll(async () => {
  redis = await startRedisProcess(['--rdbcompression', 'no']);
  const env = { REDIS_URL: redis.url, NODE_OPTIONS: '--max-old-space-size=256' };
  lettuce = await startLettuce({ files: { 'Journal/Monday.md': 'A private day.\n' }, env });
  agent = await lettuce.key('agent');
});
afterAll(() => lettuce.stop().then(() => redis.stop()));

const post = async (route: string, body: object) =>
  bodyOf(await lettuce.admin('POST', route, body));
const accept = (id: string) => post(`/proposals/${id}/accept`, { undo: true });
const bytesAt = (file: string) => fs.readFileSync(path.join(lettuce.vault, file));

async function allOfRedis() {
  const client = new Redis(redis.socket);
  await client.save().finally(() => client.disconnect());
  return fs.readFileSync(path.join(path.dirname(redis.socket), 'dump.rdb'), 'latin1');
}

test('nothing of a resolved proposal is on disk or in Redis, and its receipt still undoes it', async () => {
  lettuce.save({ 'Sown.md': 'zucchini\n' });
  const reason = 'kohlrabi';
  const accepted = await lettuce.propose(agent, 'write_note', {
    path: 'Sown',
    content: 'leek\n',
    reason,
  });
  const rejected = await lettuce.propose(agent, 'write_note', {
    path: 'Not',
    content: 'salsify\n',
  });
  const answers = [
    await accept(accepted),
    await post(`/proposals/${rejected}/reject`, { undo: true }),
  ];

  await eventually(async () => {
    const files = [lettuce.vault, lettuce.state].map((root) => readFiles(root, { hidden: true }));
    const kept = JSON.stringify(files) + (await allOfRedis()) + lettuce.output();
    expect(
      [accepted, rejected, reason, 'salsify', 'zucchini'].filter((each) => kept.includes(each)),
    ).toEqual([]);
  });

  for (const { id, undo } of answers) expect(await post('/undo', undo)).toMatchObject({ id });
  expect(lettuce.read('Sown.md')).toBe('zucchini\n');
  expect(bodyOf(await lettuce.admin('GET', `/proposals/${accepted}`))).toMatchObject({
    reason,
    staleReason: null,
  });
});

test('the halves of a split are accepted in a batch, which is undone newest first', async () => {
  lettuce.save({ 'Oak.md': 'oak\n', 'Elm.md': 'elm\n', 'Trees.md': '[[Oak]] [[Elm]]\n' });
  const before = lettuce.notes();
  const changes = ['Oak', 'Elm'].map((path) => step('move_note', { path, newPath: `${path}s` }));
  const id = await lettuce.propose(agent, 'apply_changes', { changes });
  const { picked, rest } = await post(`/proposals/${id}/split`, { paths: ['Elms.md'] });
  const { results } = await post('/proposals/accept', { ids: [picked, rest], undo: true });
  expect(lettuce.read('Trees.md')).toBe('[[Oaks]] [[Elms]]\n');

  expect((await lettuce.admin('POST', '/undo', results[0].undo)).status).toBe(409);
  expect((await lettuce.admin('POST', '/undo', { ...results[1].undo, digest: 'x' })).status).toBe(
    400,
  );
  expect((await lettuce.http('POST', '/v1/admin/undo', agent, results[1].undo)).status).toBe(403);
  for (const { undo } of results.toReversed()) await post('/undo', undo);
  expect(lettuce.notes()).toEqual(before);
});

test('after an undo a key sees what it saw before the accept, and no more', async () => {
  lettuce.save({ 'Open.md': 'For anyone to read, at any time.\n' });
  const guest = await lettuce.key('guest', 'read', { Journal: 'hidden' });
  const sees = async (path: string) =>
    (await lettuce.tool(guest, 'read_note', { path })).status === 200;
  const moveAndUndo = async (path: string, newPath: string) =>
    post(
      '/undo',
      (await accept(await lettuce.propose(agent, 'move_note', { path, newPath }))).undo,
    );

  await moveAndUndo('Open.md', 'Journal/');
  await moveAndUndo('Journal/', 'Diary');
  expect([await sees('Open.md'), await sees('Journal/Monday.md')]).toEqual([true, false]);

  fs.renameSync(`${lettuce.vault}/Journal/Monday.md`, `${lettuce.vault}/Strayed.md`);
  await eventually(async () =>
    expect(JSON.stringify((await lettuce.admin('GET', '/keys')).body)).toContain('Strayed'),
  );
  await moveAndUndo('Strayed.md', 'Journal/');
  expect(await sees('Strayed.md')).toBe(false);
});

test('an attachment of 10 MiB is made, unmade and replaced, and is never executable', async () => {
  const [first, second] = [randomBytes(10 * MIB), randomBytes(10 * MIB)];
  const attach = (bytes: Buffer) =>
    lettuce.propose(agent, 'write_attachment', {
      path: 'scan.bin',
      base64: bytes.toString('base64'),
    });
  const file = path.join(lettuce.vault, 'scan.bin');
  const id = await attach(first);
  await post('/undo', (await accept(id)).undo);
  expect(fs.existsSync(file)).toBe(false);
  bodyOf(await lettuce.accept(id));
  expect(bytesAt('scan.bin').equals(first)).toBe(true);

  fs.chmodSync(file, 0o750);
  const { ino } = fs.statSync(file);
  const answer = await accept(await attach(second));

  expect(answer).not.toHaveProperty('undo');
  await eventually(() => expect(fs.statSync(file)).toMatchObject({ ino, mode: 0o100640 }));
  expect(bytesAt('scan.bin').equals(second)).toBe(true);
});
