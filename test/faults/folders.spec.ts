// Folders are made, moved and deleted as if the person had done it.
import fs from 'node:fs';
import type { WriteCall } from '#proposals';
import { attributesAt, setAttributes, withOpen } from '../../apps/worker/src/disk/attributes';
import { saveFiles } from '../system/files';
import { cross, PATIENCE_MS, sampleEachStep, upTo, useCases } from './cases';
import { CRASHES, HELPER, SCRIBE, useRig } from './rig';
import { notesOf, remainsOf } from './view';

jest.setTimeout(PATIENCE_MS);
const rig = useRig();
const runCases = useCases();

const at = (path: string) => `${rig.root}/${path}`;
const live = (call: WriteCall) => rig.send({ type: 'write', principal: SCRIBE, call });
const move = (path: string, newPath: string) => ({ tool: 'move_note', path, newPath }) as const;
const remove = (path: string) => ({ tool: 'delete_note', path }) as const;
const create = (path: string) => ({ tool: 'write_note', path, content: 'new\n' }) as const;
const modeOf = (path: string) => fs.statSync(at(path)).mode & 0o7777;

/** Every file, symlink and empty folder, with its content or target. */
function treeOf(folder = ''): Record<string, string> {
  const entries = fs.readdirSync(at(folder), { withFileTypes: true });
  if (entries.length === 0) return { [folder]: '' };
  const trees = entries.map((entry) => {
    const path = folder + entry.name;
    if (entry.isDirectory()) return path === '.lettuce' ? {} : treeOf(`${path}/`);
    return {
      [path]: entry.isFile() ? fs.readFileSync(at(path), 'utf8') : fs.readlinkSync(at(path)),
    };
  });
  return Object.assign({}, ...trees);
}

/** As Linux stores `u::rwx,u:1001:rwx,g::---,m::rwx,o::---`. */
const ACL = Buffer.from(
  '02000000' + '01000700ffffffff02000700e903000004000000ffffffff10000700ffffffff20000000ffffffff',
  'hex',
).toString('base64');

function share(folder: string) {
  const owner = process.getuid?.() === 0 ? { uid: 1234, gid: 5678 } : undefined;
  const extended = {
    'system.posix_acl_default': ACL,
    'system.posix_acl_access': ACL,
    'user.a': '',
  };
  withOpen(at(folder), 'r', (open) => setAttributes(open, { mode: 0o2770, owner, extended }));
}

(process.platform === 'linux' ? describe : describe.skip)('a folder with an ACL and setgid', () => {
  beforeEach(async () => {
    await rig.reset({ 'Team/Plan.md': 'plan\n', 'Team/In/a.md': 'a\n', 'Open/b.md': 'b\n' });
    share('Team');
  });

  test.each(['Team/', 'Team/New/Deep/', 'Open/'])('a new note in %s inherits', async (folder) => {
    await live(create(`${folder}New`));
    fs.mkdirSync(at(folder.replace('New', 'Own')), { recursive: true });
    const byHand = at(`${folder.replace('New', 'Own')}By hand.md`);
    fs.writeFileSync(byHand, '');
    expect(attributesAt(at(`${folder}New.md`))).toEqual(attributesAt(byHand));
    expect(Object.keys(treeOf()).filter((path) => path.includes('/.'))).toEqual([]);
  });

  test('an edited note takes on no ACL from the staging folder', async () => {
    share('.lettuce/staging');
    const before = attributesAt(at('Open/b.md'));
    await live({ tool: 'append_to_note', path: 'Open/b', content: 'more' });
    expect(attributesAt(at('Open/b.md'))).toEqual(before);
  });

  test.each([
    [move('Team/', 'Open/Crew'), 'Open/Crew'],
    [remove('Team/'), '.trash/Team'],
  ])('keeps them through $tool', async (call, place) => {
    const before = ['Team', 'Team/In'].map((path) => attributesAt(at(path)));
    await live(call);
    expect([place, `${place}/In`].map((path) => attributesAt(at(path)))).toEqual(before);
  });

  test('passes them to a note that is made in it as it moves', async () => {
    await live({ tool: 'apply_changes', steps: [move('Team/', 'Crew'), create('Crew/New')] });
    fs.writeFileSync(at('Crew/By hand.md'), '');
    expect(attributesAt(at('Crew/New.md'))).toEqual(attributesAt(at('Crew/By hand.md')));
  });

  test('takes them along when it changes places with another', async () => {
    const [team, open] = ['Team', 'Open'].map((path) => attributesAt(at(path)));
    const steps = [move('Team/', 'Spare'), move('Open/', 'Team'), move('Spare/', 'Open')];
    await live({ tool: 'apply_changes', steps });
    expect(['Team', 'Open'].map((path) => attributesAt(at(path)))).toEqual([open, team]);
  });

  test('has them again after a rollback', async () => {
    const before = attributesAt(at('Team'));
    rig.onStep((step) => void (step === 0 && fs.appendFileSync(at('Team/Plan.md'), 'saved')));
    expect((await live(move('Team/', 'Crew'))).error.code).toBe('contentDrifted');
    expect(attributesAt(at('Team'))).toEqual(before);
  });
});

