import type { StepCall } from '../commands';
import { LIMITS } from '../limits';
import { parseProposal, toStored } from '../stored-proposal';
import {
  append,
  changeset,
  edit,
  given,
  move,
  refusedWith,
  remove,
  write,
} from '../testing/memory-vault';
import { partVersion } from '../version';

const FERN = { 'Fern.md': 'shade\nwater\n' };

describe('proposing', () => {
  test('files the whole text before and after, and leaves the note alone', () => {
    const vault = given(FERN);

    const answer = vault.propose(edit('fern.md', 'shade', 'sun'), { reason: 'It moved' });

    expect(answer).toMatchObject({ status: 'proposed', id: 'p1', path: 'Fern.md', pending: [] });
    expect(vault.pending()).toEqual([
      {
        id: 'p1',
        timestamp: '2030-01-01T00:00:00.001Z',
        agentLabel: 'writer',
        tool: 'apply_edits',
        operation: 'modify',
        path: 'Fern.md',
        before: 'shade\nwater\n',
        after: 'sun\nwater\n',
        reason: 'It moved',
      },
    ]);
    expect(vault.notes).toEqual(FERN);
  });

  test.each([
    [write('Moss.md', ''), { operation: 'create', before: null, after: '' }],
    [remove('Fern.md'), { operation: 'delete', before: FERN['Fern.md'], after: null }],
    [move('Fern.md', 'fern.md'), { operation: 'move', newPath: 'fern.md', after: FERN['Fern.md'] }],
    [append('Fern.md', 'mist'), { operation: 'modify', args: { content: 'mist' } }],
  ])('%j is stored as %j', (call, stored) => {
    const vault = given(FERN);
    vault.propose(call);
    expect(vault.pending()).toMatchObject([stored]);
  });

  test.each([write('Fern.md', FERN['Fern.md']), move('Fern.md', 'Fern.md')])(
    '%j changes nothing, so nothing is filed',
    (call) => {
      const vault = given(FERN);
      expect(vault.propose(call).status).toBe('unchanged');
      expect(vault.pending()).toEqual([]);
    },
  );

  test("a retry gets the first proposal's id, but another agent gets its own", () => {
    const vault = given(FERN);
    vault.propose(write('Fern.md', 'x'));

    expect(vault.propose(write('Fern.md', 'x'))).toMatchObject({ id: 'p1', pending: [] });
    expect(vault.propose(write('Fern.md', 'x'), { agentLabel: 'other' })).toMatchObject({
      id: 'p2',
      pending: [],
    });
  });

  test("a second proposal on a note starts from the disk, and is told of the agent's first", () => {
    const vault = given(FERN);
    vault.propose(edit('Fern.md', 'shade', 'sun'));

    expect(vault.propose(edit('Fern.md', 'water', 'mist')).pending).toEqual(['p1']);
    expect(vault.proposals.get('p2')?.after).toBe('shade\nmist\n');
  });

  test('a note that exists only as a pending create is not found, and the hint says why', () => {
    const vault = given();
    vault.propose(write('Moss.md', 'soft'));

    const { error } = vault.propose(append('Moss.md', 'green'));

    expect(error).toMatchObject({ code: 'noteNotFound', hint: expect.stringContaining('p1') });
  });

  test.each([
    ['destinationOccupied', move('Fern.md', 'moss.md'), {}],
    ['invalidPath', move('Fern.md', '.git/x.md'), {}],
    ['contentDrifted', write('Fern.md', 'x'), { ifVersion: 'v:older' }],
    ['contentDrifted', write('Gone.md', 'x'), { ifVersion: 'v:older' }],
    ['editNotFound', edit('Fern.md', 'frost', 'x'), {}],
    ['tooLarge', write('Fern.md', 'é'.repeat(LIMITS.noteBytes / 2 + 1)), {}],
  ])('%s files nothing (%#)', (code, call, more) => {
    const vault = given({ ...FERN, 'Moss.md': '' });
    expect(vault.propose(call, more)).toEqual(refusedWith(code));
    expect(vault.pending()).toEqual([]);
  });

  test('an agent at the limit may still retry and amend, but file nothing more', () => {
    const vault = given(FERN);
    vault.propose(write('Fern.md', 'x'));
    const first = vault.proposals.get('p1')!;
    for (let n = 1; n < LIMITS.pendingPerAgent; n++) {
      vault.proposals.set(`q${n}`, { ...first, id: `q${n}`, path: `${n}.md` });
    }

    expect(vault.propose(write('Fern.md', 'y'))).toEqual(refusedWith('tooManyProposals'));
    expect(vault.propose(write('Fern.md', 'x')).id).toBe('p1');
    expect(vault.propose(write('Fern.md', 'y'), { amend: 'p1' }).id).toBe('p2');
  });
});

