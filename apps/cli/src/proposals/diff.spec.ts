import { createPatch } from 'diff';
import { describeDiff } from './diff';

const shown = (before: string, after: string) =>
  describeDiff({ before, after, diff: createPatch('a.md', before, after) });

test('the line ends of a CRLF note are not pointed out', () => {
  expect(shown('a\r\nb\r\n', 'a\r\nc\r\n')).toBe('@@ -1,2 +1,2 @@\n a\n-b\n+c');
});

test('a change of line ends is', () => {
  expect(shown('a\n', 'a\r\n')).toBe('@@ -1,1 +1,1 @@\n-a\n+a<U+000D>');
});

test("lines that look like a diff's own header are shown", () => {
  expect(shown('-- a\n', '++ b\n')).toBe('@@ -1,1 +1,1 @@\n--- a\n+++ b');
});

test('on a terminal the lines are coloured and the changed words stand out', () => {
  const { isTTY } = process.stdout;
  const env = jest.replaceProperty(process, 'env', {});
  process.stdout.isTTY = true;
  try {
    expect(shown('in thirty days\n', 'in sixty days\n').split('\n')).toEqual([
      '\x1b[36m@@ -1,1 +1,1 @@\x1b[39m',
      '\x1b[31m-in \x1b[7mthirty\x1b[27m days\x1b[39m',
      '\x1b[32m+in \x1b[7msixty\x1b[27m days\x1b[39m',
    ]);
  } finally {
    process.stdout.isTTY = isTTY;
    env.restore();
  }
});
