import type { StepCall } from '../commands';
import {
  append,
  changeset,
  given,
  move,
  refusedWith,
  remove,
  retitle,
  section,
  write,
} from '../testing/memory-vault';

const pathsIn = (vault: ReturnType<typeof given>, id: string) =>
  (vault.proposals.get(id) as any).changes.map(({ path }: any) => path);

const BASE = { 'v.base': 'filters: file.inFolder("Old")\n' };
const NOTES = {
  'a.md': 'a\n',
  'b.md': 'b\n',
  'Old/c.md': 'c\n',
  'Old/Café.md': 'd\n',
  'n.md': '[[a]]\n',
  's.md': '# Beds\nKale.\n',
};
const SWAP = [move('a.md', 'x.md'), move('b.md', 'a.md'), move('x.md', 'b.md')];

describe('a split', () => {
  const JOB = [...SWAP, move('Old/', 'New'), write('z.md', 'z\n')];

  test.each<[StepCall[], string[], string[]]>([
    [JOB, ['z'], ['z.md']],
    [[section('s.md', 'Beds', 'z.md')], ['z.md'], ['z.md']],
    [
      [move('Old/', 'New'), write('OLD/z.md', 'z\n'), append('b.md', '1')],
      ['OLD/z.md'],
      ['Old/Café.md', 'Old/c.md', 'OLD/z.md'],
    ],
    [JOB, ['a.md'], ['a.md', 'b.md']],
    [JOB, ['New/'], ['Old/Café.md', 'Old/c.md']],
    [JOB, ['old', 'z.md'], ['Old/Café.md', 'Old/c.md', 'z.md']],
    [JOB, ['New/Café.md'.normalize('NFD')], ['Old/Café.md']],
    [
      [write('z.md', 'z\n'), remove('a.md', 'z.md'), append('b.md', '1')],
      ['z.md'],
      ['z.md', 'a.md'],
    ],
    [[append('b.md', 'a'), remove('a.md', 'b.md')], ['a.md'], ['a.md']],
    [[append('n.md', '1'), ...JOB], ['n.md'], ['n.md', 'a.md', 'b.md']],
  ])(
    'in case %# picks what it names, and what cannot stand apart from that',
    (steps, paths, expected) => {
      const vault = given(NOTES);
      const { id, files } = vault.propose(changeset(...steps), { reason: 'Tidy' });
      const { timestamp } = vault.pending()[0]!;

      const { picked, rest } = vault.when({ type: 'split', id, paths });

      const filing = { agentLabel: 'writer', reason: 'Tidy', timestamp };
      expect(vault.pending()).toMatchObject([picked, rest].map((id) => ({ id, ...filing })));
      expect(pathsIn(vault, picked)).toEqual(expected);
      expect(pathsIn(vault, rest)).toHaveLength(files - expected.length);
      expect(vault.notes).toEqual(NOTES);
    },
  );

  test.each([
    [[], 'none of'],
    [['a.md'], 'all of'],
    [['a.md', 'n.md'], 'does not change n.md'],
    [['b.md'], 'cannot stand apart'],
  ])('of a chain of moves at %j is refused, and changes nothing', (paths, message) => {
    const vault = given(NOTES);
    const { id } = vault.propose(changeset(move('a.md', 'x.md'), move('b.md', 'a.md')));
    const { error } = vault.when({ type: 'split', id, paths });
    expect(error).toMatchObject({
      code: 'invalidArguments',
      message: expect.stringContaining(message),
    });
    expect(vault.pending()).toMatchObject([{ id }]);
  });

  test.each([
    [['Old/'], ['Old/Café.md', 'Old/c.md', 'v.base']],
    [['Old/Café.md'], ['Old/Café.md']],
  ])('at %j keeps a base with the folder that it follows', (paths, expected) => {
    const vault = given({ ...NOTES, ...BASE });
    const { id } = vault.propose(changeset(move('Old/', 'New'), append('b.md', '1')));
    expect(pathsIn(vault, vault.when({ type: 'split', id, paths }).picked)).toEqual(expected);
  });

  test.each([
    ['[[Oak]]', ['a/Oak.md', 'b/Elm.md']],
    ['[[a/Oak]]', ['a/Oak.md']],
  ])('keeps two moves together if %s would else get another spelling', (link, expected) => {
    const vault = given({ 'a/Oak.md': '', 'b/Elm.md': '', 'n.md': link });
    const { id } = vault.propose(
      changeset(move('a/Oak.md', 'c/Elm.md'), move('b/Elm.md', 'b/Ash.md'), write('z.md', '')),
    );
    const { picked } = vault.when({ type: 'split', id, paths: ['a/Oak.md'] });
    expect(pathsIn(vault, picked)).toEqual(expected);
  });

  test('keeps a renamed heading with the note that is deleted in favour of another', () => {
    const vault = given(NOTES);
    const steps = [retitle('s.md', 'Beds', 'Plots'), remove('s.md', 'a.md'), append('b.md', '1')];
    const { id } = vault.propose(changeset(...steps));
    const { picked } = vault.when({ type: 'split', id, paths: ['s.md'] });
    expect(vault.proposals.get(picked)).toMatchObject({ headings: [{ newHeading: 'Plots' }] });
  });

  test("is the person's alone", () => {
    const vault = given(NOTES);
    const { id } = vault.propose(changeset(...JOB));
    expect(vault.when({ type: 'split', id, paths: ['z.md'] }, vault.agent('writer'))).toEqual(
      refusedWith('forbidden'),
    );
  });
});

