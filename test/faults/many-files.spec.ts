// Crashes, power cuts and disk faults meet the same changeset in their own specs.
import fs from 'node:fs';
import { saveFiles } from '../system/files';
import { cross, PATIENCE_MS, sample, upTo, useCases } from './cases';
import { type Race, runRace, WAYS } from './editor';
import type { Operation } from './faulty-disk';
import { Rehearsal } from './rehearsal';
import { CRASHES, HELPER, SCRIBE, useRig } from './rig';
import { scenarioOf, stage } from './scenarios';
import { foldersOf, notesOf, pendingIds, remainsOf, viewOf } from './view';

jest.setTimeout(PATIENCE_MS);
const rig = useRig();
const runCases = useCases();
const scenario = scenarioOf('a changeset');
const PLAN = 'Beds/Plan.md';
/** One of each kind: modified, created, swapped, left by a move, reached by it, and deleted. */
const EDITED = [PLAN, 'Shed/Tools.md', 'Oak.md', 'Old/Seeds.md', 'Store/Seeds.md', 'Weeds.md'];

describe('a save during a changeset leaves all of it or none, and is kept', () => {
  let rehearsal: Rehearsal;
  let steps: number[];

  beforeAll(async () => {
    rehearsal = await Rehearsal.of(rig, scenario);
    steps = upTo(rehearsal.steps.length);
  });

  async function race({ note, ...each }: Race & { note: string }, random: () => number) {
    const { lines, answer } = await runRace(rig, await rehearsal.stage(), note, each, random);
    const { notes, proposals, locks } = viewOf(rig);
    const accepted = proposals.length === 0;
    const expected = accepted ? rehearsal.after : rehearsal.before;
    if (answer) expect(accepted).toBe(!answer.error);
    expect(locks).toEqual(expected.locks);
    expect(remainsOf(rig, [])).toEqual([]);

    const visible = Object.keys(notes).filter((path) => !path.startsWith('.'));
    for (const line of lines) expect(visible.map((path) => notes[path]).join('')).toContain(line);
    // A save travels with a note that moves, and the saved note itself is as the editor left it.
    const untyped = (files: Record<string, string>, keep: (path: string) => boolean) =>
      Object.entries(files)
        .filter(([path]) => keep(path))
        .map(([path, text]) => [path, text.replace(/Typed.*\n/g, '')]);
    const isOther = (path: string) => path !== note && !path.includes(' (conflict ');
    expect(untyped(notes, isOther)).toEqual(untyped(expected.notes, isOther));
    const texts = untyped(notes, () => true).map(([, text]) => text);
    if (!accepted) expect(texts).toEqual(expect.arrayContaining(Object.values(expected.notes)));
  }

  test('at any step', () =>
    runCases('racing saves', sample(cross({ note: EDITED, way: WAYS, at: steps }), 1 / 150), race));

  test('while the worker is down', () => {
    const races = cross({
      note: EDITED,
      way: WAYS,
      at: ['while down'] as const,
      crashAt: steps,
      crash: CRASHES,
    });
    return runCases('saves while down', sample(races, 1 / 1000, 1 / 5), race);
  });

  test('with a crash at a later step', () => {
    const crash = ['kill', 'a seeded part'] as const;
    const at = steps.filter((step) => step % 7 === 0 && step < rehearsal.answeredAt);
    const races = cross({ note: EDITED, way: WAYS, at, crashAt: steps, crash });
    const later = races.filter((each) => each.crashAt >= each.at);
    return runCases('racing saves with a crash', sample(later, 1 / 3000, 1 / 15), race);
  });
});

test('a save that is found during a changeset rolls all of it back', async () => {
  const envelope = await stage(rig, scenario);
  rig.onStep((step) => void (step === 0 && saveFiles(rig.root, { 'Weeds.md': 'Nettle.\n' })));
  expect((await rig.deliver(envelope)).error.code).toBe('contentDrifted');
  await rig.settle();
  expect(notesOf(rig)).toEqual({ ...scenario.notes, 'Weeds.md': 'Nettle.\n' });
});

describe('a rollback', () => {
  /** The last write of the changeset finds a save, so all the others are undone. */
  async function rollBack(onStep: (step: number) => Error | undefined) {
    const envelope = await stage(rig, scenario);
    rig.onStep((step) => {
      if (step === 0) fs.appendFileSync(`${rig.root}/Weeds.md`, 'Nettle.\n');
      return onStep(step);
    });
    await rig.deliver(envelope);
  }

  test('is finished after a crash at any of its steps', async () => {
    let count = 0;
    await rollBack(() => void (count += 1));
    const cases = cross({ at: upTo(count).slice(count / 3), crash: CRASHES });
    await runCases('crashes during a rollback', cases, async ({ at, crash }, random) => {
      await rollBack((step) => (step === at ? rig.kill() : undefined));
      await rig.crash(crash, random);
      await rig.start();
      await rig.settle();
      expect(notesOf(rig)).toEqual({ ...scenario.notes, 'Weeds.md': 'Dock.\nNettle.\n' });
      expect([foldersOf(rig), remainsOf(rig, [])]).toEqual([['Beds', 'Log', 'Old'], []]);
    });
  });
});

