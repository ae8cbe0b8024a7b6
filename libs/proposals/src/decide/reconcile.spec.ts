import fc from 'fast-check';
import type { OnConflict, ReconcileResult } from '../answers';
import type { PassCursor } from '../commands';
import {
  append,
  changeset,
  edit,
  given,
  move,
  refusedWith,
  remove,
  section,
  write,
} from '../testing/memory-vault';

const LIST = 'one\ntwo\nthree\n';

/** All the commands of one pass. */
function reconcile(vault: ReturnType<typeof given>, onConflict: OnConflict = 'keep') {
  const results: ReconcileResult[] = [];
  let slices = 0;
  let cursor: PassCursor | undefined;
  do {
    const slice = vault.when({ type: 'reconcile', agentLabel: 'writer', onConflict, cursor });
    results.push(...slice.results);
    cursor = slice.cursor;
    slices += 1;
  } while (cursor);
  return { results, slices };
}

test('a re-issue has a new id, the same owner, tool and reason, and the note as it is now', () => {
  const vault = given({ 'n.md': LIST });
  vault.propose(edit('n.md', 'one', 'ONE'), { reason: 'Louder' });
  vault.notes['n.md'] = `${LIST}four\n`;

  expect(reconcile(vault).results).toEqual([
    { id: 'p1', path: 'n.md', outcome: 'reissued', newId: 'p2' },
  ]);
  expect(vault.pending()).toMatchObject([
    {
      id: 'p2',
      agentLabel: 'writer',
      tool: 'apply_edits',
      reason: 'Louder',
      before: `${LIST}four\n`,
      after: 'ONE\ntwo\nthree\nfour\n',
    },
  ]);
});

test.each([
  [write('new.md', 'x'), { 'n.md': LIST, 'new.md': 'x' }, 'alreadyApplied', undefined],
  [write('new.md', 'x'), { 'n.md': LIST, 'new.md': 'y' }, 'withdrawn', 'targetAlreadyExists'],
  [remove('n.md'), {}, 'alreadyApplied', undefined],
  [remove('n.md'), { 'n.md': 'edited' }, 'withdrawn', 'contentDrifted'],
  [move('n.md', 'm.md'), { 'm.md': LIST }, 'alreadyApplied', undefined],
  [move('n.md', 'N.md'), { 'N.md': LIST }, 'alreadyApplied', undefined],
  [move('n.md', 'm.md'), { 'n.md': 'edited' }, 'reissued', undefined],
  [move('n.md', 'm.md'), { 'n.md': 'edited', 'm.md': '' }, 'withdrawn', 'contentDrifted'],
  [move('n.md', 'm.md'), { 'n.md': LIST, 'm.md': LIST }, 'withdrawn', 'destinationOccupied'],
  [edit('n.md', 'one', '1'), {}, 'withdrawn', 'sourceMissing'],
  [edit('n.md', 'one', '1'), { 'n.md': 'I\ntwo\nthree\n' }, 'withdrawn', 'contentDrifted'],
])('%j with the vault now %j is %s', (call, notes, outcome, staleReason) => {
  const vault = given({ 'n.md': LIST });
  vault.propose(call);
  delete vault.notes['n.md'];
  Object.assign(vault.notes, notes);

  const [result] = reconcile(vault, 'withdraw').results;

  expect([result?.outcome, result?.staleReason]).toEqual([outcome, staleReason]);
  expect(vault.pending()).toHaveLength(outcome === 'reissued' ? 1 : 0);
});

test('a note that cannot be read keeps its proposal, and does not stop the pass', () => {
  const vault = given({ 'shut.md': LIST, 'n.md': LIST });
  for (const path of ['shut.md', 'n.md']) vault.propose(edit(path, 'one', 'ONE'));
  vault.denied.add('shut.md');
  vault.notes['n.md'] += 'four\n';

  const { results } = reconcile(vault, 'withdraw');

  expect(results.map(({ outcome }) => outcome)).toEqual(['kept', 'reissued']);
  expect(vault.accept('p1').error.code).toBe('storageFailed');
});

test('proposals on a note that has grown huge get a command each', () => {
  const vault = given({ 'n.md': LIST });
  for (const word of ['one', 'two', 'three']) vault.propose(edit('n.md', word, 'x'));
  vault.notes['n.md'] = 'rewritten '.repeat(100_000);

  expect(reconcile(vault).slices).toBe(3);
});

