import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { appendToNote } from './append';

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

const SETTINGS = '%% kanban:settings\n```\n{"kanban-plugin":"board"}\n```\n%%';

/** `@` marks where the addition goes. Each case also runs as other editors would have saved it. */
function expectAppended(marked, content, added, heading?) {
  for (const saved of [
    (text) => text,
    (text) => text.replaceAll('\n', '\r\n'),
    (text) => text.replaceAll('\n', '\r'),
    (text) => `\ufeff${text}`,
    (text) => `---\nplace: café\n---\n${text}`,
  ]) {
    expect(appendToNote(saved(marked.replace('@', '')), content, heading)).toBe(
      saved(marked.replace('@', () => added)),
    );
  }
}

describe('what closes a section stays last', () => {
  it.each([
    `## A\n\n- [ ] kale ^k1\n@\n\n${SETTINGS}`,
    `## A\n@\n\n\n${SETTINGS}\n`,
    `## A\n\n**Complete**\n@\n\n***\n\n## Archive\n\n- [x] peas\n\n${SETTINGS}`,
    '## A\n- a\n@\n---\n\n<!-- end -->\n%% b %%\n## B\n',
    '## A\n- a\n@%% never closed\n\n## B\n',
    '## A\n- a %% mine %%\n@## B\n',
    '## A\n- a\n  %% mine %%\n@## B\n',
    '## A\n%% first %%\n- a\n@',
  ])('in %j', (marked) => expectAppended(marked, '- [ ] leek', '- [ ] leek\n', 'A'));

  it.each([`- a\n@\n${SETTINGS}`, 'a\n@\n<!-- never closed\n', 'a\n\n---\n@', 'a\n%% end %%\n@'])(
    'with no heading, in %j',
    (marked) => expectAppended(marked, '- b', '- b\n'),
  );
});

describe('a blank line', () => {
  it.each([
    ['a\n', '---'],
    ['a\n', '==='],
    ['a\n', 'b\n---'],
    ['- a\n', '  ---'],
    ['a ^id\n', 'b'],
    ['- a ^id\n', 'b'],
    ['> a\n\n^id\n', 'b'],
    ['| a |\n| - |\n', 'b'],
    ['a | b\n', '--|--'],
    ['<div>\na\n</div>\n', '# b'],
    ['[^1]: a\n', 'b'],
    ['[a]: b.md\n', '"c"'],
  ])('goes between %j and %j', (text, content) => {
    expectAppended(`${text}@`, content, `\n${content}\n`);
  });

  it.each([
    ['a\n', 'b'],
    ['a\n', '***'],
    ['a\n\n', '---'],
    ['a\n', '\n---'],
    ['# a\n', '---'],
    ['- a\n', '---'],
    ['- a ^id\n', '- b'],
    ['a ^id\n', '# b'],
    ['2^10\n', 'b'],
    ['> a\n', '> b'],
    ['| a |\n| - |\n', '| b |'],
    ['```\na\n```\n', '---'],
    ['[^1]: a\n', '[^2]: b'],
    ['[a]: b.md\n', '[c]: d.md'],
  ])('does not go between %j and %j', (text, content) => {
    expectAppended(`${text}@`, content, `${content}\n`);
  });

  it.each([
    ['# A\n@---\n', 'b'],
    ['# A\n@B\n===\n', 'b'],
    ['# A\n@# B\n', '<div>b</div>'],
  ])('keeps what follows apart in %j', (marked, content) => {
    expectAppended(marked, content, `${content}\n\n`, 'A');
  });
});

describe('a block that is left open', () => {
  it('is closed first if it is the note’s, unless the content closes it', () => {
    expectAppended('~~~~js\na\n@', 'b', '~~~~\nb\n');
    expectAppended('<pre>\na\n@', 'b', '</pre>\nb\n');
    expectAppended('```js\na\n@', 'b\n```', 'b\n```\n');
  });

  it.each(['```\nb', '%% b', '<!-- b'])('is refused in %j if it would take in more', (content) => {
    expect(appendToNote('# A\n\n# B\n', content, 'A')).toMatchObject({
      error: { code: 'invalidArguments', message: expect.stringContaining('open') },
    });
  });

  it('is never made frontmatter', () => {
    expect(appendToNote('---\n\na\n', '---')).toMatchObject({
      error: { message: expect.stringContaining('frontmatter') },
    });
  });
});

describe('as markdown-it reads it', () => {
  const markdown = new MarkdownIt({ html: true });
  const BLOCKS = [
    ...['@', '@ ^id', '## @', '@\n---', '- @', '- @\n  - @ ^id', '1. @', '> @', '> - @', '    @'],
    ...['```\n@\n```', '| @ | @ |\n|---|---|\n| @ | @ |', '<div>\n@\n</div>', '<pre>@</pre>'],
    ...['***', '---', '===', '|---|---|', '@ | @'],
  ];
  const OLD_ONLY = ['<!-- @ -->', '<!--\n@\n-->', '[@]: a.md', '~~~\n@', '<!-- @'];
  const texts = (blocks, word) =>
    fc
      .array(fc.tuple(fc.constantFrom(...blocks), fc.constantFrom('\n', '\n\n')), {
        minLength: 1,
        maxLength: 4,
      })
      .map((parts) => {
        let count = 0;
        return parts
          .flat()
          .join('')
          .replaceAll('@', () => `${word}${count++}x`);
      });

  /** For each word, the blocks around it, and whether it is in a comment or has a block id. */
  function places(text, word) {
    const found = {};
    const open: string[] = [];
    for (const { type, tag, nesting, content } of markdown.parse(text, {})) {
      if (nesting === 1) open.push(tag);
      if (nesting === -1) open.pop();
      const marks = [/^<!--/.test(content) && 'comment', /\^id$/.test(content) && 'id'];
      for (const each of content.match(new RegExp(`${word}\\d+x`, 'g')) ?? []) {
        const hasId = marks[1] && content.endsWith(`${each} ^id`) && open.at(-1) === 'p';
        found[each] = [...open, type, marks[0], hasId && 'id'].filter(Boolean).join(' ');
      }
    }
    return found;
  }

  it('an append leaves the text around it as it was, and shows', () => {
    const property = fc.property(
      texts([...BLOCKS, ...OLD_ONLY], 'old'),
      texts(BLOCKS, 'new'),
      fc.constantFrom(undefined, '# Next\nold99x\n', 'Next\n====\n'),
      fc.constantFrom('\n', '\r\n'),
      (section, content, next, lineEnd) => {
        const text = `# Top\n${section}${next ?? ''}`.replaceAll('\n', lineEnd);
        const result = appendToNote(text, content, next && 'Top') as string;
        expect(places(result, 'old')).toMatchObject(places(text, 'old'));
        const shown = places(result, 'new');
        for (const [word, alone] of Object.entries<string>(places(content, 'new'))) {
          expect(shown[word]).toMatch(
            /inline/.test(alone) ? /inline|code_block/ : /^(?!.*comment)/,
          );
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 1500 });
  });
});
