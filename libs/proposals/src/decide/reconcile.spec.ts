import fc from 'fast-check';
import type { OnConflict, ReconcileResult } from '../answers';
import type { PassCursor } from '../commands';
import { append, edit, given, move, remove, write } from '../testing/memory-vault';

const LIST = 'one\ntwo\nthree\n';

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
  expect(vault.when({ type: 'accept', id: 'p1' }).error.code).toBe('storageFailed');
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

  fc.assert(
    fc.property(fc.array(step, { minLength: 4, maxLength: 25 }), onConflict, (steps, choice) => {
      const vault = given({ 'a.md': LIST, 'b.md': LIST });
      for (const each of steps) {
        if ('call' in each) vault.propose(each.call, { agentLabel: each.agentLabel });
        else if (each.text === null) delete vault.notes[each.path];
        else vault.notes[each.path] = each.text;
      }
      const untouched = [{ ...vault.notes }, vault.pending('other')];

      reconcile(vault, choice);
      const afterOne = vault.pending();
      const second = reconcile(vault, choice);

      expect([vault.notes, vault.pending('other')]).toEqual(untouched);
      expect(vault.pending()).toEqual(afterOne);
      expect(second.results.filter(({ outcome }) => outcome !== 'kept')).toEqual([]);
    }),
    { seed: 20301, numRuns: 400 },
  );
});