test('what is deleted from a private folder is private in the trash', async () => {
  const notes = ['Own/a.md', 'Own/Deep/b.md', 'Own/Sub/c.md', 'Open/d.md', '.trash/Own/old.md'];
  await rig.reset(Object.fromEntries(notes.map((path) => [path, ''])));
  for (const folder of ['.trash', '.trash/Own', 'Open']) fs.chmodSync(at(folder), 0o755);
  fs.chmodSync(at('Own'), 0o700);
  for (const path of ['Own/a', 'Own/Deep/b', 'Own/Sub/', 'Open/d']) await live(remove(path));
  expect(Object.keys(treeOf('.trash/')).sort()).toEqual(
    ['Own 2/Sub/c.md', 'Own 2/a.md', 'Own 2/b.md', 'Own/old.md', 'd.md'].map((p) => `.trash/${p}`),
  );
  expect(['.trash', '.trash/Own 2'].map(modeOf)).toEqual([0o755, 0o700]);
});

test('the first delete in a private vault is private in the trash too', async () => {
  await rig.reset({ 'Own/a.md': '' });
  for (const folder of ['', 'Own']) fs.chmodSync(at(folder), 0o700);
  await live(remove('Own/a'));
  expect([treeOf('.trash/'), modeOf('.trash/Own')]).toEqual([{ '.trash/Own/a.md': '' }, 0o700]);
});

describe('a folder with dot files, symlinks and odd names', () => {
  const FILES = {
    'n.md': 'note\n',
    'map.png': 'map',
    '.gitignore': '*\n',
    '.assets/deep/p.png': 'png',
    'a\\b.md': 'odd\n',
    'c\nd/e.md': 'odder\n',
    'Only/.keep': '',
  };
  const treeAt = (folder: string) => {
    const all = Object.entries({ ...FILES, link: 'n.md', broken: 'nowhere', '.empty/': '' });
    return Object.fromEntries(all.map(([path, text]) => [`${folder}/${path}`, text]));
  };

  async function propose(call: WriteCall) {
    await rig.reset(Object.fromEntries(Object.entries(FILES).map(([p, text]) => [`P/${p}`, text])));
    fs.symlinkSync('n.md', at('P/link'));
    fs.symlinkSync('nowhere', at('P/broken'));
    fs.mkdirSync(at('P/.empty'));
    const { id } = await rig.send({ type: 'write', principal: HELPER, call });
    return () => rig.send({ type: 'accept', id });
  }

  test.each([
    [move('P/', 'Q/R'), 'Q/R'],
    [move('P/', 'p'), 'p'],
    [remove('P/'), '.trash/P'],
  ])('goes whole to its place by $tool', async (call, place) => {
    const accept = await propose(call);
    expect(await accept()).toMatchObject({ status: 'accepted' });
    await rig.settle();
    expect([treeOf(), remainsOf(rig, [])]).toEqual([treeAt(place), []]);
  });

  test('stays whole if one of those names is taken at the destination', async () => {
    const accept = await propose(move('P/', 'Q'));
    saveFiles(rig.root, { 'Q/.gitignore': 'other\n' });
    expect((await accept()).error).toMatchObject({
      code: 'destinationOccupied',
      message: expect.stringContaining('Q/.gitignore'),
    });
    await rig.settle();
    expect(treeOf()).toEqual({ ...treeAt('P'), 'Q/.gitignore': 'other\n' });
  });

  test('is whole in one place after a crash at any step of its move', async () => {
    let count = 0;
    const rehearse = await propose(move('P/', 'Q'));
    rig.onStep(() => void (count += 1));
    await rehearse();
    const cases = cross({ at: upTo(count), crash: CRASHES });
    await runCases('crashes in a folder move', sampleEachStep(cases, 0.3), async (each, random) => {
      const accept = await propose(move('P/', 'Q'));
      rig.onStep((step) => (step === each.at ? rig.kill() : undefined));
      await accept();
      await rig.crash(each.crash, random);
      await rig.start();
      await rig.settle();
      expect(treeOf()).toEqual(treeAt(rig.vault.proposals.pending().length > 0 ? 'P' : 'Q'));
    });
  });
});

describe('git clean -fdx during an accept', () => {
  const NOTES = { 'P/a.md': 'a\n', 'P/b.md': '[top](../Top.md)\n', 'P/c.png': 'c', 'P/.keep': 'k' };
  const FIRST = { ...NOTES, 'Top.md': 'top\n' };
  const steps = [
    { tool: 'append_to_note', path: 'Top', content: 'more' } as const,
    move('P/', 'Q/R'),
  ];

  /** Removes what Git does not track before the step `when`, and gives the worker's operations. */
  async function cleanAt(when: number, restores: boolean) {
    await rig.reset(FIRST);
    fs.chmodSync(at('P/a.md'), 0o600);
    const call = { tool: 'apply_changes', steps } as const;
    const { id } = await rig.send({ type: 'write', principal: HELPER, call });
    const kinds: string[] = [];
    rig.onStep((step, { kind }) => {
      kinds.push(kind);
      if (step !== when) return;
      for (const path of ['.lettuce', 'Q']) fs.rmSync(at(path), { recursive: true, force: true });
      if (restores) saveFiles(rig.root, NOTES);
    });
    await rig.send({ type: 'accept', id });
    rig.onStep();
    await rig.settle();
    return kinds;
  }

  test('at any step leaves the files as they were, with no copy of one that Git restores', async () => {
    const last = (await cleanAt(-1, false)).lastIndexOf('link');
    const cases = cross({ when: upTo(last + 1), restores: [false, true] });
    await runCases('cleans', cases, async ({ when, restores }) => {
      await cleanAt(when, restores);
      expect([notesOf(rig)['Top.md'], treeOf()]).toEqual(['top\n', FIRST]);
      if (!restores) expect(modeOf('P/a.md')).toBe(0o600);
    });
  });
});
