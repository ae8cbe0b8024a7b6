import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'bullmq';
import { QUEUE_PREFIX } from '#queue';
import { codeOf } from '../system/lettuce';
import { eventually, type Running } from '../system/processes';
import { type Rig, startRig } from './rig';

/** Several of a standby's attempts to take over. */
const WHILE_MS = 800;

let rig: Rig;
let second: Running;
beforeAll(async () => {
  rig = await startRig({ files: { 'Log.md': '' } });
  second = rig.start('worker');
  await standsBy(second);
});
afterAll(() => rig?.close());

function standsBy(worker: Running) {
  return eventually(() => expect(worker.output()).toContain('Standing by'));
}

test('a worker with another state folder stands by too, and can be stopped there', async () => {
  const stranger = rig.start('worker', { LETTUCE_STATE_DIR: `${rig.state}-other` });
  await standsBy(stranger);
  expect(await stranger.end('SIGTERM')).toBe(0);
});

test.each([
  ['', () => {}],
  [', even if .lettuce is deleted', () => fs.rmSync(`${rig.vault}/.lettuce`, { recursive: true })],
])('a second worker does nothing beside a paused first%s', async (_name, meanwhile) => {
  rig.save({ 'Log.md': 'first\n' });
  await rig.pauseWorker();
  meanwhile();
  const answer = rig.append('Log.md', 'second\n');
  await sleep(WHILE_MS);
  const whilePaused = rig.read('Log.md');
  rig.worker.child.kill('SIGCONT');

  expect(whilePaused).toBe('first\n');
  expect(codeOf(await answer)).toBe('200 applied');
  expect(rig.read('Log.md')).toBe('first\nsecond\n');
});

test('after kill -9 the second worker takes the job in hand first, then those waiting', async () => {
  rig.save({ 'Log.md': '0\n' });
  const keys = await Promise.all([1, 2, 3, 4].map((number) => rig.key(`key ${number}`, 'write')));
  await rig.pauseWorker();
  const answers = [];
  for (const key of keys) {
    const content = `${answers.length + 1}\n`;
    answers.push(rig.tool(key, 'append_to_note', { path: 'Log.md', content }));
    await rig.queued(answers.length);
  }
  // This leaves Redis as a worker does that dies just after taking a job.
  await rig.inQueue(async ({ name }, connection) => {
    const taker = new Worker(name, null, { connection, prefix: QUEUE_PREFIX, lockDuration: 1e6 });
    await taker.getNextJob('a dead worker');
    await taker.close(true);
  });
  await rig.queued(3);
  await rig.worker.end();

  expect((await Promise.all(answers)).map(codeOf)).toEqual(Array(4).fill('200 applied'));
  expect(rig.read('Log.md')).toBe('0\n1\n2\n3\n4\n');
});

test('a service that is told to stop in its very first moment stops cleanly', () => {
  const service = `require('#built/libs/service/src/index').runService('early', async () => {
    process.kill(process.pid, 'SIGTERM');
    setInterval(() => {}, 1000);
    return async () => console.log('stopped');
  })`;
  const { status, stdout } = spawnSync(process.execPath, ['-e', service], {
    cwd: `${__dirname}/../..`,
    env: rig.env,
    encoding: 'utf8',
    timeout: 30_000,
  });
  expect([status, stdout]).toEqual([0, 'stopped\n']);
});
