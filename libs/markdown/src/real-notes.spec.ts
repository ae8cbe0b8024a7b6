// Notes as plugins, templates and other programs write them.
import {
  describeNote,
  findInBody,
  relocationOf,
  renameTag,
  rewriteLinks,
  updateFrontmatter,
} from './index';

const SAVED = {
  plainly: (text) => text,
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with a byte order mark': (text) => `\ufeff${text}`,
};

describe.each(Object.entries(SAVED))('saved %s', (_, saved) => {
  const note = (yaml) => saved(`---\n${yaml}\n---\n`);

  it.each([
    ['v.base', 'filters:\n  and:\n    - file.hasLink("@")\n    - \'!file.hasLink("@")\'\n'],
    [
      'v.base',
      'formulas:\n  a: file("@.md").size\n  b: file.linksTo(\'@\')\n  c: profile("Oak")\n',
    ],
    ['n.md', '[[@]]\n\n```base\nfilters: file.hasLink("@")\n```\n\n[[@]]\n'],
    ['n.md', '> [!note]\n> ~~~base\n> filters:\n>   or:\n>     - link("@")\n> ~~~\n'],
    ['n.md', '- item\n  ```base\n  filters: \'up == "[[@]]"\'\n'],
    ['n.md', '[[@]]\n```baseball\nfile("Oak")\n```\n```js\nfile("Oak")\n```\n'],
    ['n.md', '<img srcset="@.md, other.png 2x,@.md 640w" src=@.md>\n<video poster="@.md">\n'],
  ])('the links of %s follow a move in %j', (path, text) => {
    const relocation = relocationOf({ moves: [{ from: 'Oak.md', to: 'Elm.md' }] }, () => []);
    expect(rewriteLinks({ path, text: saved(text.replaceAll('@', 'Oak')) }, relocation)).toBe(
      saved(text.replaceAll('@', 'Elm')),
    );
  });

  it('links follow whatever kind of space they or the name have', () => {
    const moves = [{ from: 'Shot 9.41\u202fAM.png', to: 'old pond.png' }];
    const text = '![[Shot\u00a09.41 AM.png]] <img srcset="Shot%209.41%E2%80%AFAM.png 2x">\n';
    expect(
      rewriteLinks(
        { path: 'n.md', text: saved(text) },
        relocationOf({ moves }, () => []),
      ),
    ).toBe(saved('![[old pond.png]] <img srcset="old%20pond.png 2x">\n'));
  });

  it.each([
    ['<% tp.file.folder() %>', []],
    ['{{date:YYYY MM}}', []],
    ['seed, <% a + b + c %>', ['seed']],
    ['"day/{{date:YYYY MM DD}} seed"', ['seed']],
    ['[seed, <% pick(a,b,c) %>]', ['seed']],
  ])('template code in tags: %s is no tag, and is not cut up', (value, tags) => {
    const text = note(`tags: ${value}`);
    expect(describeNote(text).tags).toEqual(tags);
    expect(updateFrontmatter(text, { addTags: ['herb'] })).toMatchObject({
      error: { code: 'invalidFrontmatter' },
    });
  });

  it('template code stays whole when the tags beside it change', () => {
    expect(updateFrontmatter(note('tags:\n  - <% a b %>'), { addTags: ['c'] })).toBe(
      note('tags:\n  - <% a b %>\n  - c'),
    );
    expect(renameTag('n.md', note('tags: a <% a %>'), 'a', 'b')).toBe(note('tags: b <% a %>'));
  });

  it.each([
    ['Status: open', { set: { status: 'done' } }, 'Status: done'],
    ['État: open', { set: { 'e\u0301tat': 'done' } }, 'État: done'],
    ['Status: open\na: 1', { remove: ['STATUS'] }, 'a: 1'],
    ['Status: open', { remove: ['Status'], set: { status: 'open' } }, 'status: open'],
    ['Status: a\nstatus: b', { set: { status: 'c' } }, 'Status: a\nstatus: c'],
    ['tags: [dry stone]', { set: { tags: ['dry stone', 'wall'] } }, 'tags: [dry stone, wall]'],
    ['tags: [dry stone, wall]', { removeTags: ['dry stone'] }, 'tags: [wall]'],
  ])('%j with %j becomes %j', (before, change, after) => {
    expect(updateFrontmatter(note(before), change)).toBe(note(after));
  });

  it.each([
    { set: { status: 'a', STATUS: 'b' } },
    { set: { bed: 1, Bed: 2 } },
    { set: { status: 'a' }, remove: ['STATUS'] },
    { set: { tags: ['dry stone'] } },
    { set: { Tags: 'wall, c++' } },
  ])('%j is refused', (change) => {
    expect(updateFrontmatter(note('Status: open'), change)).toMatchObject({
      error: { code: 'invalidArguments' },
    });
  });

  it('symbols are part of a tag, and a value with a space is none', () => {
    const text = `${note('tags: [dry stone, wall, v1.2]')}#★ #✓done #a→b #c+d #e—f\n`;
    expect(describeNote(text).tags).toEqual(['wall', '★', '✓done', 'a→b', 'c', 'e']);
    expect(findInBody(text, ['#✓DONE', 'wall'])).toEqual([{ tag: '✓done', line: 4 }]);
  });
});
