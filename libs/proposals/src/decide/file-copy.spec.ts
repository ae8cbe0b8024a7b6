import type { CopyEdit, CopyFiling } from '../copy-contract';
import { readProposal } from '../stored-proposal';
import { append, given, move, START, write } from '../testing/memory-vault';

const LIST = 'one\ntwo\nthree\nfour\nfive\n';

function copyOf(notes: Record<string, string>, mode: 'read' | 'propose' | 'write' = 'propose') {
  const vault = given(notes);
  const runPaths: string[] = [];
  /** An edit to a note that the copy has as the vault first had it. */
  const edit = (path: string, more: Partial<CopyEdit>): CopyEdit => ({
    ...{ path, newPath: path, isNote: true, seen: notes[path]!, originPath: path },
    ...more,
  });
  const file = (edits: CopyEdit[], more: Partial<CopyFiling> = {}) => {
    runPaths.push(...edits.map(({ path, newPath = path }) => newPath!));
    return vault.when(
      { type: 'fileCopy', edits, goneFolders: [], runPaths, ...more },
      vault.agent('writer', mode),
    );
  };
  const decide = (type: 'accept' | 'reject') => vault.when({ type, id: vault.pending()[0]!.id });
  return { ...vault, edit, file, decide };
}

const create = (newPath: string, content: string): CopyEdit => ({
  newPath,
  isNote: true,
  seen: '',
  content,
});

describe('links', () => {
  it('leaves those that work in the copy, and mends those that a move broke', () => {
    const copy = copyOf({ 'Oak.md': 'oak', 'Ash.md': 'ash', 'n.md': '[[Oak]] [[Ash]]' });
    copy.file([
      copy.edit('Oak.md', { newPath: 'Elm.md' }),
      copy.edit('Ash.md', { newPath: 'Yew.md' }),
    ]);
    const seen = '[[Elm]] [[Yew]]';
    copy.file([
      create('Oak.md', 'another oak'),
      copy.edit('n.md', { seen, origin: '[[Oak]] [[Ash]]', content: `${seen} [[Oak]] [[Ash]]` }),
    ]);
    copy.decide('accept');
    expect(copy.notes['n.md']).toBe('[[Elm]] [[Yew]] [[Oak]] [[Yew]]');
  });

  it('files only the move if the command has put the links right itself', () => {
    const copy = copyOf({ 'Oak.md': 'oak', 'n.md': '[[Oak]]' });
    copy.file([
      copy.edit('Oak.md', { newPath: 'Elm.md' }),
      copy.edit('n.md', { content: '[[Elm]]' }),
    ]);
    expect(copy.pending()).toMatchObject([
      { operation: 'move', path: 'Oak.md', newPath: 'Elm.md' },
    ]);
  });

  it('follow in a note that moves after the one it links to, as in a folder that is filed in parts', () => {
    const copy = copyOf({ 'A/Oak.md': 'oak', 'A/n.md': '[[A/Oak]]' });
    copy.file([copy.edit('A/Oak.md', { newPath: 'B/Oak.md' })]);
    copy.file([copy.edit('A/n.md', { newPath: 'B/n.md' })]);
    copy.decide('accept');
    expect(copy.notes).toEqual({ 'B/Oak.md': 'oak', 'B/n.md': '[[B/Oak]]' });
  });

  it('follow a later move from text that is already proposed', () => {
    const copy = copyOf({ 'Oak.md': 'oak' });
    copy.file([create('Memo.md', '[[Oak]]')]);
    copy.file([copy.edit('Oak.md', { newPath: 'Elm.md' })]);
    copy.file([copy.edit('Elm.md', { seen: 'oak', originPath: 'Oak.md', newPath: 'Yew.md' })]);
    copy.decide('accept');
    expect(copy.notes).toEqual({ 'Memo.md': '[[Yew]]', 'Yew.md': 'oak' });
  });
});

