import fc from 'fast-check';
import { asText, type Change, oneNoteEffect, type Passage, traceText } from '#proposals';
import { compare } from './compare';
import { findPassageLines, markDifferences } from './passages';
import { firstRows, type Line } from './rows';

type Side = 'removed' | 'added';

/** The changed text of one side, as the diff paints it: as moved, or marked as a real change. */
function paint(before: string, after: string, side: Side, passages: Passage[]) {
  const leaving = side === 'removed' ? passages : [];
  const options = { context: 2, limit: 400, unfolded: new Map(), leaving };
  const { rows } = firstRows(compare(before, after), options);
  const fates = findPassageLines(rows, side, passages);
  const painted = { moved: '', marked: '' };
  for (const row of rows.filter((one): one is Line => one.kind !== 'fold')) {
    const fate = fates.get(row);
    const pieces =
      side === 'removed' ? markDifferences(row, fate) : markDifferences(row, undefined, fate);
    expect(pieces.map(({ text }) => text).join('')).toBe(row.pieces.map((p) => p.text).join(''));
    for (const { kind, text, differs } of pieces) {
      expect(text.isWellFormed()).toBe(true);
      if (kind === side) painted[fate?.passage.path && !differs ? 'moved' : 'marked'] += text;
    }
  }
  return painted;
}

/** Both diffs of a changeset in which `left` leaves one note and `arrived` comes into another. */
function move(left: string[], arrived: string[], end: string) {
  const text = (lines: string[]) => lines.map((line) => line + end).join('');
  const [home, away] = [text(['Home', '']), text(['Away', ''])];
  const edit = (path: string, before: string, after: string): Change => ({
    operation: 'modify',
    path,
    before: asText(before),
    after: asText(after),
  });
  const source = edit('Home.md', home + text(left), home);
  const goal = edit('Away.md', away, away + text(arrived));
  const changeset = { ...oneNoteEffect(source), changes: [source, goal], isChangeset: true };
  const context = { redirectTargets: new Map(), maxBytes: Infinity };
  const work = traceText(changeset, context);
  let step = work.next();
  while (!step.done) step = work.next();
  return {
    leaving: paint(home + text(left), home, 'removed', step.value.get(source)!.leaving),
    arriving: paint(away, away + text(arrived), 'added', step.value.get(goal)!.arriving),
  };
}

const word = fc.constantFrom(
  ...'kale leek -450 1.5 [x] sow, rows. Beds café 晴れ 🌱 *wet*'.split(' '),
);
const lines = fc
  .array(fc.array(word, { minLength: 2, maxLength: 9 }), { minLength: 1, maxLength: 5 })
  .map((all) => all.map((words, at) => `Row${at} ${words.join(' ')}`));
const lineEnd = fc.constantFrom('\n', '\r\n');
const sorted = (text: string) => [...text.replace(/\r?\n/g, '')].sort().join('');

describe('text that moves to another note', () => {
  it('is painted as moved, and nothing in it is marked', () => {
    const property = fc.property(lines, lineEnd, (moved, end) => {
      const whole = { moved: moved.join(end) + end, marked: '' };
      expect(move(moved, moved, end)).toEqual({ leaving: whole, arriving: whole });
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('has any one character marked that is replaced, added or removed on the way', () => {
    const character = fc.constantFrom('', ...'7-/., Xé\u200B🌿');
    let altered = 0;
    const property = fc.property(
      ...([lines, lineEnd, fc.nat(), fc.nat(), fc.nat(1), character] as const),
      (left, end, row, column, length, added) => {
        const at = row % left.length;
        const characters = [...left[at]!];
        const removed = characters.splice(column % (characters.length + 1), length, added).join('');
        if (removed === added) return;
        const { leaving, arriving } = move(left, left.with(at, characters.join('')), end);
        expect(leaving.marked).toContain(removed);
        expect(arriving.marked).toContain(added);
        expect(sorted(leaving.moved)).toBe(sorted(arriving.moved));
        if (leaving.moved.includes(`Row${at}`)) altered++;
      },
    );
    fc.assert(property, { seed: 1, numRuns: 500 });
    // Most such lines must still show as moved, with only their difference marked.
    expect(altered).toBeGreaterThan(200);
  });

  it('has any line marked that is dropped on the way, even one of two copies', () => {
    const property = fc.property(
      lines,
      lineEnd,
      fc.nat(),
      fc.boolean(),
      (some, end, row, twice) => {
        const left = twice ? [...some, ...some] : some;
        const at = row % left.length;
        const { leaving } = move(left, left.toSpliced(at, 1), end);
        expect(leaving.marked).toBe(left[at] + end);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
