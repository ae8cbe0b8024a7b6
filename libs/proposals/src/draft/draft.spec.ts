import type { StepCall } from '../commands';
import { LIMITS } from '../limits';
import {
  append,
  changeset,
  edit,
  given,
  move,
  refusedWith,
  remove,
  retag,
  retitle,
  write,
} from '../testing/memory-vault';
import { SAVED } from '../testing/reviewed';

const changesOf = (stored: any) => stored.changes ?? [stored];

const NOTES = { 'A.md': '# Top\na #old\n', 'B.md': '[[A#Top]]\n', 'F/C.md': 'c #old/x\n' };
const A = NOTES['A.md'];

function stored(notes: Record<string, string>, ...steps: StepCall[]) {
  const vault = given(notes);
  const answer = vault.propose(changeset(...steps));
  return vault.pending()[0] ?? answer;
}

describe('the net effect', () => {
  test.each<[string, StepCall[], object]>([
    [
      'create, move: a create',
      [write('N.md', 'n'), move('N.md', 'O.md')],
      { operation: 'create', path: 'O.md' },
    ],
    ['create, delete: nothing', [write('N.md', 'n'), remove('N.md')], { status: 'unchanged' }],
    ['there and back: nothing', [move('F/', 'G'), move('G/', 'F')], { status: 'unchanged' }],
    [
      'two moves: one',
      [move('A.md', 'X.md'), move('X.md', 'F/')],
      { operation: 'move', newPath: 'F/X.md', after: A },
    ],
    [
      'delete, create: a modify',
      [remove('A.md'), write('A.md', 'n')],
      { operation: 'modify', before: A, after: 'n' },
    ],
    [
      'edit, delete: a delete',
      [append('A.md', 'x'), remove('A.md')],
      { operation: 'delete', before: A },
    ],
    [
      'edit, move: a move with new text',
      [append('A.md', 'x'), move('A.md', 'X.md')],
      { changes: [{ operation: 'move', after: `${A}x\n` }] },
    ],
    [
      'a swap: two moves',
      [move('A.md', 'T.md'), move('B.md', 'A.md'), move('T.md', 'B.md')],
      {
        changes: [
          { path: 'A.md', newPath: 'B.md' },
          { newPath: 'A.md', after: '[[B#Top]]\n' },
        ],
      },
    ],
    [
      'a step sees rewritten links',
      [move('A.md', 'X.md'), edit('B.md', '[[X', '![[X')],
      { changes: [{ path: 'A.md' }, { after: '![[X#Top]]\n' }] },
    ],
    [
      'a link to a later note follows it',
      [append('B.md', '[[N]]'), write('N.md', ''), move('N.md', 'O.md')],
      { changes: [{ after: '[[A#Top]]\n[[O]]\n' }, { path: 'O.md' }] },
    ],
    [
      'a redirect follows its note',
      [remove('B.md', 'A.md'), move('A.md', 'X.md')],
      { redirects: [{ path: 'B.md', redirectTo: 'X.md' }] },
    ],
    [
      'two heading renames: one',
      [retitle('A.md', 'Top', 'Mid'), retitle('A.md', 'Mid', 'End')],
      { changes: [{ path: 'A.md' }], headings: [{ heading: 'Top', newHeading: 'End' }] },
    ],
    [
      'two folder moves: one',
      [move('F/', 'G/'), move('G/', 'H/I')],
      { changes: [{ newPath: 'H/I/C.md' }], folders: [{ path: 'F', newPath: 'H/I' }] },
    ],
    [
      'a tag in one folder',
      [retag('OLD', 'new', 'F')],
      { operation: 'modify', after: 'c #new/x\n' },
    ],
    [
      'a tag in moved and new notes',
      [
        move('F/', 'G'),
        write('G/N.md', '#old'),
        retag('old', 'mid', 'G'),
        retag('mid', 'new', 'G'),
      ],
      { changes: [{ after: 'c #new/x\n' }, { after: '#new' }] },
    ],
  ])('%s', (_name, steps, expected) => {
    expect(stored(NOTES, ...steps)).toMatchObject(expected);
  });

  test.each([[['R/a.md']], [['R/a.md', 'R/b.md']]])(
    'a redirect from a note that never existed edits no link in the read-only %j',
    (paths) => {
      const vault = given({ 'R/a.md': '[[Ghost0]]', 'R/b.md': '[[Ghost1]]' });
      vault.agent('writer');
      vault.keys.get('writer')!.rules = [{ folder: 'R', access: 'read' }];
      const steps = paths.flatMap((to, n) => [
        write(`Ghost${n}.md`, ''),
        remove(`Ghost${n}.md`, to),
      ]);
      expect(vault.propose(changeset(...steps))).toEqual(refusedWith('forbidden'));
    },
  );

  test('links follow among many notes of one name', () => {
    const notes = Array.from({ length: 30 }, (_, n) => [`F${n}/index.md`, `[[F${n + 1}/index]]`]);
    const steps = [move('F1/', 'G'), append('F0/index.md', '[[F2/index]]'), move('F2/', 'H')];
    expect(
      changesOf(stored(Object.fromEntries(notes), ...steps)).map(({ after }) => after),
    ).toEqual(['[[H/index]]', '[[G/index]]\n[[H/index]]\n', '[[F3/index]]']);
  });

  test.each(SAVED)('notes saved with %s change only in what is renamed', (_name, saved) => {
    const notes = {
      'Thé.md': saved('# Été\né [[#Été]] #café\n'),
      'B.md': saved('#café é\n[[Thé#Été]]\n'),
    };
    const steps = [
      retitle('Thé.md', 'Été', 'Summer'),
      retag('café', 'bar'),
      move('Thé.md', 'Tea.md'),
    ];
    expect(changesOf(stored(notes, ...steps)).map(({ after }) => after)).toEqual([
      saved('# Summer\né [[#Summer]] #bar\n'),
      saved('#bar é\n[[Tea#Summer]]\n'),
    ]);
  });
});

