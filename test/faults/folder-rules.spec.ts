import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readFiles } from '../system/files';
import { cross, PATIENCE_MS, sampleEachStep, upTo, useCases } from './cases';
import { CRASHES, HELPER, SCRIBE, useRig } from './rig';

jest.setTimeout(PATIENCE_MS);
const rig = useRig();
const runCases = useCases();

async function stageMove() {
  await rig.reset({ 'Old/Diary/Monday.md': 'Private.\n', 'Old/Jobs.md': '[[Old/Diary/Monday]]\n' });
  const rules = [{ folder: 'Old/Diary', access: 'hidden' } as const];
  await rig.send({ type: 'changeKey', label: HELPER.label, rules });
  await rig.settle();
  const call = { tool: 'move_note', path: 'Old/', newPath: 'New' } as const;
  return rig.envelope({ type: 'write', call, principal: SCRIBE });
}

function expectHidden() {
  const view = rig.vault.as(HELPER);
  const diary = Object.keys(readFiles(rig.root)).filter((path) => path.includes('Monday'));
  expect(diary.filter((path) => view.files.note(path).kind !== 'notAllowed')).toEqual([]);
  const jobs = Object.keys(readFiles(rig.root)).filter((path) => path.includes('Jobs'));
  expect(jobs.filter((path) => view.files.note(path).kind !== 'present')).toEqual([]);
}

test('a hidden folder stays hidden at every step of its move, and after a crash at any', async () => {
  const envelope = await stageMove();
  const faults: unknown[] = [];
  let count = 0;
  rig.onStep(() => {
    count += 1;
    try {
      expectHidden();
    } catch (fault) {
      faults.push(fault);
    }
  });
  expect(await rig.deliver(envelope)).toMatchObject({ status: 'applied' });
  expect(faults).toEqual([]);

  const cases = cross({ at: upTo(count), crash: CRASHES });
  await runCases('crashes while rules move', sampleEachStep(cases, 1 / 4), async (each, random) => {
    const move = await stageMove();
    rig.onStep((step) => (step === each.at ? rig.kill() : undefined));
    await rig.deliver(move);
    await rig.crash(each.crash, random);
    expectHidden();
    await rig.start();
    expectHidden();
    const isMoved = 'New/Diary/Monday.md' in readFiles(rig.root);
    const hidden = rig.vault.state.key(HELPER.label)!.rules!.map(({ folder }) => folder);
    expect(hidden).toEqual(
      expect.arrayContaining(['Old/Diary', ...(isMoved ? ['New/Diary'] : [])]),
    );
  });
});

test('a note that the person moves out of a hidden folder shows, though the watcher looks meanwhile', async () => {
  await rig.reset({ 'Diary/Monday.md': 'Private until now, and for all to read after.\n' });
  const rules = [{ folder: 'Diary', access: 'hidden' } as const];
  await rig.send({ type: 'changeKey', label: HELPER.label, rules });
  await rig.send({ type: 'changeKey', label: SCRIBE.label, mode: 'propose' });
  await rig.indexer.catchUp();
  const call = { tool: 'move_note', path: 'Diary/Monday.md', newPath: 'Monday.md' } as const;
  const { id } = await rig.send({ type: 'write', call, principal: SCRIBE });

  const changeHiding = rig.indexer.changeHiding.bind(rig.indexer);
  const spy = jest.spyOn(rig.indexer, 'changeHiding').mockImplementation(async (change) => {
    await changeHiding(change);
    fs.chmodSync(`${rig.root}/Diary/Monday.md`, 0o640);
    await sleep(200);
  });
  expect(await rig.send({ type: 'accept', id })).toMatchObject({
    status: 'accepted',
  });
  spy.mockRestore();
  expect(rig.vault.as(HELPER).files.note('Monday.md').kind).toBe('present');
});
