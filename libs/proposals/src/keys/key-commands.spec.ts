import { edit, given, refusedWith, START } from '../testing/memory-vault';
import type { ScheduleRequest } from './schedule';

const HOUR = 3_600_000;

function givenAKey() {
  const vault = given({ 'Fern.md': 'a\nb\nc\n' });
  vault.when({ type: 'createKey', label: 'writer', mode: 'propose', hash: 'one' });
  const schedule = (request: ScheduleRequest) =>
    vault.when({ type: 'setSchedule', label: 'writer', ...request });
  return { ...vault, schedule };
}

describe('keys', () => {
  test('a label is taken in any letter case, until its key is revoked', () => {
    const vault = givenAKey();
    const again = { type: 'createKey', label: 'WRITER', mode: 'read', hash: 'two' } as const;

    expect(vault.when(again)).toEqual(refusedWith('labelTaken'));
    vault.when({ type: 'revokeKey', label: 'writer' });
    expect(vault.when(again)).toEqual({ label: 'WRITER', mode: 'read', rules: [] });
  });

  test('rotating changes the hash alone', () => {
    const vault = givenAKey();
    vault.schedule({ every: '4h' });
    const before = vault.keys.get('writer');

    vault.when({ type: 'rotateKey', label: 'Writer', hash: 'two' });

    expect(vault.keys.get('writer')).toEqual({ ...before, hash: 'two' });
  });
});

describe('schedules', () => {
  test.each([
    [{ every: '1h30m' }, '2030-01-01T01:30:00.000Z'],
    [{ cron: '0 7 * * *' }, '2030-01-01T07:00:00.000Z'],
    [{ cron: '0 7 * * *', timezone: 'Asia/Tokyo' }, '2030-01-01T22:00:00.000Z'],
  ])('%j next runs at %s', (request, nextRunAt) => {
    expect(givenAKey().schedule(request)).toMatchObject({ onConflict: 'keep', nextRunAt });
  });

  test.each([
    [{ every: '0s' }, '"0s"'],
    [{ every: '4 hours' }, '"4 hours"'],
    [{ every: '99999999999999999999d' }, 'every'],
    [{ cron: '* * *' }, '"* * *"'],
    [{ cron: '61 * * * *' }, '"61 * * * *"'],
    [{ cron: '0 0 30 2 *' }, '"0 0 30 2 *"'],
    [{ cron: '0 7 * * *', timezone: 'Moon/Tycho' }, '"Moon/Tycho"'],
    [{ every: '1h', timezone: 'UTC' }, 'timezone'],
    [{ every: '1h', cron: '0 7 * * *' }, 'every and cron'],
    [{}, 'every and cron'],
  ])('%j is refused, naming %s', (request, named) => {
    const { error } = givenAKey().schedule(request);
    expect(error).toMatchObject({
      code: 'invalidArguments',
      message: expect.stringContaining(named),
    });
  });

  test('runs that queued up over many missed periods count as one', () => {
    const vault = givenAKey();
    vault.schedule({ every: '1h' });
    vault.propose(edit('Fern.md', 'a', 'A'));
    const run = () =>
      vault.when({ type: 'runSchedule' }, { kind: 'schedule', label: 'writer' }).results;

    expect(run()).toEqual([]);
    vault.clock.now = START + 5.5 * HOUR;
    expect(run()).toMatchObject([{ outcome: 'kept' }]);
    expect(run()).toEqual([]);
    vault.clock.now = START + 6 * HOUR;
    expect(run()).toMatchObject([{ outcome: 'kept' }]);
  });
});