test('two proposals that come to the same change are re-issued as one', () => {
  const vault = given({ 'n.md': LIST });
  for (const added of ['four\n', 'five\n']) {
    vault.propose(edit('n.md', 'one', 'ONE'));
    vault.notes['n.md'] += added;
  }

  expect(reconcile(vault).results.map(({ newId }) => newId)).toEqual(['p3', 'p3']);
  expect(vault.pending()).toHaveLength(1);
});

test('a long pass is many small commands, and visits each proposal once, oldest first', () => {
  const vault = given();
  const ids = Array.from({ length: 300 }, (_, n) => {
    vault.notes[`${n}.md`] = LIST;
    const { id } = vault.propose(edit(`${n}.md`, 'one', 'ONE'));
    vault.notes[`${n}.md`] += 'four\n';
    return id;
  });

  const { results, slices } = reconcile(vault);

  expect(results.map(({ id, outcome }) => [id, outcome])).toEqual(
    ids.map((id) => [id, 'reissued']),
  );
  expect(slices).toBe(15);
});

test("whatever happened before, a pass touches no note and no other's proposal, and a second changes nothing", () => {
  const path = fc.constantFrom('a.md', 'b.md', 'c.md');
  const word = fc.constantFrom('one', 'two', 'three', 'four');
  const text = fc.array(word, { maxLength: 6 }).map((words) => words.map((w) => `${w}\n`).join(''));
  const call = fc.oneof(
    fc.tuple(path, text).map(([p, content]) => write(p, content)),
    fc.tuple(path, word, word).map(([p, from, to]) => edit(p, from, to)),
    fc.tuple(path, word).map(([p, content]) => append(p, content)),
    fc.tuple(path, path).map(([p, to]) => move(p, to)),
    path.map(remove),
  );
  const step = fc.oneof(
    fc.record({ agentLabel: fc.constantFrom('writer', 'other'), call }),
    fc.record({ path, text: fc.option(text) }),
  );
  const onConflict = fc.constantFrom<OnConflict>('keep', 'withdraw');

  let reissues = 0;
  fc.assert(
    fc.property(fc.array(step, { minLength: 4, maxLength: 25 }), onConflict, (steps, choice) => {
      const vault = given({ 'a.md': LIST, 'b.md': LIST });
      for (const each of steps) {
        if ('call' in each) vault.propose(each.call, { agentLabel: each.agentLabel });
        else if (each.text === null) delete vault.notes[each.path];
        else vault.notes[each.path] = each.text;
      }
      const untouched = [{ ...vault.notes }, vault.pending('other')];

      reissues += reconcile(vault, choice).results.filter(({ newId }) => newId).length;
      const afterOne = vault.pending();
      const second = reconcile(vault, choice);

      expect([vault.notes, vault.pending('other')]).toEqual(untouched);
      expect(vault.pending()).toEqual(afterOne);
      expect(second.results.filter(({ outcome }) => outcome !== 'kept')).toEqual([]);
    }),
    { seed: 20301, numRuns: 400 },
  );
  expect(reissues).toBeGreaterThan(20);
});

