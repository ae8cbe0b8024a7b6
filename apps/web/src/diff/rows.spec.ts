import fc from 'fast-check';
import { compare } from './compare';
import { changedFrom, firstRows, type Line } from './rows';

const view = { context: 3, limit: 400, unfolded: new Map() };
const unfolded = { context: 1000, unfolded: new Map([[0, { top: 1000, bottom: 0 }]]) };

function lines(before: string, after: string, options = {}) {
  const { rows } = firstRows(compare(before, after), { ...view, ...options });
  return rows.filter((row): row is Line => row.kind !== 'fold');
}

function changes(before: string, after: string) {
  return lines(before, after)
    .flatMap(({ pieces }) => pieces)
    .filter(({ kind }) => kind !== 'same')
    .map(({ kind, text }) => `${kind === 'added' ? '+' : '-'}${text}`);
}

describe('the diff', () => {
  it('ends a line at a CR alone, but only in a text that has no LF', () => {
    expect(compare('one\rtwo\r', 'one\rtwo\n')).toMatchObject({
      before: ['one\r', 'two\r'],
      after: ['one\rtwo\n'],
    });
  });

  it('holds both texts exactly, and never cuts a character in two', () => {
    const parts = [
      'a',
      'cat',
      'the',
      ' ',
      ' ',
      '\t',
      '\n',
      '\n',
      '\r\n',
      '\r',
      '\uFEFF',
      '😀',
      '😁',
      '語',
    ];
    const text = fc.string({ unit: fc.constantFrom(...parts), maxLength: 40 });
    const property = fc.property(text, text, text, text, (start, old, fresh, end) => {
      const [before, after] = [start + old + end, start + fresh + end];
      const pieces = lines(before, after, unfolded).flatMap((line) => line.pieces);
      const without = (kind: string) =>
        pieces.flatMap((piece) => (piece.kind === kind ? [] : piece.text)).join('');
      expect([without('added'), without('removed')]).toEqual([before, after]);
      expect(pieces.filter(({ text }) => !text.isWellFormed())).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it.each([
    ['a word', 'Water the beds daily.\n', 'Water the beds weekly.\n', ['-daily', '+weekly']],
    [
      'a phrase',
      'Sow in early spring, by hand.\n',
      'Sow in late autumn, by hand.\n',
      ['-early spring', '+late autumn'],
    ],
    ['a line end', 'one\r\n', 'one\n', ['-\r\n', '+\n']],
    ['a final newline', 'one', 'one\n', ['+\n']],
    ['a trailing space', 'one\n', 'one \n', ['+ ']],
    ['a byte order mark', '\uFEFFone\n', 'one\n', ['-\uFEFF']],
    ['a Japanese character', '今日は晴れです\n', '今日は雨れです\n', ['-晴', '+雨']],
  ])('marks only %s when only that changed', (_, before, after, expected) => {
    expect(changes(before, after)).toEqual(expected);
  });

  it('folds what is far from a change', () => {
    const filler = 'same\n'.repeat(20);
    const { rows } = firstRows(compare(`${filler}old\n${filler}`, `${filler}new\n${filler}`), view);
    expect(rows.map((row) => (row.kind === 'fold' ? row.lines : row.kind)).join(' ')).toBe(
      '17 same same same removed added same same same 17',
    );
  });

  it('finds one line planted in a note too repetitive for an exact diff', () => {
    const half = 'a\n'.repeat(60_000);
    const before = `top\n${half}${half}end\n`;
    expect(changes(before, `${half}planted\n${half}`).filter((one) => one.length > 3)).toEqual([
      '-top\n',
      '+planted\n',
      '-end\n',
    ]);
  });

  it('says how many changed lines of a huge note are still to be shown', () => {
    const comparison = compare('a\n'.repeat(300_000), 'b\n'.repeat(300_000));
    const { rows, rest } = firstRows(comparison, view);
    expect([rows.length, changedFrom(comparison, rest!)]).toEqual([400, 599_600]);
  });

  it('unfolds the lines around an unchanged line that is asked for', () => {
    const text = Array.from({ length: 100 }, (_, n) => `${n + 1}\n`).join('');
    const target = { side: 'after', line: 51 } as const;
    const { rows, found } = firstRows(compare(text, `New\n${text}`), { ...view, target });
    expect(found?.pieces).toEqual([{ kind: 'same', text: '50\n' }]);
    expect(rows.map((row) => (row.kind === 'fold' ? row.lines : row.kind)).join(' ')).toBe(
      'added same same same 43 same same same same same same 48',
    );
  });

  it('starts near a line that is asked for far down, and at the top if there is no such line', () => {
    const comparison = compare('a\n'.repeat(5000), '');
    const at = (line: number) =>
      firstRows(comparison, { ...view, target: { side: 'before', line } });
    const { rows, found, startsLate } = at(3000);
    expect([found?.oldLine, rows.indexOf(found!), startsLate]).toEqual([2999, 3, true]);
    expect(at(5001)).toEqual(firstRows(comparison, view));
  });

  it('does not take a heading that moves to another note for an edit into a link', () => {
    const leaving = [{ first: 1, last: 1, path: 'Shed.md' }];
    const view = { context: 2, limit: 10, unfolded: new Map(), leaving };
    const { rows } = firstRows(compare('## Shed\n', 'See [[Shed]]\n'), view);
    expect(rows.map(({ kind }) => kind)).toEqual(['removed', 'added']);
  });
});