describe('withdrawing some files', () => {
  test("takes a withdrawn move and a heading's new name out of the other files' links", () => {
    const vault = given({ 'a.md': '# Bark\n', 'n.md': '[[a#Bark]]\n' });
    const { id } = vault.propose(
      changeset(append('n.md', '1'), retitle('a.md', 'Bark', 'Skin'), move('a.md', 'b.md')),
    );
    const { newId } = vault.withdraw(id, ['b.md']);
    vault.accept(newId);
    expect(vault.notes).toEqual({ 'a.md': '# Bark\n', 'n.md': '[[a#Bark]]\n1\n' });
  });

  test.each<[string, StepCall, string[]]>([
    ['a moved section', section('a.md', 'Bark', 'b.md'), ['a.md', 'b.md']],
    ['a section moved to a new note', section('a.md', 'Bark', 'c.md'), ['a.md', 'c.md']],
    ['a redirect', remove('a.md', 'b.md'), ['a.md']],
  ])("takes %s out of the other files' links", (_, step, paths) => {
    const links = '[[a#Bark]] [[a#^id]] [[b]] [[b#Leaf]]\n';
    const notes = { 'a.md': '# Bark\nx ^id\n', 'b.md': '# Leaf\n', 'n.md': links };
    const vault = given(notes);
    const { id } = vault.propose(changeset(step, append('n.md', '1')));
    const { newId } = vault.withdraw(id, paths);
    vault.accept(newId);
    expect(vault.notes).toEqual({ ...notes, 'n.md': `${links}1\n` });
  });

  test('leaves no base that follows a withdrawn folder', () => {
    const vault = given({ ...NOTES, ...BASE });
    const { id } = vault.propose(changeset(move('Old/', 'New'), append('b.md', '1')));
    expect(vault.withdraw(id, ['Old/']).error.message).toContain('v.base cannot stand without');
    expect(pathsIn(vault, vault.withdraw(id, ['Old/', 'v.base']).newId)).toEqual(['b.md']);
  });

  test("takes no others along, touches no other agent's, and with all of them leaves nothing", () => {
    const vault = given(NOTES);
    const { id } = vault.propose(changeset(...SWAP));
    expect(vault.withdraw(id, ['a.md'], 'other')).toEqual(refusedWith('proposalNotFound'));
    expect(vault.withdraw(id, [])).toEqual(refusedWith('invalidArguments'));
    expect(vault.withdraw(id, ['a.md', 'b.md'])).toEqual({ id, status: 'withdrawn' });
    expect(vault.pending()).toEqual([]);

    const chain = vault.propose(changeset(move('a.md', 'x.md'), write('a.md', 'new\n')));
    expect(vault.withdraw(chain.id, ['x.md'])).toEqual(refusedWith('invalidArguments'));
  });
});