describe('a stale proposal', () => {
  test('is amended in its other files, and stays stale', () => {
    const vault = given({ 'a.md': 'one\n', 'b.md': 'b\n', 'c.md': 'c\n', 'd.md': 'd\n' });
    const { id } = vault.propose(
      changeset(
        edit('a.md', 'one', 'two'),
        write('n.md', 'n\n'),
        remove('b.md', 'c.md'),
        move('d.md', 'e.md'),
      ),
    );
    Object.assign(vault.notes, { 'a.md': 'three\n', 'e.md': 'e\n' });
    delete vault.notes['c.md'];
    const { stale } = vault.accept(id).error;

    expect(vault.propose(append('a.md', 'x'), { amend: id })).toEqual(
      refusedWith('contentDrifted'),
    );
    const amended = vault.propose(append('n.md', 'more'), { amend: id });

    expect(amended.message).toContain('still stale in a.md and 2 more');
    expect(vault.accept(amended.id).error.stale).toEqual(stale);
    expect(vault.reconcile().results).toMatchObject([{ conflicts: ['a.md', 'b.md', 'd.md'] }]);
  });

  test.each([
    ['', '# Jobs\n- sow\n# Log\n'],
    ['# Log\n\n# Jobs  \n', '# Jobs\n- sow\n# Log\n'],
    ['\ufeff# Jobs\r\n# Log\r\n', '\ufeff# Jobs\r\n- sow\r\n# Log\r\n'],
    ['# Jobs\n- dig\n', undefined],
    ['- sow\n- sow\n', undefined],
  ])('that creates a note which has appeared as %j is refreshed to %j', (saved, after) => {
    const vault = given();
    vault.propose(write('n.md', '# Jobs\n- sow\n# Log\n'));
    vault.notes['n.md'] = saved;
    vault.reconcile();
    expect(vault.pending()).toMatchObject([
      after ? { operation: 'modify', before: saved, after } : { operation: 'create' },
    ]);
  });

  test('that creates a note is refreshed however its template composes accents', () => {
    const vault = given();
    vault.propose(write('n.md', '# Été\n- sow\n'));
    vault.notes['n.md'] = '# Été'.normalize('NFD');
    expect(vault.reconcile().results).toMatchObject([{ outcome: 'reissued' }]);
  });

  test.each([
    ['a line in another section', 'G.md', '# Mon\nm\nmine\n\n# Tue\n## Meals\n[[a]]\n', 'reissued'],
    ['other line ends', 'G.md', '# Mon\r\nm\r\n\r\n# Tue\r\n## Meals\r\n[[a]]\r\n', 'reissued'],
    ['a line at its end', 'G.md', '# Mon\nm\n\n# Tue\n## Meals\n[[a]]\nmine\n', 'kept'],
    ['a namesake above it', 'G.md', '# Mon\n## Meals\nm\n\n# Tue\n## Meals\n[[a]]\n', 'kept'],
    ['a namesake where it goes', 'P.md', '## Meals\np\n', 'kept'],
  ])('that moves a section, after a save of %s', (_, path, saved, outcome) => {
    const vault = given({ 'G.md': '# Mon\nm\n\n# Tue\n## Meals\n[[a]]\n', 'P.md': 'p\n' });
    vault.propose(section('G.md', 'Meals', 'P.md'));
    vault.notes[path] = saved;
    expect(vault.reconcile().results).toMatchObject([{ outcome }]);
  });

  test('never defines a footnote that a save has defined meanwhile', () => {
    const vault = given({ 'a.md': 'x\n\nz\n' });
    vault.propose(append('a.md', '\ny[^1]\n\n[^1]: two'));
    vault.propose(edit('a.md', 'z', 'z[^1]\n\n[^1]: three'));
    vault.notes['a.md'] = 'x[^1]\n\n[^1]: one\n\nz\n';
    expect(vault.reconcile().results).toMatchObject([{ outcome: 'reissued' }, { outcome: 'kept' }]);
    expect(vault.pending()[1]).toMatchObject({
      after: 'x[^1]\n\n[^1]: one\n\nz\n\ny[^2]\n\n[^2]: two\n',
    });
  });

  test.each([
    [
      'c.canvas',
      '{\n"nodes":[],\n\n"edges":[]\n}',
      '{\n"nodes":[],\n\n"edges":[{}]\n}',
      'reissued',
    ],
    ['v.base', 'a: 1\nb: 2\nc: 3\n', 'a: 1\nb: 2\nc: 3\nd: 4\n', 'kept'],
  ])('that edits %s is refreshed only if the result parses', (path, text, saved, outcome) => {
    const vault = given({ [path]: text });
    vault.propose(write(path, text.replace('[]', '[{}]').replace('a: 1', 'd: 0\na: 1')));
    vault.notes[path] = saved;
    expect(vault.reconcile().results).toMatchObject([{ outcome }]);
  });

  test('that edits a canvas conflicts if the two edits together break its JSON', () => {
    const canvas = (first: string, last: string) => `{"nodes":[\n${first}\n\n\n${last}]}`;
    const vault = given({ 'c.canvas': canvas('', '') });
    vault.propose(write('c.canvas', canvas('{"id":"1"}', '')));
    vault.notes['c.canvas'] = canvas('', '{"id":"2"}');
    expect(vault.reconcile().results).toMatchObject([{ conflicts: ['c.canvas'] }]);
  });

  test('that deletes a note is refreshed only if no more than its link targets have changed', () => {
    const link = 'See [[Oak]].\n';
    const vault = given({ 'a.md': link, 'b.md': link, 'c.md': '[x](https://a.example)' });
    for (const path of ['a.md', 'b.md', 'c.md']) vault.propose(remove(path));
    vault.notes['c.md'] = '[x](https://b.example)';
    Object.assign(vault.notes, { 'a.md': 'See [[Elm]].\n', 'b.md': 'See [[Elm]]!\n' });
    expect(vault.reconcile().results).toMatchObject([
      { outcome: 'reissued' },
      { outcome: 'kept' },
      { outcome: 'kept' },
    ]);
  });
});