describe('amending', () => {
  function givenAnEdit() {
    const vault = given({ ...FERN, 'Moss.md': 'soft\n' });
    vault.propose(edit('Fern.md', 'shade', 'sun'), { reason: 'It moved' });
    return vault;
  }

  test('replaces the proposal with one that holds both changes and the same before', () => {
    const vault = givenAnEdit();

    const answer = vault.propose(append('Fern.md', 'mist'), { amend: 'p1' });

    expect(answer).toMatchObject({ id: 'p2', pending: [] });
    expect(vault.pending()).toMatchObject([
      {
        before: 'shade\nwater\n',
        after: 'sun\nwater\nmist\n',
        reason: 'It moved',
        args: undefined,
      },
    ]);
  });

  test('back to the text on disk withdraws the proposal', () => {
    const vault = givenAnEdit();
    expect(vault.propose(edit('Fern.md', 'sun', 'shade'), { amend: 'p1' }).status).toBe(
      'unchanged',
    );
    expect(vault.pending()).toEqual([]);
  });

  test('with no further change keeps the proposal', () => {
    const vault = givenAnEdit();
    expect(vault.propose(write('Fern.md', 'sun\nwater\n'), { amend: 'p1' }).id).toBe('p1');
    expect(vault.pending()).toHaveLength(1);
  });

  test("is refused for another agent's proposal, or a stale proposal", () => {
    const vault = givenAnEdit();
    const amend = (path: string, more = {}) =>
      vault.propose(append(path, 'x'), { amend: 'p1', ...more });

    expect(amend('Fern.md', { agentLabel: 'other' })).toEqual(refusedWith('proposalNotFound'));
    vault.notes['Fern.md'] = 'saved by hand';
    expect(amend('Fern.md')).toEqual(refusedWith('contentDrifted'));
    expect(vault.pending()).toMatchObject([{ id: 'p1' }]);
  });
});

