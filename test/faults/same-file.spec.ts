// A note stays the same file: for programs that have it open, and for its other names.
import fs from 'node:fs';
import { getAttrSync, setAttrSync } from 'fs-native-extensions';
import type { WriteCall } from '#proposals';
import { withOpen } from '../../apps/worker/src/disk/attributes';
import { cross, PATIENCE_MS, sampleEachStep, upTo, useCases } from './cases';
import { FILE_SYSTEMS, type FileSystem, systemError } from './faulty-disk';
import { HELPER, SCRIBE, useRig } from './rig';
import { LOSSES } from './unsynced';
import { notesOf, remainsOf, viewOf } from './view';

jest.setTimeout(PATIENCE_MS);
const rig = useRig();
const runCases = useCases();

const NOTES = { 'Log.md': 'one [[Oak]]\n', 'Oak.md': 'tree\n' };
const at = (path: string) => `${rig.root}/${path}`;
const live = (call: WriteCall) => rig.send({ type: 'write', principal: SCRIBE, call });
const append = (content: string, path = 'Log.md') =>
  ({ tool: 'append_to_note', path, content }) as const;
const move = (path: string, newPath: string) => ({ tool: 'move_note', path, newPath }) as const;
const together = (...steps): WriteCall => ({ tool: 'apply_changes', steps });
const cut = { tool: 'apply_edits', path: 'Log.md', edits: [{ oldText: 'one', newText: '1' }] };

async function accept(call: WriteCall) {
  const { id } = await rig.send({ type: 'write', principal: HELPER, call });
  return rig.send({ type: 'accept', id });
}

/** The calls, and then the path and the text that `Log.md` has. */
const CHANGES: [string, WriteCall[], string, string][] = [
  ['an append', [append('two')], 'Log.md', 'one [[Oak]]\ntwo\n'],
  ['an edit that shortens it', [cut as WriteCall], 'Log.md', '1 [[Oak]]\n'],
  ['a relink', [move('Oak', 'Elm')], 'Log.md', 'one [[Elm]]\n'],
  ['a move with new text', [together(cut, move('Log', 'a/Day'))], 'a/Day.md', '1 [[Oak]]\n'],
  ['two edits in a second', [append('two'), cut as WriteCall], 'Log.md', '1 [[Oak]]\ntwo\n'],
  ['an edit and then a move', [append('two'), move('Log', 'Day')], 'Day.md', 'one [[Oak]]\ntwo\n'],
  ['a delete', [{ tool: 'delete_note', path: 'Log' }], '.trash/Log.md', 'one [[Oak]]\n'],
  [
    'an edit and then a delete',
    [append('two'), { tool: 'delete_note', path: 'Log' }],
    '.trash/Log.md',
    'one [[Oak]]\ntwo\n',
  ],
];

/** Gives `Log.md` a tag and a name outside the vault. */
async function prepare(fileSystem?: FileSystem) {
  await rig.reset(NOTES, fileSystem);
  withOpen(at('Log.md'), 'r', (file) => setAttrSync(file, 'user.tag', Buffer.from('red')));
  const twin = `${rig.stateDir}/twin`;
  if (!fileSystem) fs.linkSync(at('Log.md'), twin);
  return { twin, birth: fs.statSync(at('Log.md'), { bigint: true }).birthtimeNs };
}

const tagOf = (path: string) =>
  withOpen(at(path), 'r', (file) => `${getAttrSync(file, 'user.tag')}`);

describe.each(CHANGES)('after %s', (_, calls, path, text) => {
  test('a note has its attributes at once, and soon its other name and creation time', async () => {
    const { twin, birth } = await prepare();
    for (const call of calls) await accept(call);
    expect(tagOf(path)).toBe('red');
    const { writers } = viewOf(rig);

    await rig.tidy();

    expect(fs.statSync(at(path), { bigint: true }).birthtimeNs).toBe(birth);
    expect([notesOf(rig)[path], fs.readFileSync(twin, 'utf8')]).toEqual([text, text]);
    expect([tagOf(path), viewOf(rig).writers, remainsOf(rig, [])]).toEqual(['red', writers, []]);
  });

  test('a program that had the note open writes into it a day later, past a restart', async () => {
    await rig.reset(NOTES);
    const file = fs.openSync(at('Log.md'), 'a');
    for (const call of calls) await accept(call);
    await rig.settle();
    await rig.crash('everything');
    await rig.start();
    await rig.wait(86_400_000);
    fs.writeSync(file, 'mine\n');
    fs.closeSync(file);
    expect(notesOf(rig)[path]).toBe(`${text}mine\n`);
  });
});

