import { given, move, refusedWith, remove, write } from '../testing/memory-vault';

const FERN = { 'Fern.md': 'shade\n' };

describe('accepting', () => {
  test.each([
    [write('Moss.md', 'soft'), { ...FERN, 'Moss.md': 'soft' }, 'Moss.md'],
    [write('Fern.md', 'sun'), { 'Fern.md': 'sun' }, 'Fern.md'],
    [move('Fern.md', 'Frond.md'), { 'Frond.md': 'shade\n' }, 'Frond.md'],
    [remove('Fern.md'), {}, 'Fern.md'],
  ])('%j applies it and resolves it', (call, notes, path) => {
    const vault = given(FERN);
    const { id } = vault.propose(call);

    expect(vault.accept(id)).toMatchObject({ id, status: 'accepted', path });
    expect(vault.notes).toEqual(notes);
    expect(vault.accept(id)).toEqual(refusedWith('proposalNotFound'));
  });

  test.each([
    [write('Fern.md', 'sun'), { 'Fern.md': 'shade\r\n' }, 'contentDrifted'],
    [write('Fern.md', 'sun'), {}, 'sourceMissing'],
    [remove('Fern.md'), { 'Fern.md': '\ufeffshade\n' }, 'contentDrifted'],
    [remove('Fern.md'), { 'FERN.md': 'shade\n' }, 'sourceMissing'],
    [write('Moss.md', 'soft'), { 'moss.md': '' }, 'targetAlreadyExists'],
    [move('Fern.md', 'Moss.md'), { ...FERN, 'Moss.md': '' }, 'destinationOccupied'],
    [move('Fern.md', 'Moss.md'), { 'Fern.md': 'x', 'Moss.md': '' }, 'contentDrifted'],
    [move('Fern.md', 'Moss.md'), { 'Moss.md': 'shade\n' }, 'sourceMissing'],
  ])('%j with the vault now %j is %s, and stays pending', (call, notes, reason) => {
    const vault = given(FERN);
    const { id } = vault.propose(call);
    delete vault.notes['Fern.md'];
    Object.assign(vault.notes, notes);

    expect(vault.when({ type: 'accept', id, overrideLock: true })).toEqual(refusedWith(reason));
    expect(vault.notes).toEqual(notes);
    expect(vault.pending()).toHaveLength(1);
  });

  test.each(['.obsidian/app.md', 'run.sh'])(
    'a restored proposal for %s can only be rejected',
    (path) => {
      const vault = given();
      const { id } = vault.propose(write('Moss.md', 'x'));
      vault.proposals.set(id, { ...vault.proposals.get(id)!, path });

      expect(vault.accept(id)).toEqual(refusedWith('invalidPath'));
      expect(vault.when({ type: 'reject', id })).toEqual({ id, status: 'rejected' });
    },
  );
});

describe('withdrawing', () => {
  test("another agent's id gets the very answer that an unknown id gets", () => {
    const vault = given(FERN);
    const unknown = vault.withdraw('p1', undefined, 'other');
    vault.propose(remove('Fern.md'));

    expect(vault.withdraw('p1', undefined, 'other')).toEqual(unknown);
    expect(vault.withdraw('p1', undefined, 'Writer').status).toBe('withdrawn');
    expect(vault.pending()).toEqual([]);
  });
});

