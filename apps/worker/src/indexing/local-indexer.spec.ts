import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Access } from '#proposals';
import { indexFileOf, openDatabase } from '#vault';
import { indexedVault } from '../../../../test/index/indexed-vault';
import { eventually } from '../../../../test/system/processes';

afterEach(() => jest.restoreAllMocks());

const noWatches = () =>
  jest.spyOn(fs, 'watch').mockImplementation(() => {
    throw Object.assign(new Error('no space'), { code: 'ENOSPC' });
  });

describe('what is indexed', () => {
  it('leaves out dot files and symlinks, and carries on past bad files', async () => {
    const vault = await indexedVault({
      'good.md': 'word',
      'latin.md': Buffer.from('word \xe9', 'latin1'),
      'huge.md': 'word '.repeat(1_100_000),
      '.trash/a.md': 'word',
      'sub/.b.md': 'word',
      '../outside/c.md': 'word',
    });
    fs.symlinkSync('good.md', vault.at('link.md'));
    fs.symlinkSync('../outside', vault.at('door'));
    vault.indexer.update(['door/c.md', 'link.md', '.trash/a.md']);
    await vault.indexer.catchUp();
    expect(vault.found('word')).toEqual(['good.md']);
    expect(await vault.listed()).toEqual(['good.md', 'huge.md', 'latin.md']);
    expect(vault.indexer.status().problems.sort()).toEqual([
      'huge.md is over the size limit.',
      'latin.md is not UTF-8.',
    ]);
  });

  (process.platform === 'linux' ? it : it.skip)('reports a name that is not UTF-8', async () => {
    const vault = await indexedVault({ 'z.md': '' });
    fs.writeFileSync(Buffer.from(vault.at('caf\xe9.md'), 'latin1'), '');
    await vault.indexer.catchUp();
    expect(await vault.listed()).toEqual(['z.md']);
    expect(vault.indexer.status().problems).toEqual(['caf\ufffd.md has a name that is not UTF-8.']);
  });

  it('shows a write at once, and does not take it for an outside change', async () => {
    const vault = await indexedVault({ 'a.md': 'old #was', 'b.md': 'old' });
    vault.write({ 'a.md': 'new #now', 'b.md': null });
    expect([vault.found('old'), vault.found('new')]).toEqual([[], ['a.md']]);
    expect(vault.reader.listTags({})).toEqual({ tags: [{ tag: 'now', count: 1 }] });
    vault.save({ 'c.md': '' });
    await eventually(() => expect(vault.outsideChanges).toEqual(['c.md']));
  });
});