describe.each(CHANGES.slice(0, 6))('the write-back after %s', (_, calls, path, text) => {
  async function run(onStep: Parameters<typeof rig.onStep>[0]) {
    const { twin } = await prepare();
    for (const call of calls) await accept(call);
    const before = viewOf(rig);
    await rig.wait(500);
    rig.onStep(onStep);
    await rig.tidy();
    return async () => {
      await rig.settle();
      expect([viewOf(rig), remainsOf(rig, [])]).toEqual([before, []]);
      expect([fs.readFileSync(twin, 'utf8'), fs.statSync(twin).ino]).toEqual([
        text,
        fs.statSync(at(path)).ino,
      ]);
    };
  }

  test('is finished after a crash or a fault at any step', async () => {
    let count = 0;
    await run(() => void (count += 1));
    const cases = cross({ at: upTo(count), trouble: ['kill', ...LOSSES, 'ENOSPC'] as const });
    await runCases(
      'interrupted write-backs',
      sampleEachStep(cases, 1 / 3),
      async ({ at, trouble }, random) => {
        const expectFinished = await run((step, { file }) => {
          if (step === at) return trouble === 'ENOSPC' ? systemError(trouble, file) : rig.kill();
        });
        if (trouble !== 'ENOSPC') await rig.crash(trouble, random).then(() => rig.start());
        expect(notesOf(rig)[path]).toBe(text);
        await expectFinished();
      },
    );
  });
});

test('a write-back that stopped in the middle of a character is finished', async () => {
  const { twin } = await prepare();
  await accept({ tool: 'write_note', path: 'Log', content: '园' });
  rig.onStep((_, { kind }) => (kind === 'overwrite' ? rig.kill() : undefined));
  await rig.tidy();
  expect(fs.statSync(twin).size).toBe(1);
  await rig.crash('kill').then(() => rig.start());
  await rig.settle();
  expect([fs.readFileSync(twin, 'utf8'), notesOf(rig)]).toEqual([
    '园',
    { ...NOTES, 'Log.md': '园' },
  ]);
});

test('a write-back that failed twice leaves no conflict copy after a power cut', async () => {
  const { twin } = await prepare();
  await accept(cut as WriteCall);
  rig.onStep((_, { kind, file }) => (kind === 'overwrite' ? systemError('EIO', file) : undefined));
  await rig.settle();
  await rig.crash('everything').then(() => rig.start());
  await rig.settle();
  const text = '1 [[Oak]]\n';
  expect([fs.readFileSync(twin, 'utf8'), notesOf(rig)]).toEqual([
    text,
    { ...NOTES, 'Log.md': text },
  ]);
});

test('a write into the original file at any step of its write-back is kept', async () => {
  const race = async (when: number) => {
    await rig.reset(NOTES);
    const file = fs.openSync(at('Log.md'), 'a');
    await live(cut as WriteCall);
    let count = 0;
    rig.onStep((step) => void (count++, step === when && fs.writeSync(file, 'mine\n')));
    await rig.settle();
    fs.closeSync(file);
    return count;
  };
  await runCases('racing saves', upTo(await race(-1)), async (when) => {
    await race(when);
    expect(Object.values(notesOf(rig)).join('')).toContain('mine\n');
  });
});

test('a save or a change of mode in the second after an accept goes into the original', async () => {
  const { twin } = await prepare();
  await accept(append('two'));
  fs.writeFileSync(at('Log.md'), 'saved\n');
  fs.chmodSync(at('Log.md'), 0o600);
  await rig.settle();
  expect(notesOf(rig)).toEqual({ ...NOTES, 'Log.md': 'saved\n' });
  expect([fs.readFileSync(twin, 'utf8'), fs.statSync(twin).mode & 0o777]).toEqual([
    'saved\n',
    0o600,
  ]);
});

