import { parseProposal, toStored } from '../stored-proposal';
import {
  append,
  changeset,
  edit,
  given,
  move,
  refusedWith,
  remove,
  retitle,
  START,
  write,
} from '../testing/memory-vault';

const NOTES = { 'A.md': '1\n2\n3\n', 'B.md': '[[A]]\n', 'C.md': 'c\n', 'D.md': 'd\n' };
const JOB = changeset(
  edit('A.md', '1', 'one'),
  move('A.md', 'X.md'),
  append('B.md', 'b'),
  write('N.md', 'n'),
  remove('C.md', 'D.md'),
);
const DONE = { 'X.md': 'one\n2\n3\n', 'B.md': '[[X]]\nb\n', 'N.md': 'n', 'D.md': 'd\n' };

type Saves = Record<string, string | null>;

/** The job is pending, and then another program saves these notes. */
function proposedThen(saves: Saves) {
  const vault = given(NOTES);
  const { id } = vault.propose(JOB);
  for (const [path, text] of Object.entries(saves)) {
    if (text === null) delete vault.notes[path];
    else vault.notes[path] = text;
    vault.savedAt.set(path, START + 1000);
  }
  vault.clock.now += 60_000;
  return { vault, id };
}

describe('accepting a changeset', () => {
  test('makes every change, as a write key does at once', () => {
    const [{ vault, id }, live] = [proposedThen({}), given(NOTES)];
    expect(vault.accept(id)).toMatchObject({ status: 'accepted', files: 4 });
    expect(live.writeLive(JOB, 'live')).toMatchObject({ status: 'applied', files: 4 });
    expect([vault.notes, live.notes]).toEqual([DONE, DONE]);
  });

  test.each<[Saves, Record<string, string>]>([
    [
      { 'N.md': '', 'B.md': '' },
      { 'B.md': 'contentDrifted', 'N.md': 'targetAlreadyExists' },
    ],
    [{ 'x.md': '' }, { 'A.md': 'destinationOccupied' }],
    [{ 'D.md': null }, { 'C.md': 'sourceMissing' }],
  ])('after %j makes none, and lists %j', (saves, reasons) => {
    const { vault, id } = proposedThen(saves);
    const before = { ...vault.notes };
    const stale = Object.entries(reasons).map(([path, staleReason]) => ({ path, staleReason }));
    expect(vault.accept(id).error).toMatchObject({
      code: stale[0]!.staleReason,
      stale,
    });
    expect(vault.notes).toEqual(before);
  });

  test('is held up by a lock on any of its notes', () => {
    const { vault, id } = proposedThen({});
    vault.locks.set('C.md', { holder: 'other', expiresAt: '2031-01-01T00:00:00.000Z' });
    expect(vault.accept(id)).toEqual(refusedWith('softLocked'));
    expect(vault.writeLive(JOB, 'live')).toEqual(refusedWith('softLocked'));
    expect(vault.when({ type: 'accept', id, overrideLock: true }).status).toBe('accepted');
  });
});

describe('reconciling a changeset', () => {
  test.each<[string, Saves, Saves]>([
    ['an edit to a moved note', { 'A.md': '1\n2\nthree\n' }, { 'X.md': 'one\n2\nthree\n' }],
    ['a new link to a moved note', { 'B.md': '[[A]]\n![[A]]\n' }, { 'B.md': '[[X]]\n![[X]]\nb\n' }],
    ['parts that are already made', { 'N.md': 'n', 'C.md': null }, {}],
    ['a rename', { 'A.md': null, 'A2.md': NOTES['A.md'] }, {}],
  ])('carries it over %s', (_name, saves, differences) => {
    const { vault } = proposedThen(saves);
    vault.accept(vault.reconcile().results[0].newId);
    expect(vault.notes).toEqual({ ...DONE, ...differences });
  });

  test.each<[string, Saves, string]>([
    ['one conflict', { 'A.md': 'uno\n2\n3\n', 'B.md': '[[A]]\nmore\n' }, 'kept'],
    [
      'two notes that it could follow',
      { 'A.md': null, 'A2.md': NOTES['A.md'], 'A3.md': NOTES['A.md'] },
      'kept',
    ],
    ['a rename of a note to be deleted', { 'C.md': null, 'C2.md': 'c\n' }, 'reissued'],
    ['all of it made by hand', { ...DONE, 'A.md': null, 'C.md': null }, 'alreadyApplied'],
  ])('after %s', (_name, saves, outcome) => {
    const { vault } = proposedThen(saves);
    expect(vault.reconcile().results).toMatchObject([{ outcome }]);
    expect(JSON.stringify(vault.pending())).not.toContain('C2.md');
  });

  test('waits while a note may be halfway through a save', () => {
    const { vault } = proposedThen({ 'A.md': '' });
    vault.savedAt.set('A.md', vault.clock.now - 100);
    expect(vault.reconcile('withdraw')).toMatchObject({
      results: [],
      waitMs: 400,
    });
  });
});

describe('a stored changeset', () => {
  const vault = given({ ...NOTES, 'F/E.md': '# Top\n' });
  vault.propose(
    changeset(retitle('F/E.md', 'Top', 'End'), move('F/', 'G'), remove('C.md', 'D.md')),
  );
  const proposal = vault.pending()[0]!;
  const parsed = (fields: object) => {
    const read = parseProposal(JSON.stringify({ ...proposal, ...fields }), proposal.id);
    return read && toStored(read);
  };
  const create = { operation: 'create', path: 'N.md', before: null, after: '' };
  const image = { operation: 'delete', path: 'i.png', before: null, after: null, size: 1 };

  test('reads back as it was filed', () => {
    expect(parsed({})).toEqual(proposal);
    expect(parsed({ changes: [{ ...image, modified: 'then' }] })).toMatchObject({
      changes: [image],
    });
  });

  test.each([
    { changes: [] },
    { changes: [null] },
    { changes: [image] },
    { changes: [create, create] },
    { changes: [{ ...create, operation: 'changeset' }] },
    { changes: [{ ...create, after: '\ud800' }] },
    { folders: [{ path: 'F' }] },
    { redirects: {} },
    { headings: [{ path: 'G/E.md', heading: 'Top' }] },
  ])('with %j is no proposal', (fields) => expect(parsed(fields)).toBeUndefined());
});