describe('a refused step files nothing', () => {
  test.each<[StepCall, StepCall, string, string?]>([
    [move('A.md', 'X.md'), append('A.md', 'x'), 'noteNotFound', 'has moved it. Use X.md.'],
    [remove('A.md'), remove('B.md', 'A.md'), 'noteNotFound', 'has deleted it.'],
    [move('F/', 'G'), remove('F/'), 'noteNotFound', 'has moved it. Use G/.'],
    [move('F/', 'G'), remove('G.md'), 'noteNotFound', 'G/ is a folder'],
    [move('F/', 'G'), remove('F.md'), 'noteNotFound', 'Find it with'],
    [write('N.md', ''), move('A.md', 'n.md'), 'destinationOccupied'],
    [write('N.md', ''), move('F/', 'F/G/'), 'invalidPath'],
    [write('N.md', ''), remove('/'), 'invalidPath'],
    [write('N.md', ''), remove('A.md', 'A.md'), 'invalidArguments'],
    [write('A.md', 'x'), { ...remove('A.md'), ifVersion: 'v:x' } as StepCall, 'contentDrifted'],
  ])('%j, then %j', (first, second, code, hint = '') => {
    const { error } = stored(NOTES, first, second);
    expect(error).toMatchObject({ code, step: 1 });
    expect(error.hint ?? '').toContain(hint);
  });

  test('the size limit counts a moved text twice and a deleted one once, as they are stored', () => {
    const text = 'é'.repeat(LIMITS.noteBytes / 2);
    const notes = Object.fromEntries([...'1234567'].map((name) => [`F/${name}.md`, text]));
    expect(stored(notes, move('F/', 'G'))).toEqual(refusedWith('tooLarge'));
    expect(stored(notes, remove('F/')).operation).toBe('changeset');
  });
});

describe('building on a pending proposal', () => {
  const FIRST = changeset(write('N.md', '# New\n#old\n'), move('F/', 'G'), append('A.md', 'more'));

  test.each([
    write('O.md', 'o'),
    edit('A.md', 'more', 'less'),
    { tool: 'update_frontmatter', path: 'N.md', set: { a: 1 } } as StepCall,
    move('G/', 'H'),
    remove('A.md', 'N.md'),
    retitle('A.md', 'Top', 'End'),
    retag('old', 'new'),
  ])('amending with %j is the same as one call with all the steps', (step) => {
    const [vault, atOnce] = [given(NOTES), given(NOTES)];
    const { id } = vault.propose(FIRST, { reason: 'One' });

    vault.propose(step, { amend: id, reason: 'Two' });

    atOnce.propose(changeset(...(FIRST as { steps: StepCall[] }).steps, step));
    expect(vault.pending()).toMatchObject([{ reason: 'One\nTwo' }]);
    expect(changesOf(vault.pending()[0]!)).toEqual(changesOf(atOnce.pending()[0]!));
  });

  test.each([
    append('N.md', 'x'),
    edit('A.md', 'more', 'less'),
    move('B.md', 'F/C.md'),
    move('G/', 'H'),
    remove('B.md', 'N.md'),
  ])('%j is refused with a hint that works, to the owner alone', (step) => {
    const vault = given(NOTES);
    const { id } = vault.propose(FIRST);
    expect(vault.propose(step, { agentLabel: 'other' }).error.hint ?? '').not.toContain(id);
    expect(vault.propose(step).error.hint).toMatch(new RegExp(`${id}.* as amend`));
    expect(vault.propose(step, { amend: id }).status).toBe('proposed');
  });

  test('an agent at its limit of pending bytes can still shrink a proposal', () => {
    const vault = given(NOTES);
    const { id } = vault.propose(FIRST);
    vault.disk.pendingBytes = LIMITS.pendingBytesPerAgent;
    expect(vault.propose(append('N.md', 'x'), { amend: id })).toEqual(
      refusedWith('tooManyProposals'),
    );
    expect(vault.propose(remove('N.md'), { amend: id }).status).toBe('proposed');
  });

  test('a stale draft can be built on, but not in its stale note', () => {
    const vault = given(NOTES);
    const { id } = vault.propose(FIRST);
    vault.notes['A.md'] = 'saved';
    expect(vault.propose(append('N.md', 'x')).error.hint).toContain('as amend');
    expect(vault.propose(append('A.md', 'x'), { amend: id }).error).toMatchObject({
      code: 'contentDrifted',
      hint: expect.stringContaining('reconcile_my_proposals'),
    });
  });
});
