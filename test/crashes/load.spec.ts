import fs from 'node:fs';
import http from 'node:http';
import { once } from 'node:events';
import { withRedisTimeout } from '#queue';
import { codeOf } from '../system/lettuce';
import { eventually } from '../system/processes';
import { send } from '../system/requests';
import { type Rig, startRig } from './rig';

const MIB = 1024 * 1024;

let rig: Rig;
beforeAll(async () => {
  const files = { 'Log.md': '', 'Zqprivate.md': Buffer.from([0xff, 0xfe, 0xe9]) };
  rig = await startRig({ files, env: { LETTUCE_COMMAND_TIMEOUT_MS: '2000' } });
});
afterAll(() => rig?.close());

const read = (key: string) => rig.tool(key, 'read_note', { path: 'Log.md' });

test("the person goes first, keys take turns, and each key's commands keep their order", async () => {
  const keys = { a: rig.writer, b: await rig.key('other', 'write') };
  const id = await rig.propose(rig.proposer, 'write_note', { path: 'Log.md', content: 'person\n' });
  await rig.pauseWorker();
  const answers = [];
  for (const content of ['a1', 'a2', 'a3', 'b1', 'b2']) {
    const key = keys[content[0] as 'a' | 'b'];
    answers.push(rig.tool(key, 'append_to_note', { path: 'Log.md', content }));
    // A key's reads do not wait for its commands. Two of them let the command arrive first.
    expect([(await read(key)).status, (await read(key)).status]).toEqual([200, 200]);
  }
  answers.push(rig.accept(id));
  await rig.queued(3).finally(() => rig.worker.child.kill('SIGCONT'));

  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual(Array(6).fill(200));
  expect(rig.read('Log.md').trim().split(/\s+/)).toEqual(['person', 'a1', 'b1', 'a2', 'b2', 'a3']);
});

test('large bodies wait for room or get 429, a half-sent one times out, and small ones are served', async () => {
  /** Announces 15 MiB, and sends a little of it once the gateway has seen the request. */
  async function halfSend(token: string) {
    const headers = {
      authorization: `Bearer ${token}`,
      'content-length': 15 * MIB,
      expect: '100-continue',
    };
    const request = http.request(`${rig.url}/v1/tools/write_note`, {
      method: 'POST',
      headers,
      agent: false,
    });
    request.on('error', () => {});
    const answer = once(request, 'response').then(async ([response]) => {
      const { error } = JSON.parse(Buffer.concat(await response.toArray()).toString());
      request.destroy();
      return [response.statusCode, error.code, response.headers['retry-after']];
    });
    await once(request, 'continue');
    request.write('{"path": "Half.md", "content": "');
    return { answer };
  }
  const [third, small] = [await rig.key('third'), await rig.key('small')];
  const large = () => ({
    method: 'POST',
    path: '/v1/tools/write_note',
    token: third,
    body: JSON.stringify({ path: 'Large.md', content: 'x'.repeat(4 * MIB) }),
  });
  const halves = [];
  for (const key of [rig.writer, rig.writer, rig.proposer]) halves.push(await halfSend(key));

  expect(codeOf(await rig.tool(small, 'write_note', { path: 'Small.md', content: 'x' }))).toBe(
    '200 proposed',
  );
  expect(codeOf(await send(rig.url, large()))).toBe('429 rateLimited');
  expect(await Promise.all(halves.map(({ answer }) => answer))).toEqual([
    [408, 'requestTimeout', undefined],
    [429, 'rateLimited', '5'],
    [408, 'requestTimeout', undefined],
  ]);
  expect(codeOf(await send(rig.url, large()))).toBe('200 proposed');
  expect((await read(rig.writer)).status).toBe(200);
});

test("the wait for the key's turn counts towards a command's deadline", async () => {
  const append = (content: string) =>
    rig.tool(rig.writer, 'append_to_note', { path: 'Late.md', content });
  const deadlines = () =>
    rig.inQueue(async (queue) =>
      (await queue.getJobs('prioritized')).map(({ data }) => data.deadline),
    );
  await rig.pauseWorker();
  const first = append('first');
  await rig.queued(1);
  const [firstDeadline] = await deadlines();
  await eventually(() => expect(Date.now()).toBeGreaterThan(firstDeadline - 1000));
  // The first is given up after its deadline. Only then does this one reach the queue.
  const second = append('second');
  await first;
  await rig.queued(1);
  const [secondDeadline] = await deadlines();
  await second.finally(() => rig.worker.child.kill('SIGCONT'));

  expect(secondDeadline).toBeGreaterThan(firstDeadline);
  expect(secondDeadline).toBeLessThan(firstDeadline + 2000);
});

test('a busy event loop is not taken for a silent Redis', async () => {
  const answer = rig.inQueue(async (_queue, redis) => {
    const pong = withRedisTimeout(redis.ping());
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3200);
    return pong;
  });
  expect(await answer).toBe('PONG');
});

test('health names files only for the admin token', async () => {
  fs.writeFileSync(`${rig.vault}/.lettuce/proposals/Zqbroken.json`, '{');
  await eventually(async () =>
    expect((await rig.http('GET', '/health', rig.adminToken)).body).toMatchObject({
      problems: [expect.stringContaining('Zqprivate.md')],
      unreadableProposals: ['Zqbroken.json'],
    }),
  );
  for (const token of [undefined, rig.writer, 'wrong']) {
    const { status, body } = await rig.http('GET', '/health', token);
    const lists = { problems: [expect.any(String)], unreadableProposals: [expect.any(String)] };
    expect({ ...body, status }).toMatchObject({ ...lists, status: 200 });
    expect(JSON.stringify(body)).not.toContain('Zq');
  }
});

test("only the vault's user can read proposals", async () => {
  const id = await rig.propose(rig.proposer, 'write_note', { path: 'Mine.md', content: 'x' });
  const files = [`${rig.vault}/.lettuce`, `${rig.vault}/.lettuce/proposals/${id}.json`];
  const modes = () => files.map((file) => fs.statSync(file).mode & 0o777);
  expect(modes()).toEqual([0o700, 0o600]);
  await rig.worker.end('SIGTERM');
  for (const file of files) fs.chmodSync(file, 0o755);
  rig.start('worker');
  await rig.ready();
  expect(modes()[0]).toBe(0o700);
});

test('a note with too many tags or properties is read with those that fit, and says so', async () => {
  const tags = Array.from({ length: 20_000 }, (_, n) => `tag${10_000 + n}`);
  const text = `---\nblob: ${'x'.repeat(40_000)}\nkind: list\n---\n# End\n#${tags.join(' #')}\n`;
  rig.save({ 'Tags.md': text });
  const readTags = (heading: string) =>
    rig.tool(rig.writer, 'read_note', { path: 'Tags.md', heading, limit: 5 });
  const { body } = await readTags('End');
  expect(body).toMatchObject({ content: '# End', omitted: { tags: 17_022, frontmatter: 1 } });
  expect([body.tags, body.frontmatter]).toEqual([tags.slice(0, 2978), { kind: 'list' }]);
  expect(codeOf(await readTags('Start'))).toMatch(/headingNotFound/);
});
