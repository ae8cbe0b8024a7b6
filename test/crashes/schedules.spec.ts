import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { bodyOf } from '../system/lettuce';
import { eventually } from '../system/processes';
import { type Rig, startRig } from './rig';

const HOUR_MS = 3_600_000;
/** Every second of this hour and the next in Tokyo, which are other hours in UTC. */
const TOKYO_HOURS = [9, 10].map((ahead) => (new Date().getUTCHours() + ahead) % 24);
const TIMINGS = {
  interval: { every: '1s' },
  cron: { cron: `* * ${TOKYO_HOURS.join()} * * *`, timezone: 'Asia/Tokyo' },
};
const LABELS = Object.keys(TIMINGS);

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
  for (const [label, timing] of Object.entries(TIMINGS)) {
    await rig.key(label);
    bodyOf(await rig.admin('PUT', `/keys/${label}/schedule`, timing));
  }
});
afterAll(() => rig?.close());

async function lastRunOf(label: string) {
  const { keys } = bodyOf(await rig.admin('GET', '/keys'));
  const { schedule } = keys.find((key: { label: string }) => key.label === label);
  return Date.parse(schedule.lastRunAt);
}

/** Twice, as one run may be only the one that makes up for the outage. */
async function expectRuns() {
  for (let run = 0; run < 2; run++) {
    const since = Date.now();
    for (const label of LABELS) {
      await eventually(async () => expect(await lastRunOf(label)).toBeGreaterThan(since));
    }
  }
}

const jobCount = () => rig.inQueue((queue) => queue.getJobCountByTypes('waiting', 'delayed'));

test.each([
  [{ every: '500ms' }, 'every'],
  [{ every: '0s' }, 'every'],
  [{ cron: '61 * * * *' }, 'cron'],
  [{ cron: '0 0 30 2 *' }, 'cron'],
  [{ cron: '0 7 * * *', timezone: 'Mars/Olympus' }, 'timezone'],
])('%j is refused by name', async (timing, name) => {
  const { status, body } = await rig.admin('PUT', '/keys/asks/schedule', timing);
  expect([status, body.error.message]).toEqual([400, expect.stringMatching(`^${name} is`)]);
});

test('schedules survive a wiped Redis', async () => {
  await rig.inQueue((_queue, redis) => redis.flushall());
  await expectRuns();
});

test('runs do not pile up behind a paused worker', async () => {
  await rig.pauseWorker();
  await sleep(3200);
  const whilePaused = await jobCount();
  const resumed = Date.now();
  rig.worker.child.kill('SIGCONT');
  expect(whilePaused).toBeLessThanOrEqual(LABELS.length);

  await eventually(() =>
    rig.inQueue(async (queue) => {
      const next = (await queue.getJobSchedulers()).map((scheduler) => scheduler.next ?? 0);
      expect(next.filter((time) => time > resumed)).toHaveLength(LABELS.length);
    }),
  );
  expect(await jobCount()).toBeLessThanOrEqual(LABELS.length);
});

test('schedules survive a restart of everything, and missed runs are made up for once', async () => {
  rig.save({ 'Note.md': 'one\n\ntwo\n' });
  await rig.propose(rig.proposer, 'write_note', { path: 'Note.md', content: 'ONE\n\ntwo\n' });
  const { nextRunAt } = bodyOf(await rig.admin('PUT', '/keys/asks/schedule', { every: '1h' }));
  await rig.worker.end('SIGTERM');
  await rig.redis.process.end();
  rig.save({ 'Note.md': 'one\n\nTWO\n' });
  const [setAt, longAgo] = [1, 6].map((hours) =>
    new Date(Date.parse(nextRunAt) - hours * HOUR_MS).toISOString(),
  );
  const keys = `${rig.state}/keys.json`;
  fs.writeFileSync(keys, fs.readFileSync(keys, 'utf8').replace(setAt!, longAgo!));
  await rig.redis.start();
  rig.worker = rig.start('worker');

  await eventually(async () => expect(await lastRunOf('asks')).toBeGreaterThan(0));
  const madeUpAt = await lastRunOf('asks');
  await expectRuns();
  expect(await lastRunOf('asks')).toBe(madeUpAt);
  const [{ id }] = bodyOf(await rig.admin('GET', '/proposals')).proposals;
  bodyOf(await rig.accept(id));
  expect(rig.read('Note.md')).toBe('ONE\n\nTWO\n');
});

test('a schedule ends when it is removed, and with its key', async () => {
  bodyOf(await rig.admin('DELETE', '/keys/asks/schedule'));
  for (const label of LABELS) bodyOf(await rig.admin('DELETE', `/keys/${label}`));
  await rig.key('interval');
  expect(await rig.inQueue((queue) => queue.getJobSchedulers())).toEqual([]);
  await eventually(async () => expect(await jobCount()).toBe(0));
});
