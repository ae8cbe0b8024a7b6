import fc from 'fast-check';
import { applyEdits } from './apply-edits';

const edit = (text, oldText, newText, replaceAll = false): any =>
  applyEdits(text, [{ oldText, newText, replaceAll }], 1e7);

describe('applyEdits', () => {
  it.each([
    ['takes dollar signs literally', 'x = ?', '?', "$$a$$ $& $' $1", "x = $$a$$ $& $' $1"],
    ['takes pattern marks literally', 'a.c abc', 'a.c', 'x', 'x abc'],
    ['reads LF as CRLF in a CRLF note', 'a\r\nb\r\n', 'a\nb', 'a\nc\nb', 'a\r\nc\r\nb\r\n'],
    ['does not double a CRLF that is spelled out', 'a\r\nb\r\n', 'a\r\nb', 'c\r\nd', 'c\r\nd\r\n'],
    ['never splits a CRLF', 'a\r\nb\r\nc\n', '\nb', '', 'a\r\nc\n'],
    [
      'finds LF lines in a mostly CRLF note',
      'a\r\nb\r\nc\nd\r\n',
      'c\nd',
      'e\nf',
      'a\r\nb\r\ne\nf\r\n',
    ],
    ['finds CRLF lines in a mostly LF note', 'a\nb\nc\r\nd\n', 'c\nd', 'e\nf', 'a\nb\ne\r\nf\n'],
    ['keeps a byte order mark', '\ufeffa', '\ufeffa', 'b', '\ufeffb'],
  ])('%s', (_, text, oldText, newText, expected) => {
    expect(edit(text, oldText, newText)).toBe(expected);
  });

  it('applies edits in order, and names the one that fails', () => {
    const edits = [
      { oldText: 'a', newText: 'b' },
      { oldText: 'b', newText: 'c' },
    ];
    expect(applyEdits('a', edits, 9)).toBe('c');
    expect(applyEdits('ab', edits, 9)).toMatchObject({
      error: { code: 'editAmbiguous', message: expect.stringContaining('Edit 2 of 2') },
    });
  });

  it('names the lines of several matches, unless all are to be replaced', () => {
    expect(edit('tea\nx\ntea\n', 'tea', 'jam').error.message).toContain('lines 1, 3');
    expect(edit('tea\nx\ntea\n', 'tea', 'jam', true)).toBe('jam\nx\njam\n');
  });

  it('counts matches that overlap, and matches with either line end', () => {
    expect(edit('aaa', 'aa', 'b').error.code).toBe('editAmbiguous');
    expect(edit('a\r\nb a\nb', 'a\nb', 'c').error.code).toBe('editAmbiguous');
    expect(edit('a\r\nb a\nb', 'a\nb', 'c\n', true)).toBe('c\r\n c\n');
  });

  it('shows the nearest text, white space visible, instead of matching it', () => {
    const { error } = edit('Intro\n\nKnead well  \nRest\n\nEnd\n', 'Knead well\nRest', 'x');
    expect(error.code).toBe('editNotFound');
    expect(error.hint).toContain('line 3, is "Knead well  \\nRest"');
  });

  it('refuses an empty oldText, and half of an emoji', () => {
    expect(edit('a', '', 'b').error.code).toBe('invalidArguments');
    expect(edit('🌲', '\ud83c', 'b').error.code).toBe('invalidArguments');
  });

  it('refuses a result past the limit, even one too long to build', () => {
    expect(applyEdits('a', [{ oldText: 'a', newText: 'bc' }], 2)).toBe('bc');
    expect(edit('a'.repeat(1e5), 'a', 'b'.repeat(1e5), true).error.code).toBe('tooLarge');
  });

  it('finds a long needle in repetitive text', () => {
    const run = 'a'.repeat(5000);
    expect(edit(`${run}${run}b${run}c`, `${run}b${run}`, '-')).toBe(`${run}-c`);
  });

  it('stops edits that would search repetitive text without end', () => {
    const end = `${'a'.repeat(100)}b`;
    const edits = Array(1000).fill({ oldText: end, newText: end, replaceAll: true });
    expect(applyEdits(`${'a'.repeat(1e6)}${end}`, edits, 1e7)).toMatchObject({
      error: { code: 'tooLarge', hint: 'Send at most 50 of them in one call.' },
    });
  });

  it('agrees with plain replacement over many edits to a long note', () => {
    const text = Array.from({ length: 8000 }, (_, index) => `w${index}`).join(' ');
    const step = fc.record({
      place: fc.oneof(fc.nat(text.length), fc.integer({ min: 8150, max: 8230 })),
      length: fc.oneof(fc.integer({ min: 4, max: 90 }), fc.constant(9000)),
      newText: fc.string(),
    });
    const property = fc.property(fc.array(step, { minLength: 12, maxLength: 30 }), (steps) => {
      let expected = text;
      const edits = steps.flatMap(({ place, length, newText }, index) => {
        const oldText = expected.slice(place, place + length);
        const replaceAll = expected.indexOf(oldText) !== expected.lastIndexOf(oldText);
        if (oldText === '' || (replaceAll && index < 8)) return [];
        expected = expected.split(oldText).join(newText);
        return [{ oldText, newText, replaceAll }];
      });
      expect(applyEdits(text, edits, 1e7)).toBe(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