describe('a new file and a deleted one that are filed apart', () => {
  const first = { 'Oak.md': 'a tall oak' };
  const remove = { newPath: undefined };

  it.each([
    ['the copy', [0, 1, 2]],
    ['the delete', [2, 1, 0]],
  ])('are a move if they are alike, with %s first', (_name, order) => {
    const copy = copyOf(first);
    const edits = [
      create('Elm.md', 'a tall elm'),
      create('Memo.md', '[[Oak]] [[Elm]]'),
      copy.edit('Oak.md', remove),
    ];
    for (const at of order) copy.file([edits[at]!]);
    expect(copy.pending()[0]).toHaveProperty(
      'changes',
      expect.arrayContaining([expect.objectContaining({ path: 'Oak.md', newPath: 'Elm.md' })]),
    );
    copy.decide('accept');
    expect(copy.notes).toEqual({ 'Elm.md': 'a tall elm', 'Memo.md': '[[Elm]] [[Elm]]' });
  });

  it('stay apart if they are not', () => {
    const copy = copyOf(first);
    copy.file([create('Elm.md', 'another tree')]);
    copy.file([copy.edit('Oak.md', remove)]);
    expect(copy.pending()).toMatchObject([
      { changes: [{ operation: 'create' }, { operation: 'delete' }] },
    ]);
  });

  it('are an edit if one is renamed over the other', () => {
    const copy = copyOf(first);
    copy.file([create('draft.md', 'new')]);
    copy.file([
      copy.edit('Oak.md', remove),
      { path: 'draft.md', newPath: 'Oak.md', isNote: true, seen: 'new' },
    ]);
    expect(copy.pending()).toMatchObject([{ operation: 'modify', path: 'Oak.md', after: 'new' }]);
  });
});

describe('an edit that was made before the copy learnt of a decision', () => {
  const [first, second] = [`${LIST}six\n`, `${LIST}six\nseven\n`];
  it.each([
    ['accept', first],
    ['reject', LIST],
  ] as const)('is fresh after the %s', (decision, before) => {
    const copy = copyOf({ 'n.md': LIST });
    copy.file([copy.edit('n.md', { content: first })]);
    copy.decide(decision);
    copy.file([copy.edit('n.md', { seen: first, origin: LIST, content: second })]);
    expect(copy.pending()).toMatchObject([{ before, after: second }]);
  });

  it("keeps the command's earlier text when it conflicts with a save that was merged meanwhile", () => {
    const copy = copyOf({ 'n.md': LIST });
    copy.file([copy.edit('n.md', { content: first })]);
    copy.notes['n.md'] = LIST.replace('one', 'mine');
    copy.file([]);
    const content = first.replace('one', 'agent');
    copy.file([copy.edit('n.md', { seen: first, origin: LIST, content })]);
    expect(copy.pending()).toMatchObject([{ before: LIST, after: content }]);
  });
});

it('changes nothing when the same edits come again, as after a lost answer', () => {
  const copy = copyOf({ 'a.md': 'a', 'b.md': 'b', 'c.md': 'c' });
  const edits = [
    copy.edit('a.md', { newPath: undefined }),
    copy.edit('b.md', { newPath: 'B2.md', content: 'b2' }),
    copy.edit('c.md', { content: 'c2' }),
    create('d.md', 'd'),
  ];
  copy.file(edits);
  const filed = copy.pending();
  copy.file(edits, { runPaths: [] });
  expect(copy.pending()).toEqual(filed);
});

it('withdraws the proposal once the command has undone its work', () => {
  const copy = copyOf({ 'a.md': 'a', 'b.md': 'b' });
  copy.file([
    copy.edit('a.md', { newPath: undefined }),
    copy.edit('b.md', { newPath: 'c.md' }),
    create('d.md', 'd'),
  ]);
  copy.file([
    { path: 'd.md', isNote: true, seen: 'd' },
    copy.edit('c.md', { seen: 'b', originPath: 'b.md', newPath: 'b.md' }),
    create('a.md', 'a'),
  ]);
  expect(copy.pending()).toEqual([]);
});

it('waits for a save to end before merging it', () => {
  const copy = copyOf({ 'n.md': LIST });
  copy.notes['n.md'] = '';
  copy.savedAt.set('n.md', START - 100);
  expect(copy.file([copy.edit('n.md', { content: `${LIST}six\n` })]).waitMs).toBe(400);
  expect(copy.pending()).toMatchObject([{ before: LIST }]);
});