test('a power cut during a rollback never leaves a moved note in both places', async () => {
  await rig.reset({ 'From/Oak.md': 'Oak.\n', 'To/Elm.md': 'Elm.\n', [PLAN]: 'Sow.\n' });
  const steps = [
    { tool: 'move_note', path: 'From/Oak.md', newPath: 'To/Oak.md' },
    { tool: 'write_note', path: PLAN, content: 'Reap.\n' },
  ] as const;
  const call = { tool: 'apply_changes', steps: [...steps] } as const;
  const { id } = await rig.send({ type: 'write', principal: HELPER, call });
  const isPlanSwap = ({ kind, file }: Operation) => kind === 'exchange' && !file.includes('.tmp');
  let swaps = 0;
  rig.onStep((step, operation) => {
    if (step === 0) saveFiles(rig.root, { [PLAN]: 'Sow early.\n' });
    return isPlanSwap(operation) && ++swaps === 2 ? rig.kill() : undefined;
  });
  expect(await rig.send({ type: 'accept', id })).toBeUndefined();
  rig.unsynced.keepNames((file) => /\/(From|Beds)\//.test(file));
  await rig.crash('everything');
  // After a second save, the plan's step counts as done.
  saveFiles(rig.root, { [PLAN]: 'Sow later.\n' });
  await rig.start();
  await rig.settle();
  expect(Object.keys(notesOf(rig)).filter((path) => path.endsWith('Oak.md'))).toHaveLength(1);
});

test('a folder that was emptied stays away after a power cut', async () => {
  await rig.reset({ 'Far/Old/Seeds.md': 'Beans.\n', 'Near/Oak.md': '' });
  const call = { tool: 'move_note', path: 'Far/Old/', newPath: 'Near/New' } as const;
  await rig.send({ type: 'write', principal: SCRIBE, call });
  await rig.crash('everything');
  expect(foldersOf(rig)).toEqual(['Far', 'Near', 'Near/New']);
});

test('a folder that was made again by an interrupted rollback survives a power cut', async () => {
  const notes = { 'Far/Old/Seeds.md': 'Beans.\n', 'Near/Oak.md': '' };
  const killBefore = (kind: string, file: string) =>
    rig.onStep((_, step) =>
      step.kind === kind && step.file.endsWith(file) ? rig.kill() : undefined,
    );
  await rig.reset(notes);
  const call = { tool: 'move_note', path: 'Far/Old/', newPath: 'Near/New' } as const;
  killBefore('makeFolder', '/Near/New');
  await rig.send({ type: 'write', principal: SCRIBE, call });
  await rig.crash('kill');
  rig.onStep((_, { kind }) => void (kind === 'makeFolder' && killBefore('sync', '/Far')));
  await rig.start();
  await rig.crash('kill');
  expect(foldersOf(rig)).toEqual(['Far', 'Far/Old', 'Near']);
  await rig.start();
  await rig.settle();
  await rig.crash('everything');
  expect(notesOf(rig)).toEqual(notes);
});

test('a save that is found after the commit is a conflict copy, and undoes nothing', async () => {
  const envelope = await stage(rig, scenario);
  const editor = fs.openSync(`${rig.root}/${PLAN}`, 'a');
  await rig.deliver(envelope);
  await rig.wait(900);
  fs.writeSync(editor, 'Typed by hand.\n');
  fs.closeSync(editor);
  await rig.settle();
  expect(Object.entries(notesOf(rig)).filter(([path]) => path.startsWith('Beds/'))).toEqual([
    [expect.stringContaining('Plan (conflict '), `${scenario.notes[PLAN]}Typed by hand.\n`],
    [PLAN, scenario.changes![PLAN]],
  ]);
});

test('clean-up runs in the middle of a long command, and disturbs none of it', async () => {
  const many = (text: string) => Object.fromEntries(upTo(250).map((n) => [`Tagged/${n}.md`, text]));
  await rig.reset({ ...many('#old\n'), 'Early.md': 'zucchini\n' });
  const file = async (call: any) => (await rig.send({ type: 'write', principal: HELPER, call })).id;
  const long = await file({ tool: 'rename_tag', tag: 'old', newTag: 'new' });
  const early = await file({ tool: 'write_note', path: 'Early.md', content: 'leeks\n' });
  await rig.send({ type: 'accept', id: early });
  const displaced = fs.readdirSync(rig.vault.layout.staging);

  let erasedMeanwhile: Promise<unknown> | undefined;
  const lookTwice = async () => {
    for (const milliseconds of [1000, 250]) {
      rig.now += milliseconds;
      await rig.worker.cleanUp.run();
    }
  };
  rig.onStep(() => {
    erasedMeanwhile ??= Promise.resolve()
      .then(lookTwice)
      .then(() => ({
        pending: pendingIds(rig),
        isInLog: fs.readFileSync(rig.vault.layout.eventLog, 'utf8').includes(early),
        displaced: displaced.filter((name) => fs.existsSync(`${rig.vault.layout.staging}/${name}`)),
      }));
  });
  const answer = await rig.send({ type: 'accept', id: long });

  expect(displaced).toHaveLength(1);
  expect(await erasedMeanwhile).toEqual({ pending: [long], isInLog: false, displaced: [] });
  expect(answer.status).toBe('accepted');
  await rig.tidy();
  expect(notesOf(rig)).toEqual({ ...many('#new\n'), 'Early.md': 'leeks\n' });
  expect(remainsOf(rig, [long, early])).toEqual([]);
});
