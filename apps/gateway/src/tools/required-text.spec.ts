import fc from 'fast-check';
import { matchLines } from './match-lines';
import { requiredTexts } from './required-text';

it.each([
  ['^due \\d{4}', ['due ']],
  ['(todo|fixme):', ['todo', 'fixme']],
  ['colou?r\\.', ['colo']],
  ['(maybe)?\\d+', []],
  ['cat|\\d', []],
])('%s needs one of %j', (pattern, texts) => {
  expect(requiredTexts(pattern, true)).toEqual(texts);
});

it('never rules out a line that the pattern matches', () => {
  const pieces =
    'a b ab A é ( ) ) (?: (?i) (?P<n> | ? * + {0} {1,2} { } [ab] [^]a] [(|] [[:alpha:]] . ^ $ \\. \\( \\b \\x61 \\x{62} \\141 \\pL \\p{Ll} \\Q \\E';
  const letters = ['', 'a', 'b', 'é', '.', '(', '{', '|'];
  const lines = letters.flatMap((a) => letters.flatMap((b) => letters.map((c) => a + b + c)));
  const notes = [{ path: 'n.md', bytes: Buffer.from(lines.join('\n')) }];
  const patterns = fc.array(fc.constantFrom(...pieces.split(' ')), { minLength: 1, maxLength: 6 });
  let checked = 0;
  const check = (parts: string[]) => {
    const pattern = parts.join('');
    const texts = requiredTexts(pattern, true).map((text) => text.toLowerCase());
    if (texts.length === 0) return;
    const matches = matchLines({
      ...{ pattern, regex: true, caseSensitive: false, context: 0, notes },
      after: { path: '', line: 0 },
      bounds: { count: 1000, bytes: Infinity },
    });
    if (!Array.isArray(matches)) return;
    checked += matches.length;
    expect(matches.filter(({ text }) => !texts.some((each) => text.includes(each)))).toEqual([]);
  };
  fc.assert(fc.property(patterns, check), { seed: 1, numRuns: 10_000 });
  expect(checked).toBeGreaterThan(10_000);
});