test('removing a tag that is in the body says where it is', () => {
  const vault = given({ 'Fern.md': '---\ntags: [shade]\n---\n#shade\n\nlikes #Damp soil\n' });
  const without = (tag: string) =>
    vault.propose({ tool: 'update_frontmatter', path: 'Fern.md', removeTags: [tag] });

  expect(without('damp')).toMatchObject({
    status: 'unchanged',
    message: expect.stringMatching(/nothing was filed\. .*#Damp at line 6 of Fern.md/),
  });
  expect(without('shade')).toMatchObject({
    status: 'proposed',
    message: expect.stringContaining('#shade at line 4 of Fern.md'),
  });
  expect(without('sun')).toMatchObject({ message: expect.stringContaining('already like that') });
});

describe('replacing a note at once', () => {
  const version = `v:${FERN['Fern.md']}`;
  const blind = write('Fern.md', 'new');

  test.each([
    ['by itself', blind, undefined],
    ['in other letter case', write('fern.md', ''), undefined],
    ['as a step', changeset(write('Moss.md', ''), blind), 1],
    ['after an edit', changeset(append('Fern.md', 'mist'), blind), 1],
    ['after deleting it', changeset(remove('Fern.md'), blind), 1],
    ['after moving it', changeset(move('Fern.md', 'Moss.md'), write('Moss.md', 'new')), 1],
    [
      'after moving and deleting it',
      changeset(move('Fern.md', 'A/Moss.md'), remove('A/'), write('A/Moss.md', 'new')),
      2,
    ],
    [
      "after deleting it with a part's version",
      changeset({ ...remove('Fern.md'), ifVersion: partVersion(version) } as StepCall, blind),
      1,
    ],
  ])('%s needs ifVersion, which a proposal does not', (_, call, step) => {
    const vault = given(FERN);

    const { error } = vault.writeLive(call, 'live');

    expect([error.code, error.step]).toEqual(['invalidArguments', step]);
    expect(error.hint).toContain('ifVersion');
    expect(vault.notes).toEqual(FERN);
    expect(vault.propose(call).status).toBe('proposed');
  });

  const guarded = (call: StepCall) => ({ ...call, ifVersion: version });

  test.each([
    guarded(blind),
    changeset(remove('Fern.md'), guarded(blind)),
    changeset(guarded(remove('Fern.md')), blind),
    changeset(move('Fern.md', 'Moss.md'), write('Fern.md', 'draft'), blind),
  ])('%j loses nothing unread, and is applied', (call) => {
    const vault = given(FERN);
    expect(vault.writeLive(call, 'live').status).toBe('applied');
    expect(vault.notes['Fern.md']).toBe('new');
  });

  test('a create that is sent again changes nothing, and is not refused', () => {
    expect(given({ 'Fern.md': 'new' }).writeLive(blind, 'live').status).toBe('unchanged');
  });
});

describe('an attachment', () => {
  const attach = (path: string, text: string): StepCall => ({
    tool: 'write_attachment',
    path,
    text,
  });

  test('is created, replaced and moved, across amendments', () => {
    const vault = given({ 'a.csv': 'a', 'b.csv': 'b' });
    let { id } = vault.propose(changeset(attach('a.csv', '1'), attach('new.png', '2')));
    ({ id } = vault.propose(changeset(move('a.csv', 'c.csv'), attach('new.png', '3')), {
      amend: id,
    }));
    ({ id } = vault.propose(changeset(attach('b.csv', '4'), attach('b.csv', 'b')), { amend: id }));
    expect(vault.pending()).toMatchObject([{ changes: [{ path: 'a.csv' }, { path: 'new.png' }] }]);
    vault.accept(id);
    expect(vault.notes).toEqual({ 'b.csv': 'b', 'c.csv': '1', 'new.png': '3' });
  });

  test('is compared byte for byte, and a refresh never merges it', () => {
    const vault = given({ 'a.csv': 'a' });
    const { id } = vault.propose(attach('a.csv', '1'));
    vault.notes['a.csv'] = 'b';
    expect(vault.accept(id)).toEqual(refusedWith('contentDrifted'));
    expect(vault.reconcile().results).toMatchObject([{ outcome: 'kept', conflicts: ['a.csv'] }]);
    vault.notes['a.csv'] = '1';
    expect(vault.reconcile().results).toMatchObject([{ outcome: 'alreadyApplied' }]);
  });

  test.each<[object, string]>([
    [{}, 'invalidArguments'],
    [{ text: '', base64: '' }, 'invalidArguments'],
    ...['QUJD!', 'QUJDR', 'QQ==QQ==', 'data:image/png;base64,QQ=='].map(
      (base64): [object, string] => [{ base64 }, 'invalidArguments'],
    ),
    [{ text: 'x'.repeat(10 * 2 ** 20 + 1) }, 'tooLarge'],
    [{ path: 'a.md', text: '' }, 'unsupportedFile'],
    [{ path: 'a.Canvas', text: '' }, 'unsupportedFile'],
    [{ path: '.obsidian/a.js', text: '' }, 'invalidPath'],
  ])('is refused in case %#, and nothing is filed', (args, code) => {
    const vault = given();
    expect(vault.propose({ tool: 'write_attachment', path: 'a.png', ...args })).toEqual(
      refusedWith(code),
    );
    expect(vault.pending()).toEqual([]);
  });

  test('may be in base64 with line breaks, or without padding', () => {
    const vault = given();
    vault.writeLive({ tool: 'write_attachment', path: 'a.png', base64: '/wD+\r\nQQ' }, 'scribe');
    expect(vault.notes).toEqual({ 'a.png': '\xff\x00\xfeA' });
  });

  test('has a name that write_note does not turn into a note', () => {
    const vault = given();
    for (const path of ['chart.SVG', 'memo.3gp', 'cv.doc'])
      expect(vault.propose(write(path, ''))).toEqual(refusedWith('unsupportedFile'));
    for (const path of ['Node.js', 'chart.svg.md'])
      expect(vault.propose(write(path, '')).status).toBe('proposed');
  });

  test('never becomes a note, by a move or through a proposal file', () => {
    const vault = given();
    expect(vault.propose(changeset(attach('a.txt', 'a'), move('a.txt', 'a.md')))).toEqual(
      refusedWith('unsupportedFile'),
    );
    const { id } = vault.propose(attach('a.txt', 'a'));
    vault.proposals.set(
      id,
      JSON.parse(JSON.stringify(vault.pending()[0]).replaceAll('a.txt', 'a.md')),
    );
    expect(vault.accept(id)).toEqual(refusedWith('invalidPath'));
  });

  test('is read back from its proposal file, unless its bytes are damaged', () => {
    const vault = given({ 'a.csv': 'a' });
    const { id } = vault.propose(changeset(attach('a.csv', 'new'), move('a.csv', 'b.csv')));
    const json = JSON.stringify(vault.pending()[0]);
    expect(toStored(parseProposal(json, id)!)).toEqual(vault.pending()[0]);
    expect(parseProposal(json.replace(btoa('new'), 'bm!3'), id)).toBeUndefined();
  });
});
