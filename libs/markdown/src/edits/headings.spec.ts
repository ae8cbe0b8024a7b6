import { sectionUnder } from './headings';
import { renameHeading } from './rename-heading';

const renamed = (text, heading, newHeading) => {
  const result = renameHeading(text, heading, newHeading);
  return 'error' in result ? result.error.code : result.text;
};

it.each([
  ['## Old\n[[#Old]]\n', '## New\n[[#Old]]\n'],
  ['\ufeff  ##\tOld  ## \r\nx', '\ufeff  ##\tNew  ## \r\nx'],
  ['---\na: Old\n---\n# Old', '---\na: Old\n---\n# New'],
  ['\ufeff Old \r\n===\r\nx', '\ufeff New \r\n===\r\nx'],
  ['x\r\rOld\r---', 'x\r\rNew\r---'],
])('only the text of the heading changes in %j', (before, after) => {
  expect(renamed(before, 'old', 'New')).toBe(after);
});

it('renames a heading of two lines, and an empty one', () => {
  expect(renamed('a\nb\n---\n', 'a b', 'New')).toBe('New\n---\n');
  expect(renamed('##\n', '##', 'New')).toBe('## New\n');
});

it('keeps the level whatever #s it is given', () => {
  expect(renamed('## Cafe\u0301', '## café', ' ### CAFÉ ')).toBe('## CAFÉ');
  expect(renamed('## Old', 'Old', '#1 of all')).toBe('## #1 of all');
});

it.each([
  ['# A', 'B', 'headingNotFound'],
  ['# Old\n# Old', 'B', 'headingAmbiguous'],
  ['# Old', ' ## ', 'invalidArguments'],
  ['# Old', 'a\nb', 'invalidArguments'],
  ['# Old', 'a #', 'invalidArguments'],
  ['# Old', '|', 'invalidArguments'],
  ['Old\n===', '- a', 'invalidArguments'],
  ['# Old\n## A: b', 'a B', 'invalidArguments'],
])('in %j, Old to %j is %s', (text, newHeading, code) => {
  expect(renamed(text, 'Old', newHeading)).toBe(code);
});

const section = (text, heading) => {
  const range = sectionUnder(text, heading);
  return 'error' in range ? range.error.code : text.slice(range.from, range.to);
};

describe('a heading named with those above it', () => {
  const week =
    '# Mon\n## Meals\nsoup\n# Tue\n## Meals\npie\n### C#\nsharp\n# C#\n## Meals\nbytes\n# A#B\nx\n';
  it.each([
    ['Mon#Meals', '## Meals\nsoup\n'],
    ['# mon # meals', '## Meals\nsoup\n'],
    ['Tue#C#', '### C#\nsharp\n'],
    ['Tue#Meals#C#', '### C#\nsharp\n'],
    ['C##Meals', '## Meals\nbytes\n'],
    ['A#B', '# A#B\nx\n'],
    ['Meals', 'headingAmbiguous'],
    ['Mon#C#', 'headingNotFound'],
    ['Meals#Mon', 'headingNotFound'],
  ])('%j gives %j', (heading, expected) => {
    expect(section(week, heading)).toBe(expected);
  });
});

describe('sectionUnder', () => {
  it('takes the text with or without its #s, and in other letter case', () => {
    for (const heading of ['C#', '## C#', '# C#', ' c# ']) {
      expect(section('# Top\n## C# ##\nx\n## D\n', heading)).toBe('## C# ##\nx\n');
    }
  });

  it('tells equal headings apart by level, and otherwise names their lines', () => {
    expect(section('# A\n## A\n', '## A')).toBe('## A\n');
    expect(sectionUnder('# A\n## A\n', 'A')).toMatchObject({
      error: { code: 'headingAmbiguous', message: expect.stringContaining('lines 1, 2') },
    });
  });

  it.each(['```\n# A\n```\n', '    # A\n', '---\n# A\n---\n', '<!--\n# A\n-->', '> # A\n', '#A\n'])(
    'finds no heading in %j',
    (text) => expect(section(text, 'A')).toBe('headingNotFound'),
  );

  it.each([
    '%%\n# A\n%%\n',
    '%% old\n\n# A\n\nmore %%\n',
    'Shown %% hidden\nA\n===\n%%\n',
    '%%\r\n```\r\ncode\r\n```\r\n# A\r\n%%',
    '%% never closed\n# A\n',
  ])('finds no heading in the comment of %j', (text) => {
    expect(section(text, 'A')).toBe('headingNotFound');
  });

  it.each(['%% a %%\n', '`%%`\n', '```mermaid\n%% a\n```\n', '100%% sure\n', '\\%% a\n'])(
    'finds the heading after %j',
    (text) => expect(section(`${text}# A\n%% b %%\n`, 'A')).toBe('# A\n%% b %%\n'),
  );

  it('does not end a section at a heading in a comment', () => {
    expect(section('# A\n%%\n# B\n%%\na\n# C\n', 'A')).toBe('# A\n%%\n# B\n%%\na\n');
  });

  it('lists the headings there are', () => {
    expect(sectionUnder('# A\n## B\n', 'C')).toMatchObject({
      error: { hint: 'Its headings: "A", "B".' },
    });
  });

  it('finds a heading after thousands of blocks', () => {
    const filler = '- a\n  ```\n  # A\n  ```\n'.repeat(3000);
    expect(section(`${filler}# A\nx\n`, 'A')).toBe('# A\nx\n');
  });

  it('refuses when nesting hides the structure', () => {
    expect(section(`${'>'.repeat(500)}\n# A\n`, 'A')).toBe('tooLarge');
  });
});