it('keeps what the same key has proposed through the tools in the meantime', () => {
  const copy = copyOf({ 'a.md': LIST, 'b.md': LIST });
  for (const path of ['a.md', 'b.md']) copy.propose(append(path, 'tool'));
  const [a, b] = copy.pending().map(({ after }: any) => after as string);
  copy.file([
    copy.edit('a.md', { content: LIST.replace('one', 'ONE') }),
    copy.edit('b.md', { content: LIST.replace('five\n', '5') }),
  ]);
  const afters = copy.pending().map(({ after }: any) => after);
  expect(afters).toContain(a!.replace('one', 'ONE'));
  expect(afters.filter((text) => text === b || text.includes('tool'))).toHaveLength(2);
  expect(afters.join()).toContain('four\n5');
});

describe('a change that a newer proposal covers in the copy is kept beside an edit', () => {
  const moved = { newPath: 'x.md', content: 'first' };
  const renamed = { path: 'n.md', newPath: 'a.md', isNote: true, seen: 'second' };

  it.each([
    ['to its source', moved, write('x.md', 'tool'), { content: 'second' }],
    ['made before the copy knew', {}, write('a.md', 'tool'), { seen: 'first', content: 'second' }],
    ['that creates its target', {}, move('a.md', 'b.md'), create('a.md', 'second')],
    ['that moves a pending file there', {}, move('a.md', 'b.md'), renamed],
  ])('%s', (_name, first, call, second) => {
    const copy = copyOf({ 'a.md': 'a' });
    const other = create('n.md', second === renamed ? 'second' : 'n');
    copy.file([copy.edit('a.md', { content: 'first', ...first }), other]);
    copy.propose(call);

    copy.file(['isNote' in second ? second : copy.edit('a.md', { origin: 'a', ...second })]);

    const changes = copy.pending().flatMap((stored) => readProposal(stored)?.changes ?? []);
    expect(changes.map(({ after }: any) => after.text)).toEqual(
      expect.arrayContaining(['first', 'second']),
    );
  });
});

it('proposes no move out of a folder that has become read-only since that move was rejected', () => {
  const copy = copyOf({ 'A/n.md': 'n' });
  copy.file([copy.edit('A/n.md', { newPath: 'n.md' })]);
  copy.decide('reject');
  copy.keys.get('writer')!.rules = [{ folder: 'A', access: 'read' }];
  const edit = copy.edit('n.md', { seen: 'n', originPath: 'A/n.md', content: 'more' });
  expect(copy.file([edit]).results).toMatchObject([{ outcome: 'refused' }]);
  expect(copy.pending()).toEqual([]);
});

it('applies at once for a write key, unless the note has changed or is locked', () => {
  const copy = copyOf({ 'a.md': LIST, 'b.md': LIST, 'c.md': LIST }, 'write');
  copy.notes['b.md'] = `${LIST}six\n`;
  copy.when({ type: 'lock', path: 'c.md' });
  const content = LIST.replace('one', 'ONE');
  const { results } = copy.file(
    ['a.md', 'b.md', 'c.md'].map((path) => copy.edit(path, { content })),
  );
  expect(results.map(({ outcome }: any) => outcome)).toEqual(['applied', 'proposed', 'proposed']);
  expect(copy.notes).toEqual({ 'a.md': content, 'b.md': `${LIST}six\n`, 'c.md': LIST });
});

it('refuses a name that differs from another only in case, and files the rest', () => {
  const copy = copyOf({ 'Oak.md': 'oak' });
  const { results } = copy.file([
    create('oak.md', 'x'),
    create('Elm.md', 'x'),
    create('elm.md', 'y'),
  ]);
  expect(results.map(({ outcome }: any) => outcome)).toEqual(['refused', 'proposed', 'refused']);
  expect(copy.pending()).toMatchObject([{ path: 'Elm.md' }]);
});

it('refuses each edit of a key that may only read', () => {
  const copy = copyOf({ 'n.md': 'n' }, 'read');
  expect(copy.file([copy.edit('n.md', { content: 'x' })]).results).toMatchObject([
    { outcome: 'refused' },
  ]);
  expect(copy.pending()).toEqual([]);
});
