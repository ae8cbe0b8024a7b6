import { cross, PATIENCE_MS, sample, sampleEachStep, seeded, upTo, useCases } from './cases';
import { Rehearsal } from './rehearsal';
import { type Crash, useRig } from './rig';
import { ON_EACH_FILE_SYSTEM } from './scenarios';
import { LOSSES } from './unsynced';
import { foldersOf } from './view';

jest.setTimeout(PATIENCE_MS);
const rig = useRig();
const runCases = useCases();

describe.each(ON_EACH_FILE_SYSTEM)('$scenario.name, on a file system $fileSystem', (setting) => {
  const share = setting.fileSystem !== 'ordinary' ? 0.03 : setting.scenario.isSampled ? 0.2 : 1;
  let rehearsal: Rehearsal;
  /** The last is after the last operation. */
  let steps: number[];

  beforeAll(async () => {
    rehearsal = await Rehearsal.of(rig, setting.scenario, setting.fileSystem);
    steps = upTo(rehearsal.steps.length + 1);
  });

  async function crashAt(at: number, crash: Crash, random: () => number) {
    const envelope = await rehearsal.stage();
    rig.onStep((step) => (step === at ? rig.kill() : undefined));
    const answer = await rig.deliver(envelope);
    await rig.settle();
    await rig.crash(crash, random);
    rehearsal.expectWholeNotes();
    return { envelope, answer };
  }

  async function survive({ at, crash }: { at: number; crash: Crash }, random: () => number) {
    const { envelope, answer } = await crashAt(at, crash, random);
    await rig.start();
    expect(foldersOf(rig)).toEqual(
      rehearsal.folders[rehearsal.expectTrue(answer) ? 'after' : 'before'],
    );
    await rehearsal.expectRecovered(envelope, answer);
  }

  test('happens once or not at all when the worker is killed at any step', () =>
    runCases('kills', sample(cross({ at: steps, crash: ['kill'] as const }), share), survive));

  test('happens once or not at all when the power is cut at any step', () => {
    const at = steps.filter((step) => rehearsal.steps[step]?.hasUnsynced ?? true);
    const some = share === 1 ? sampleEachStep : sample;
    return runCases('power cuts', some(cross({ at, crash: LOSSES }), share / 6), survive);
  });

  test('survives a second crash at any step of recovery', async () => {
    const cases: { first: { at: number; crash: Crash }; second: { step: number; crash: Crash } }[] =
      [];
    const firsts = cross({ at: steps, crash: ['kill', 'a seeded part'] as const });
    await runCases('', sample(firsts, share / 100), async (first, random) => {
      await crashAt(first.at, first.crash, random);
      let count = 0;
      rig.onStep(() => void (count += 1));
      await rig.start();
      const seconds = cross({ step: upTo(count + 1), crash: ['kill', 'a seeded part'] as const });
      cases.push(...sample(seconds, 0.1).map((second) => ({ first, second })));
    });
    await runCases('crashes during recovery', cases, async ({ first, second }, random) => {
      const { envelope, answer } = await crashAt(
        first.at,
        first.crash,
        seeded(JSON.stringify(first)),
      );
      rig.onStep((step) => (step === second.step ? rig.kill() : undefined));
      await rig.start();
      await rig.crash(second.crash, random);
      rehearsal.expectWholeNotes();
      await rig.start();
      await rehearsal.expectRecovered(envelope, answer);
    });
  });
});
