import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readFiles } from '../system/files';
import { bodyOf } from '../system/lettuce';
import { eventually } from '../system/processes';
import { type Rig, startRig } from './rig';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({
    files: { 'Old.md': 'replacedword\n', 'Stale.md': 'text\n' },
    env: { LETTUCE_LOG_LEVEL: 'debug' },
  });
});
afterAll(() => rig?.close());

/** Every byte that Lettuce and Redis hold, by place. A dump shows deleted stream entries too. */
async function everythingKept() {
  await rig.inQueue((_queue, redis) => redis.save());
  return Object.entries({
    redis: fs.readFileSync(`${path.dirname(rig.redis.socket)}/dump.rdb`, 'utf8'),
    ...readFiles(rig.vault, { hidden: true }, '.lettuce'),
    ...readFiles(rig.state, { hidden: true }),
  });
}

async function placesOf(words: string[]) {
  const holds = (text: string) => words.some((word) => text.includes(word));
  return (await everythingKept()).filter((file) => file.some(holds)).map(([place]) => place);
}

test('two seconds after it is resolved, nothing is kept of a proposal', async () => {
  const propose = (note: string, content: string, more = {}) =>
    rig.propose(rig.proposer, 'write_note', { path: note, content, reason: 'whyword', ...more });

  await rig.pauseWorker();
  const filing = propose('Rejected.md', 'rejectedword');
  await eventually(async () => expect(await placesOf(['rejectedword'])).toEqual(['redis']));
  rig.worker.child.kill('SIGCONT');
  const rejected = await filing;
  const amended = await propose('Withdrawn.md', 'amendedword');
  const withdrawn = await propose('Withdrawn.md', 'withdrawnword', { amend: amended });
  const stale = await propose('Stale.md', 'staleword');
  const accepted = await propose('Old.md', 'The new text.\n');

  rig.save({ 'Stale.md': 'saved\n' });
  expect((await rig.accept(stale)).status).toBe(409);
  bodyOf(await rig.admin('POST', '/reconcile', { ids: [stale], onConflict: 'withdraw' }));
  bodyOf(await rig.admin('POST', `/proposals/${rejected}/reject`));
  bodyOf(await rig.tool(rig.proposer, 'withdraw_proposal', { id: withdrawn }));
  bodyOf(await rig.accept(accepted));
  expect((await rig.accept(accepted)).status).toBe(404);
  await sleep(2000);

  const texts = ['why', 'rejected', 'amended', 'withdrawn', 'stale'].map((word) => `${word}word`);
  const ids = [rejected, amended, withdrawn, stale, accepted];
  expect(await placesOf([...texts, ...ids])).toEqual([]);
  // The note's old text leaves the index's files too, but with no deadline.
  await eventually(async () => expect(await placesOf(['replacedword'])).toEqual([]));
  const metrics = await fetch(`${rig.url}/v1/admin/metrics`, {
    headers: { authorization: `Bearer ${rig.adminToken}` },
  });
  const logs = (await metrics.text()) + rig.output() + rig.redis.process.output();
  const names = ['Rejected', 'Withdrawn', 'Stale', 'Old.md', 'asks'];
  const tokens = [rig.proposer, rig.adminToken];
  expect(logs).toMatch(/"type":"accept","ms":\d+,"outcome":"contentDrifted"/);
  expect(
    [...texts, ...ids, ...names, ...tokens, 'replacedword', 'The new text'].filter((text) =>
      logs.includes(text),
    ),
  ).toEqual([]);
});