describe("other programs' changes", () => {
  it('follows a tree that is made, renamed, edited deep inside and removed', async () => {
    const vault = await indexedVault();
    vault.save({ 'a/b/c/n.md': 'one' });
    await eventually(() => expect(vault.found('one')).toEqual(['a/b/c/n.md']));
    fs.renameSync(vault.at('a'), vault.at('z'));
    await eventually(() => expect(vault.found('one')).toEqual(['z/b/c/n.md']));
    vault.save({ 'z/b/c/n.md': 'two' });
    await eventually(() => expect(vault.found('two')).toEqual(['z/b/c/n.md']));
    vault.save({ z: null, 'z/b/c/n.md': 'three' });
    await eventually(() => expect(vault.found('three')).toEqual(['z/b/c/n.md']));
    vault.save({ 'z/b/c/n.md': 'four' });
    await eventually(() => expect(vault.found('four')).toEqual(['z/b/c/n.md']));
    fs.renameSync(vault.at('z'), path.join(vault.dir, 'z'));
    fs.symlinkSync('../z', vault.at('z'));
    await eventually(async () => expect(await vault.listed()).toEqual([]));
  });

  it('sees a save whose event was lost in a flood', async () => {
    const vault = await indexedVault({ 'a.md': '', 'b.md': '', 'c.md': 'old' });
    for (let n = 0; n < 20_000; n++) fs.utimesSync(vault.at(n % 2 ? 'a.md' : 'b.md'), n, n);
    vault.save({ 'c.md': 'new' });
    await eventually(() => expect(vault.found('new')).toEqual(['c.md']));
  });

  it('catches a save that keeps the size and the times, without a watcher', async () => {
    noWatches();
    const lstat = fs.lstatSync;
    const tick = Math.floor(Date.now() / 1000) * 1000;
    jest.spyOn(Date, 'now').mockReturnValue(tick + 500);
    jest.spyOn(fs, 'lstatSync').mockImplementation(((file, options) => {
      const stats = lstat(file, options);
      return stats && Object.assign(stats, { mtimeMs: tick, ctimeMs: tick });
    }) as any);
    const vault = await indexedVault({ 'a.md': '[[Elm]]' });
    vault.save({ 'a.md': '[[Oak]]' });
    await vault.indexer.catchUp();
    const moves = [{ from: 'Oak.md', to: 'Ash.md' }];
    expect((await vault.indexer.affectedBy({ moves })).linking).toEqual(['a.md']);
  });

  (process.platform === 'linux' ? it : it.skip)(
    'says so and sweeps when it cannot watch',
    async () => {
      noWatches();
      const vault = await indexedVault();
      expect(vault.indexer.status().problems).toEqual([
        expect.stringContaining('max_user_watches'),
      ]);
      vault.save({ 'a.md': 'word' });
      await eventually(() => expect(vault.found('word')).toEqual(['a.md']));
    },
  );

  (process.platform === 'linux' ? describe : describe.skip)('with a watch that never fires', () => {
    beforeEach(() => {
      const silent = () => Object.assign(new EventEmitter(), { close() {} });
      jest.spyOn(fs, 'watch').mockImplementation(silent as any);
    });

    it('finds a save in the slow sweep, says so, and sweeps quickly from then on', async () => {
      const vault = await indexedVault();
      vault.save({ 'a.md': 'word' });
      const now = performance.now.bind(performance);
      jest.spyOn(performance, 'now').mockImplementation(() => now() + 30_000);
      await eventually(() =>
        expect(vault.indexer.status().problems.join()).toContain('does not report'),
      );
      vault.save({ 'b.md': 'word' });
      await eventually(() => expect(vault.found('word').sort()).toEqual(['a.md', 'b.md']));
    });

    it("sweeps quickly from the start on WSL's Windows drive", async () => {
      jest.spyOn(fs, 'statfsSync').mockReturnValue({ type: 0x01021997 } as any);
      const vault = await indexedVault();
      vault.save({ 'a.md': 'word' });
      await eventually(() => expect(vault.found('word')).toEqual(['a.md']));
    });
  });

  it('marks answers as incomplete during a large change, unless it is hidden', async () => {
    const vault = await indexedVault({ 'Open/a.md': '', 'Diary/a.md': '' });
    const rules = [{ folder: 'Diary', access: 'hidden' } as const];
    const confined = vault.reader.within(new Access({ mode: 'read', rules }));
    // Each look at the clock takes a millisecond, so that the change needs several slices.
    let time = performance.now();
    jest.spyOn(performance, 'now').mockImplementation(() => (time += 1));
    vault.save(
      Object.fromEntries(Array.from({ length: 600 }, (_, n) => [`Diary/${n}.md`, 'word'])),
    );

    const partial: any[] = [];
    for (let answer; answer?.total !== 600; await sleep(1)) {
      answer = vault.reader.search({ query: 'word' });
      if (answer.total > 0 && answer.total < 600) partial.push(answer.incomplete);
      expect(confined.search({ query: 'word' })).toEqual({ results: [], total: 0 });
    }
    expect(new Set(partial)).toEqual(new Set([true]));
    await eventually(() => expect(vault.reader.listTags({})).toEqual({ tags: [] }));
  });

  it('reads only what changed while it was stopped', async () => {
    const vault = await indexedVault({ 'same.md': 'x', 'edited.md': 'old', 'gone/a.md': 'x' });
    await sleep(2100);
    await vault.indexer.catchUp();
    const open = jest.spyOn(fs, 'openSync');
    await vault.restart(() => vault.save({ 'edited.md': 'new', gone: null }));
    expect([await vault.listed(), vault.found('new')]).toEqual([
      ['edited.md', 'same.md'],
      ['edited.md'],
    ]);
    expect(open.mock.calls.map(([file]) => file)).not.toContain(vault.at('same.md'));
  });

  it('does not take a vanished vault for an emptied one', async () => {
    const vault = await indexedVault({ 'sub/a.md': 'one' });
    fs.renameSync(vault.root, `${vault.root}-away`);
    fs.mkdirSync(vault.root);
    vault.indexer.update(['sub/a.md']);
    await expect(vault.indexer.catchUp()).rejects.toThrow('not there');
    await sleep(600);
    expect(vault.found('one')).toEqual(['sub/a.md']);
    const opens = [jest.spyOn(fs, 'openSync'), jest.spyOn(fs, 'writeFileSync')];
    fs.renameSync(`${vault.root}-away`, vault.root);
    await eventually(() => expect(vault.indexer.status().state).toBe('ready'));
    // Closing any descriptor of the file would drop the lock that SQLite holds on it.
    const opened = opens.flatMap(({ mock }) => mock.calls.map((call) => call[0]));
    expect(opened).not.toContain(indexFileOf(vault.stateDir));
    vault.save({ 'sub/a.md': 'two' });
    await eventually(() => expect(vault.found('two')).toEqual(['sub/a.md']));
  });
});

