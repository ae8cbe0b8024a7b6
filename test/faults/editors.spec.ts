import { cross, PATIENCE_MS, sample, upTo, useCases } from './cases';
import { AT_ONCE, type Race, runRace, WAYS } from './editor';
import { FILE_SYSTEMS } from './faulty-disk';
import { Rehearsal } from './rehearsal';
import { CRASHES, useRig } from './rig';
import { scenarioOf, SCENARIOS } from './scenarios';
import { remainsOf, viewOf } from './view';

jest.setTimeout(PATIENCE_MS);
const rig = useRig();
const runCases = useCases();

type Outcome = Awaited<ReturnType<typeof runRace>>;

const LINKING = 'Log/Day.md';

const settings = SCENARIOS.flatMap((scenario) =>
  cross({ scenario: [scenario], note: scenario.edited ?? [] }),
);

describe.each(settings)('$note, saved during $scenario.name,', ({ scenario, note }) => {
  let rehearsal: Rehearsal;
  let steps: number[];

  beforeAll(async () => {
    rehearsal = await Rehearsal.of(rig, scenario);
    steps = upTo(rehearsal.steps.length);
  });

  /** Returns the number of steps that the worker took. */
  async function race(each: Race, random: () => number, of = rehearsal) {
    const outcome = await runRace(rig, await of.stage(), note, each, random);
    expectKept(outcome, of, each.way);
    return outcome.count;
  }

  function expectKept(outcome: Outcome, of: Rehearsal, way: string) {
    const { before, after } = of;
    const { lines, foundNoNote, answer } = outcome;
    const { notes, proposals, locks } = viewOf(rig);
    const visible = Object.keys(notes).filter((path) => !path.startsWith('.'));
    const text = visible.map((path) => notes[path]).join('');
    for (const line of lines) expect(text).toContain(line);
    expect(remainsOf(rig, [])).toEqual([]);
    if (!scenario.changes) expect(proposals).toHaveLength(1);
    if (!scenario.changes || before.proposals.length === 0) return;

    const accepted = proposals.length === 0;
    if (answer) expect(accepted).toBe(!answer.error);
    expect(locks).toEqual((accepted ? after : before).locks);
    if (note !== LINKING) return;
    // Each copy of the note has its old links or its new ones, and the note itself the right ones.
    const withoutLines = (path: string) => notes[path]!.replace(/Typed.*\n/g, '');
    const copies = visible.filter((path) => path.startsWith('Log/Day (conflict '));
    for (const copy of copies) {
      expect([before.notes[note], after.notes[note]]).toContain(withoutLines(copy));
    }
    // Without an exchange the note is away for an instant. A new one made then keeps the name.
    if (foundNoNote && of !== rehearsal)
      return expect([withoutLines(note), copies.length]).toEqual(['', 1]);
    expect(withoutLines(note)).toBe((accepted ? after : before).notes[note]);
    // That editor may have opened the stand-in, which is gone by the time that it writes.
    if (way.endsWith('much later')) return;
    if (answer && lines.length === 1) expect(copies).toEqual([]);
  }

  const run = (kind: string, races: Race[], of?: Rehearsal) =>
    runCases(kind, races, async (each, random) => void (await race(each, random, of)));

  test('keeps a save at any step', () =>
    run('racing saves', sample(cross({ way: WAYS, at: steps }), 1 / 40)));

  test('keeps a save made while the worker is down', () => {
    const races = cross({ way: WAYS, at: ['while down'] as const, crashAt: steps, crash: CRASHES });
    return run('saves while down', sample(races, 1 / 600));
  });

  test('keeps a save at any step through a crash at any later step', () => {
    const races = cross({ way: WAYS, at: steps, crashAt: steps, crash: CRASHES });
    const later = races.filter(({ at, crashAt }) => crashAt >= at);
    return run('racing saves with a crash', sample(later, 1 / 25_000, 1 / 8));
  });

  test('keeps a late save through a crash at any step of rescuing it', async () => {
    // A missing sync shows only at one step and with one kind of loss, so one scenario tries all.
    const share = scenario === scenarioOf('a modify') ? 1 : 1 / 16;
    for (const way of WAYS.filter((each) => each.includes('after'))) {
      const count = await race({ way, at: 0 }, () => 0);
      // An editor that makes the note has the command refused, which takes fewer steps.
      const crashAt = upTo(count + 1).slice(
        count > rehearsal.answeredAt ? rehearsal.answeredAt : 0,
      );
      const races = cross({ way: [way], at: [0], crashAt, crash: CRASHES });
      await run('racing saves with a crash', sample(races, share));
    }
  });

  test.each(FILE_SYSTEMS.slice(1))('keeps a quick save on a file system %s', async (fileSystem) => {
    const of = await Rehearsal.of(rig, scenario, fileSystem);
    // Without links, nothing protects the instant between the check of a path and the rename to it.
    const at = upTo(of.steps.length).filter((step) => {
      const { kind, file } = of.steps[step]!;
      const isRenameToNote = kind === 'rename' && file === `${rig.root}/${note}`;
      return !(isRenameToNote && fileSystem === 'without exchange or links');
    });
    await run('racing saves', sample(cross({ way: AT_ONCE, at }), 1 / 100), of);
  });
});