test('a program that opens a note just after an accept, and writes on, gets one copy', async () => {
  await rig.reset(NOTES);
  await accept(append('two'));
  const file = fs.openSync(at('Log.md'), 'a');
  await rig.settle();
  for (const line of ['mine\n', 'more\n']) {
    fs.writeSync(file, line);
    await rig.wait(60_000);
  }
  fs.closeSync(file);
  await rig.crash('bytes');
  expect(Object.entries(notesOf(rig)).filter(([path]) => path !== 'Oak.md')).toEqual([
    [expect.stringMatching(/^Log \(conflict /), 'one [[Oak]]\ntwo\nmine\nmore\n'],
    ['Log.md', 'one [[Oak]]\ntwo\n'],
  ]);
});

test('a save that the note has too needs no copy, and survives a power cut', async () => {
  await rig.reset(NOTES);
  const file = fs.openSync(at('Log.md'), 'a');
  await accept(append('two'));
  fs.writeSync(file, 'mine\n');
  fs.closeSync(file);
  const saved = 'one [[Oak]]\nmine\n';
  rig.unsynced.changeBytes(at('Log.md'), () => fs.writeFileSync(at('Log.md'), saved), true);
  await rig.settle();
  await rig.crash('everything');
  expect(notesOf(rig)).toEqual({ ...NOTES, 'Log.md': saved });
});

test.each([
  ['is a conflict copy', false, [expect.stringMatching(/^Log \(conflict /), '.trash/Log.md']],
  ['is in the note alone once that is out of the trash', true, ['Log.md']],
])('a late write into a deleted note %s', async (_, restores, holders) => {
  await rig.reset(NOTES);
  const file = fs.openSync(at('Log.md'), 'a');
  await accept({ tool: 'delete_note', path: 'Log' });
  await rig.settle();
  if (restores) fs.renameSync(at('.trash/Log.md'), at('Log.md'));
  fs.writeSync(file, 'mine\n');
  fs.closeSync(file);
  await rig.settle();
  const notes = notesOf(rig);
  expect(Object.keys(notes).filter((path) => notes[path]!.includes('mine'))).toEqual(holders);
});

describe.each(FILE_SYSTEMS.slice(1))('on a file system %s', (fileSystem) => {
  test.each(cross({ call: [append('two'), move('Oak', 'Elm')], seconds: [0, 60] }))(
    'a save through a file that was open at $call.tool is kept after $seconds s',
    async ({ call, seconds }) => {
      await prepare(fileSystem);
      const file = fs.openSync(at('Log.md'), 'a');
      expect(await accept(call)).toMatchObject({ status: 'accepted' });
      await rig.wait(seconds * 1000);
      fs.writeSync(file, 'mine\n');
      fs.closeSync(file);
      await rig.settle();
      expect(Object.values(notesOf(rig))).toContain('one [[Oak]]\nmine\n');
      expect(tagOf('Log.md')).toBe('red');
    },
  );

  test('a note with a second name is refused', async () => {
    await prepare(fileSystem);
    fs.linkSync(at('Log.md'), `${rig.stateDir}/twin`);
    expect((await accept(append('two'))).error.message).toContain('Log.md has another hard link');
    expect(notesOf(rig)).toEqual(NOTES);
  });
});

describe('a read-only note', () => {
  beforeEach(async () => {
    await rig.reset({ ...NOTES, 'a/In.md': '[up](../Oak.md)\n' });
    for (const path of ['Log.md', 'a/In.md']) fs.chmodSync(at(path), 0o444);
  });

  test.each([
    ['an edit', append('two')],
    ['a changeset', together(append('two', 'Oak'), append('two'))],
    ['a move with new text', together(cut, move('Log', 'Day'))],
  ])('refuses %s, live or accepted', async (_, call) => {
    const before = notesOf(rig);
    for (const send of [live, accept]) {
      expect((await send(call)).error.message).toBe('Nothing was changed: Log.md is read-only.');
    }
    expect(notesOf(rig)).toEqual(before);
  });

  test('keeps its links when a note moves, and is reported', async () => {
    expect((await accept(move('Oak', 'Elm'))).skipped.sort()).toEqual(['Log.md', 'a/In.md']);
    expect(notesOf(rig)['Log.md']).toBe(NOTES['Log.md']);
  });

  test('moves with its folder, keeps its links, and is reported', async () => {
    expect((await accept(move('a/', 'b/c'))).skipped).toEqual(['b/c/In.md']);
    expect(notesOf(rig)['b/c/In.md']).toBe('[up](../Oak.md)\n');
  });
});
