import fs from 'node:fs';
import fc from 'fast-check';
import { indexFileOf, openDatabase } from '#vault';
import { indexedVault } from '../../../../test/index/indexed-vault';
import { eventually } from '../../../../test/system/processes';

/** FTS5 stores only the end of a word that starts like its neighbour, so the mark comes last. */
function markedNotes(seed: number) {
  const letters = fc.string({
    unit: fc.constantFrom(...'abcdefghijklmnop'),
    minLength: 6,
    maxLength: 6,
  });
  const starts = fc.sample(fc.noBias(letters), { seed, numRuns: 997 });
  let count = 0;
  return (note: number, version: string) => {
    const word = () => `${starts[count % 997]}${count++}zq${version}${note}x`;
    const body = Array.from({ length: 1 + ((note * 7) % 23) }, word).join(' ');
    return `# ${word()}\n#${word()} [[${word()}]] shared ${body}`;
  };
}

const marksIn = (bytes: string, version: string) =>
  [...bytes.matchAll(new RegExp(`zq${version}(\\d+)x`, 'g'))].map(([, note]) => Number(note));

describe('replaced text', () => {
  it.each([
    ['one note', (n) => n === 700],
    ['most notes', (n) => n % 5 !== 0],
  ])("leaves the index's files once they are quiet: %s", async (_, isReplaced) => {
    const textOf = markedNotes(1);
    const all = Array.from({ length: 1500 }, (_, n) => n);
    const vault = await indexedVault(
      Object.fromEntries(all.map((n) => [`${n}.md`, textOf(n, 'old')])),
    );
    await vault.restart(() => undefined);
    const remains = () => marksIn(vault.stateBytes(), 'old').filter(isReplaced);
    expect(remains()).not.toEqual([]);

    const replaced = all.filter(isReplaced).sort((a, b) => ((a * 389) % 1500) - ((b * 389) % 1500));
    vault.write(Object.fromEntries(replaced.map((n) => [`${n}.md`, textOf(n, 'new')])));
    // SQLite can leave a stray copy of a row in the unused part of a page that it has rebalanced.
    await eventually(() => expect(new Set(remains()).size).toBeLessThan(replaced.length / 100));
    expect(vault.reader.search({ query: 'shared' })).toMatchObject({ total: 1500 });
    const db = openDatabase(indexFileOf(vault.stateDir), { readOnly: true });
    const rows = db.all<any>(
      'SELECT block AS bytes FROM words_data UNION ALL SELECT text FROM texts',
    );
    const stored = rows.map(({ bytes }) => Buffer.from(bytes).toString('latin1')).join('');
    expect(marksIn(stored, 'old').filter(isReplaced)).toEqual([]);
    expect(db.get('PRAGMA integrity_check')).toEqual({ integrity_check: 'ok' });
    db.close();
  });

  it('goes once a reader that was in the way has finished', async () => {
    const vault = await indexedVault({ 'a.md': 'marzipan', 'b.md': 'other' });
    const db = openDatabase(indexFileOf(vault.stateDir), { readOnly: true });
    db.exec('BEGIN; SELECT * FROM files');
    vault.write({ 'a.md': null });
    await new Promise((resolve) => setTimeout(resolve, 2000));
    expect(vault.stateBytes().includes('marzipan')).toBe(true);
    db.exec('COMMIT');
    db.close();
    await eventually(() => expect(vault.stateBytes().includes('arzipan')).toBe(false));
  });

  it('goes after a crash that came before the erasing', async () => {
    const vault = await indexedVault({ 'a.md': 'marzipan', 'b.md': 'other' });
    await vault.restart(() => undefined);
    vault.write({ 'a.md': null });
    const files = ['', '-wal'].map((suffix) => indexFileOf(vault.stateDir) + suffix);
    const atCrash = files.map((file) => fs.readFileSync(file));
    await vault.restart(() => {
      files.forEach((file, at) => fs.writeFileSync(file, atCrash[at]));
      expect(vault.stateBytes().includes('arzipan')).toBe(true);
    });
    await eventually(() => expect(vault.stateBytes().includes('arzipan')).toBe(false));
    expect([vault.found('other'), vault.faults]).toEqual([['b.md'], []]);
  });

  it('leaves the same ranking as in a vault that never had it, even before it is erased', async () => {
    const notes = { 'a.md': 'fern fern moss', 'b.md': 'fern moss moss', 'c.md': 'moss' };
    const others = (text) => Object.fromEntries([1, 2, 3, 4].map((n) => [`${n}.md`, text]));
    const fresh = await indexedVault({ ...notes, ...others('bark') });
    const edited = await indexedVault({ ...notes, ...others('fern') });
    expect(edited.found('fern moss')[0]).toBe('b.md');
    edited.write(others('bark'));
    expect(edited.found('fern moss')).toEqual(['a.md', 'b.md', 'c.md']);
    expect(edited.reader.search({ query: 'fern moss' })).toEqual(
      fresh.reader.search({ query: 'fern moss' }),
    );
  });

  it('goes before the worker stops', async () => {
    const vault = await indexedVault({ 'a.md': 'marzipan' });
    vault.write({ 'a.md': 'bread' });
    await vault.indexer.close();
    expect(vault.stateBytes().includes('arzipan')).toBe(false);
  });
});
