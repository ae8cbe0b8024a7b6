import { appendToNote, sectionUnder } from './sections';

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

describe('appendToNote', () => {
  it.each([
    ['', 'b', 'b\n'],
    ['\ufeff', 'b', '\ufeffb\n'],
    ['a', 'b', 'a\nb\n'],
    ['a\n\n', 'b\n', 'a\n\nb\n'],
    ['a\r\nb', 'c\nd', 'a\r\nb\r\nc\r\nd\r\n'],
    ['a', '', 'a'],
  ])('to %j adds %j on lines of its own', (text, content, expected) => {
    expect(appendToNote(text, content)).toBe(expected);
  });

  it.each([
    ['# A\na  \n \n# B\n', '# A\na  \nx\n \n# B\n'],
    ['# A\n## Sub\ns\n\n# B\n', '# A\n## Sub\ns\nx\n\n# B\n'],
    ['# A\n\n# B\n', '# A\nx\n\n# B\n'],
    ['# A', '# A\nx\n'],
    ['\ufeff# A\r\na\r\n\r\n# B', '\ufeff# A\r\na\r\nx\r\n\r\n# B'],
    ['A\n===\n\nB\n===\n', 'A\n===\nx\n\nB\n===\n'],
  ])('in %j goes after the last text under the heading', (text, expected) => {
    expect(appendToNote(text, 'x', 'A')).toBe(expected);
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
