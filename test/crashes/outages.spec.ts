import fs from 'node:fs';
import { codeOf } from '../system/lettuce';
import { eventually } from '../system/processes';
import { followEvents, type Rig, startRig } from './rig';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({ env: { LETTUCE_COMMAND_TIMEOUT_MS: '2000' } });
});
afterAll(() => rig?.close());
beforeEach(async () => {
  await rig.ready();
  rig.save({ 'Log.md': 'first\n' });
});

async function expectHealth(parts: object) {
  await eventually(async () => {
    expect(await rig.health()).toMatchObject({
      status: 503,
      body: { status: 'unavailable', ...parts },
    });
  });
}

async function expectReads() {
  const note = await rig.tool(rig.proposer, 'read_note', { path: 'Log.md' });
  expect(note.body.content).toBe('first\n');
  expect((await rig.tool(rig.proposer, 'search_notes', { query: 'first' })).status).toBe(200);
  expect((await rig.admin('GET', '/proposals')).status).toBe(200);
}

/** Anything that was left in the queue would come before this. */
async function expectNothingHappened() {
  await rig.ready();
  expect(codeOf(await rig.append('Log.md', 'last\n'))).toBe('200 applied');
  expect(rig.read('Log.md')).toBe('first\nlast\n');
}

test('with Redis down, a command is refused for good and reads go on', async () => {
  await rig.redis.process.end();
  await expectHealth({ redis: 'down' });
  expect(codeOf(await rig.append('Log.md', 'never\n'))).toBe('503 unavailable');
  await expectReads();
  await rig.redis.start();
  await expectNothingHappened();
});

test('with Redis paused, a command is refused for good and reads go on', async () => {
  rig.redis.process.child.kill('SIGSTOP');
  const answer = rig.append('Log.md', 'never\n');
  await Promise.all([expectHealth({ redis: 'down' }), expectReads()]);
  expect(codeOf(await answer)).toBe('503 unavailable');
  rig.redis.process.child.kill('SIGCONT');
  await expectNothingHappened();
});

test('with the worker paused, a command gets no promise, and is not run past its deadline', async () => {
  await rig.pauseWorker();
  const answer = rig.append('Log.md', 'late\n');
  await Promise.all([expectHealth({ redis: 'up', worker: 'down' }), expectReads()]);
  expect(codeOf(await answer)).toBe('504 outcomeUnknown');
  rig.worker.child.kill('SIGCONT');
  await expectNothingHappened();
});

test.each([
  ['dies', () => rig.redis.process.end().then(() => rig.redis.start())],
  ['is wiped', () => rig.inQueue((_queue, redis) => redis.flushall())],
])('a waiting command has an unknown outcome if Redis %s', async (_name, lose) => {
  await rig.pauseWorker();
  const answer = rig.append('Log.md', 'lost\n');
  await eventually(() => rig.inQueue(async (queue) => expect(await queue.count()).toBe(1)));
  await lose();
  expect(codeOf(await answer)).toBe('504 outcomeUnknown');
  rig.worker.child.kill('SIGCONT');
  await eventually(async () =>
    expect((await rig.append('Other.md', 'x')).status).toBeLessThan(500),
  );
  await expectNothingHappened();
});

test('after a restart of Redis the old event stream ends and a new one works', async () => {
  const before = await followEvents(rig.url, rig.adminToken);
  await rig.redis.process.end();
  await rig.redis.start();
  await eventually(() => expect(before.ended).toBe(true));

  const after = await followEvents(rig.url, rig.adminToken);
  await rig.ready();
  const id = await rig.propose(rig.proposer, 'write_note', { path: 'New.md', content: 'new' });
  await eventually(() => expect(after.text).toMatch(new RegExp(`proposalFiled.*${id}`)));
});

test('with the worker down, a command is refused for good and reads go on', async () => {
  await rig.worker.end();
  await expectHealth({ redis: 'up', worker: 'down' });
  expect(codeOf(await rig.append('Log.md', 'never\n'))).toBe('503 unavailable');
  await expectReads();
  rig.worker = rig.start('worker');
  await expectNothingHappened();
});

test('a stop finishes and answers the command in hand', async () => {
  const linking = Array.from({ length: 400 }, (_, index) => `linking/${index}.md`);
  rig.save(Object.fromEntries(linking.map((path) => [path, '[[Log]]\n'])));
  const answer = rig.tool(rig.writer, 'move_note', { path: 'Log.md', newPath: 'Diary.md' });
  await eventually(() => expect(fs.existsSync(`${rig.vault}/Diary.md`)).toBe(true));
  const exitCodes = Promise.all([rig.worker.end('SIGTERM'), rig.gateway.end('SIGTERM')]);

  expect(codeOf(await answer)).toBe('200 applied');
  expect(await exitCodes).toEqual([0, 0]);
  expect(new Set(linking.map(rig.read))).toEqual(new Set(['[[Diary]]\n']));
  expect(fs.readdirSync(`${rig.vault}/.lettuce/staging`)).toEqual([]);
  [rig.worker, rig.gateway] = [rig.start('worker'), rig.start('gateway')];
});

test('the processes stop while Redis is down, and can be started before it', async () => {
  await rig.redis.process.end();
  const exitCodes = Promise.all([rig.worker.end('SIGTERM'), rig.gateway.end('SIGTERM')]);
  expect(await exitCodes).toEqual([0, 0]);

  [rig.worker, rig.gateway] = [rig.start('worker'), rig.start('gateway')];
  await expectHealth({ redis: 'down' });
  await eventually(() => expect(rig.worker.output()).toContain('Cannot use Redis'));
  await rig.redis.start();
  await expectNothingHappened();
});