describe('a broken index', () => {
  const overwrite = (file, from) => {
    const descriptor = fs.openSync(file, 'r+');
    fs.writeSync(
      descriptor,
      Buffer.alloc(fs.statSync(file).size - from, 'junk'),
      0,
      undefined,
      from,
    );
    fs.closeSync(descriptor);
  };
  const harms = {
    deleted: (file) => fs.rmSync(file),
    overwritten: (file) => overwrite(file, 0),
    'damaged past its first pages': (file) => overwrite(file, 8192),
    emptied: (file) => fs.truncateSync(file),
  };
  const isSound = (file) => {
    const db = openDatabase(file, { readOnly: true });
    try {
      expect(db.get('PRAGMA integrity_check')).toEqual({ integrity_check: 'ok' });
      expect(db.get('SELECT ready FROM state')).toEqual({ ready: 1 });
    } finally {
      db.close();
    }
  };

  it.each(Object.entries(harms))('is rebuilt unasked when %s', async (_, harm) => {
    const vault = await indexedVault({ 'a.md': 'word' });
    const file = indexFileOf(vault.stateDir);
    await vault.restart(() => harm(file));
    await eventually(() => isSound(file));
    await eventually(() => expect(fs.statSync(`${file}-wal`).size).toBe(0));
    expect(vault.found('word')).toEqual(['a.md']);
    harm(file);
    await eventually(() => isSound(file));
    vault.write({ 'b.md': 'word' });
    expect(vault.found('word').sort()).toEqual(['a.md', 'b.md']);
  });

  it('is not blamed for a query that fails on a sound file', async () => {
    const vault = await indexedVault({ 'a.md': 'word' });
    await expect(vault.reader.listNotes({ tag: 7 as any })).rejects.toThrow(TypeError);
    expect(await vault.listed()).toEqual(['a.md']);
  });

  it('is rebuilt when it has another format', async () => {
    const vault = await indexedVault({ 'a.md': 'word' });
    await vault.restart(() => {
      const db = openDatabase(indexFileOf(vault.stateDir), { readOnly: false });
      db.exec('UPDATE state SET format = 99; DROP TABLE words');
      db.close();
    });
    expect(vault.found('word')).toEqual(['a.md']);
  });

  it('fails no write while it cannot be stored, and comes back', async () => {
    const vault = await indexedVault({ 'a.md': 'old' });
    fs.rmSync(vault.stateDir, { recursive: true });
    vault.write({ 'a.md': 'new' });
    expect(() => vault.reader.filesNamed('a')).toThrow('not ready');
    expect(vault.reader.search({ query: 'old' })).toEqual({
      results: [],
      total: 0,
      incomplete: true,
    });
    expect(vault.indexer.status().problems).toEqual([expect.stringContaining('ENOENT')]);
    await expect(vault.indexer.catchUp()).rejects.toThrow('ENOENT');
    fs.mkdirSync(vault.stateDir);
    await eventually(() => expect(vault.found('new')).toEqual(['a.md']));
    await eventually(() => expect(vault.indexer.status().problems).toEqual([]));
  });
});
