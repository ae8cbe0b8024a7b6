import { appendToNote } from './append';

const NOTE = 'a[^1] b[^2] c[^k] [r]\n\n[r]: /r\n\n[^1]: one\n[^K]: kay\n\n';

it.each([
  ['x[^1] `[^1]` y[^3]\n\n[^1]: uno\n[^3]: tres', 'x[^4] `[^1]` y[^3]\n\n[^4]: uno\n[^3]: tres'],
  ['x[^k]\n\n[^k]: ka', 'x[^k-2]\n\n[^k-2]: ka'],
  ['[a][R] [r] ![r][] [r](x)\n\n[r]: /s', '[a][r-2] [r][r-2] ![r][r-2] [r](x)\n\n[r-2]: /s'],
  ['x[^1] [r]\n\n[r]: /r\n\n[^1]: one', 'x[^1] [r]'],
  ['x[^1]\n\n[^2]: two', 'x[^1]\n\n[^2]: two'],
  ['```\n[^1]: code\n```', '```\n[^1]: code\n```'],
])('an append of %j adds %j', (content, added) => {
  expect(appendToNote(NOTE, content)).toBe(`${NOTE}${added}\n`);
});