describe('soft-locks', () => {
  const held = { holder: 'holder', expiresAt: '2030-01-01T00:05:00.000Z' };

  function givenALock() {
    const vault = given(FERN);
    vault.when({ type: 'lock', path: 'Fern.md' }, vault.agent('holder', 'write'));
    return vault;
  }

  test.each([write('Fern.md', 'x'), move('Fern.md', 'Moss.md'), remove('Fern.md')])(
    "hold off another's live %j and its accept, until the person overrides",
    (call) => {
      const vault = givenALock();
      const refusal = { error: { code: 'softLocked', ...held } };

      expect(vault.writeLive(call, 'other')).toMatchObject(refusal);
      const { id } = vault.propose(call);
      expect(vault.accept(id)).toMatchObject(refusal);
      expect(vault.notes).toEqual(FERN);
      expect(vault.when({ type: 'accept', id, overrideLock: true }).status).toBe('accepted');
    },
  );

  test('follow a move and end with a delete', () => {
    const vault = givenALock();

    vault.writeLive(move('Fern.md', 'Moss.md'), 'holder');
    expect([...vault.locks]).toEqual([['Moss.md', held]]);
    vault.writeLive(remove('Moss.md'), 'holder');
    expect([...vault.locks]).toEqual([]);
  });

  test('are renewed by their holder, and released by their holder or the person alone', () => {
    const vault = givenALock();
    const path = 'Fern.md';

    const renewed = vault.when(
      { type: 'lock', path, ttlSeconds: 3600 },
      vault.agent('holder', 'write'),
    );
    expect(renewed.lock.expiresAt).toBe('2030-01-01T01:00:00.000Z');
    expect(vault.when({ type: 'lock', path }, vault.agent('other', 'write'))).toEqual(
      refusedWith('softLocked'),
    );
    expect(vault.when({ type: 'unlock', path }, vault.agent('other', 'write'))).toEqual(
      refusedWith('softLocked'),
    );
    expect(vault.when({ type: 'unlock', path })).toEqual({ path, lock: null });
    expect(vault.locks.size).toBe(0);
  });
});

describe('the principal', () => {
  test.each([
    [{ type: 'revokeKey', label: 'writer' }],
    [{ type: 'rotateKey', label: 'writer', hash: 'another token' }],
  ] as const)('of a command that waited during %j is refused', (meanwhile) => {
    const vault = given(FERN);
    const principal = vault.agent('writer', 'write');
    vault.when(meanwhile);

    const answer = vault.when({ type: 'write', call: remove('Fern.md') }, principal);

    expect([answer, vault.notes]).toEqual([refusedWith('unauthorized'), FERN]);
  });

  test.each([
    ['write', { type: 'accept', id: 'p1' }],
    ['write', { type: 'reject', id: 'p1' }],
    ['write', { type: 'createKey', label: 'more', mode: 'write', hash: 'x' }],
    ['write', { type: 'runSchedule' }],
    ['propose', { type: 'lock', path: 'Fern.md' }],
    ['read', { type: 'write', call: remove('Fern.md') }],
    ['read', { type: 'withdraw', id: 'p1' }],
  ] as const)('with a %s key may not send %j', (mode, action) => {
    const vault = given(FERN);
    vault.propose(write('Fern.md', 'sun'));
    expect(vault.when(action, vault.agent('writer', mode))).toEqual(refusedWith('forbidden'));
  });

  test('of a schedule may do nothing but run', () => {
    const answer = given().when(
      { type: 'accept', id: 'p1' },
      { kind: 'schedule', label: 'writer' },
    );
    expect(answer).toEqual(refusedWith('forbidden'));
  });

  test('is named in each event, which says how a proposal ended', () => {
    const vault = given({ 'Fern.md': 'a\nb\nc\n' });
    for (const path of ['a.md', 'b.md', 'c.md']) vault.propose(write(path, ''));
    vault.propose(write('Fern.md', 'A\nb\nc\n'));
    vault.notes['Fern.md'] += 'd\n';
    vault.events.length = 0;

    vault.accept('p1');
    vault.when({ type: 'reject', id: 'p2' });
    vault.withdraw('p3');
    vault.when({ type: 'reconcile', onConflict: 'keep' }, vault.agent('writer'));

    const [person, writer] = [{ kind: 'person' }, { kind: 'key', label: 'writer' }];
    expect(vault.events.map(({ type, actor }) => [type, actor])).toEqual([
      ['proposalAccepted', person],
      ['proposalRejected', person],
      ['proposalWithdrawn', writer],
      ['proposalFiled', writer],
      ['proposalReissued', writer],
    ]);
  });
});
