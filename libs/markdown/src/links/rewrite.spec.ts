import { relocationOf } from './relocation';
import { filesNamedAmong } from './resolve';
import { rewriteLinks } from './rewrite';

function moved(from, to, text, path = 'n.md', others: string[] = []): any {
  const [before, after] = [from, to].map((own) =>
    rewriteLinks(
      { path, text },
      relocationOf({ moves: [{ from, to }] }, filesNamedAmong([own, ...others])),
    ),
  );
  expect(before).toEqual(after);
  return after;
}
const front = (yaml) => `---\n${yaml}\n---\n`;

describe('a link keeps its form', () => {
  it.each([
    [
      'Oak.md',
      'Elm.md',
      '![[ oak#h|Oak]] [[Oak.md\\|x]] [[Oaks]] `[[Oak]]`',
      '![[ Elm#h|Oak]] [[Elm.md\\|x]] [[Oaks]] `[[Oak]]`',
    ],
    ['Oak.md', 'a/Oak.md', '[[Oak]] [[/Oak]] [[./Oak]]', '[[Oak]] [[/a/Oak]] [[./a/Oak]]'],
    ['Oak.md', 'oak.md', '[[Oak]]', '[[Oak]]'],
    ['a/Oak.md', 'x/b/Elm.md', '[[a/Oak]] [[Oak]]', '[[x/b/Elm]] [[Elm]]'],
    ['x/a/Oak.md', 'x/a/Elm.md', '[[a/Oak]]', '[[a/Elm]]'],
    ['Oak.md', 'é 1.md', '[a](Oak.md#h "Oak") [b](<Oak>)', '[a](é%201.md#h "Oak") [b](<é 1>)'],
    [
      'è 1.md',
      'é 2.md',
      '[a](%C3%A8%201.md) [b](<è%201.md>)',
      '[a](%C3%A9%202.md) [b](<é%202.md>)',
    ],
    ['Oak.md', '5%20 :).md', '[a](Oak.md)', '[a](5%2520%20%3A%29.md)'],
    ['Oak.md', 'Oak (2).md', '\ufeff[a]: Oak.md\r\n', '\ufeff[a]: Oak%20(2).md\r\n'],
    ['a.canvas', 'b.canvas', '![[a.canvas]] [[a]]', '![[b.canvas]] [[a]]'],
  ])('%s to %s in %j', (from, to, before, after) => expect(moved(from, to, before)).toBe(after));

  it('becomes a full path when the bare name is taken, or would be captured', () => {
    expect(moved('Oak.md', 'a/Elm.md', '[[Oak]]', 'n.md', ['Elm.md'])).toBe('[[a/Elm]]');
    expect(moved('Oak.md', 'Elm.md', '[[Elm]] [[Oak]]', 'n.md', ['a/Elm.md'])).toBe(
      '[[a/Elm]] [[Elm]]',
    );
  });

  it('follows the moved note itself', () => {
    const text = '[[n#h]] [[#h]] ![](./p.png) ![](i/q.png) [[Oak]] [[./gone]]';
    expect(
      moved('a/n.md', 'b/m.md', text, 'b/m.md', [
        'a/p.png',
        'a/i/q.png',
        'b/i/q.png',
        'a/Oak.md',
        'b/Oak.md',
      ]),
    ).toBe('[[m#h]] [[#h]] ![](../a/p.png) ![](../a/i/q.png) [[a/Oak]] [[./gone]]');
  });
});

describe('an attachment is followed', () => {
  it.each([
    [
      'p.png',
      'img/p.png',
      '![](./p.png) <img src="./p.png">',
      '![](./img/p.png) <img src="./img/p.png">',
    ],
    [
      'p.png',
      'img/p.png',
      '![[p.png]] <img src="p.png?v=2">',
      '![[p.png]] <img src="img/p.png?v=2">',
    ],
    [
      'p.png',
      'q.png',
      '![[p.png|300]] <IMG\r\n SRC = p.png>',
      '![[q.png|300]] <IMG\r\n SRC = q.png>',
    ],
    [
      'a.pdf',
      'b.pdf',
      '![[a.pdf#page=2]] <a href="a.pdf#page=2">',
      '![[b.pdf#page=2]] <a href="b.pdf#page=2">',
    ],
    [
      'p.png',
      "J's & =.png",
      `<i src='p.png'><i src="p.png">`,
      `<i src='J%27s%20&amp;%20%3D.png'><i src="J's%20&amp;%20=.png">`,
    ],
    ['é &.png', 'a/é &.png', '<i src="&eacute;%20&amp;.png">', '<i src="a/&eacute;%20&amp;.png">'],
    ['a b.png', 'c d.png', '<i src=" a b.png ">', '<i src=" c d.png ">'],
  ])('from %s to %s in %j', (from, to, before, after) =>
    expect(moved(from, to, before)).toBe(after),
  );

  it('by HTML from the folder of its note, and from nowhere else', () => {
    const text = '<img src="p.png"> <img src="q.png">';
    expect(moved('a/n.md', 'b/n.md', text, 'b/n.md', ['p.png', 'a/p.png', 'q.png'])).toBe(
      '<img src="../a/p.png"> <img src="q.png">',
    );
  });

  it("by a canvas's file card and a group's background", () => {
    const canvas = (path) => JSON.stringify({ nodes: [{ file: path }, { background: path }] });
    expect(moved('p.png', 'img/p.png', canvas('p.png'), 'm.canvas')).toBe(canvas('img/p.png'));
  });
});

describe('YAML and JSON stay valid', () => {
  it.each([
    ['a: "\\u00e9\\t\\U0001F332 \\"[[Old Oak]]"', 'a: "\\u00e9\\t\\U0001F332 \\"[[Jo\'s]]"'],
    ["a: ['it''s [[Old Oak]]', '[[Old Oak|x]]']", "a: ['it''s [[Jo''s]]', '[[Jo''s|x]]']"],
    ['a: "x\n  [[Old\n  Oak]] y"', 'a: "x\n  [[Jo\'s]] y"'],
    ['a: | # [[Old Oak]]\n  x\n   [[Old Oak]]', "a: | # [[Old Oak]]\n  x\n   [[Jo's]]"],
    ['a: &x see [[Old Oak]]\nb: *x', "a: &x see [[Jo's]]\nb: *x"],
    ['a: [[Old Oak]]', "a: [[Jo's]]"],
    [
      't: <% a: b %>\na: \'[[Old Oak]]\'\nb: "[[Old Oak]]"',
      "t: <% a: b %>\na: '[[Jo''s]]'\nb: \"[[Jo's]]\"",
    ],
  ])('in frontmatter %j', (before, after) => {
    expect(moved('Old Oak.md', "Jo's.md", front(before))).toBe(front(after));
  });

  it('in a base', () => {
    const base = (a, b, c) =>
      `a: link("${a}")\nb: 'link("${b}")'\nc: "link(\\"${a}\\") link('${c}')"\n`;
    expect(moved('Oak.md', "Jo's.md", base('Oak', 'Oak', 'Oak'), 'b.base')).toBe(
      base("Jo's", "Jo''s", "Jo\\\\'s"),
    );
  });

  it('in a canvas, where a file card always has the exact full path', () => {
    const canvas = (file, name) =>
      `{"nodes":[ {"file":"${file}"},\n{"text":"\\"a\\"\\n[[${name}]]"}]}`;
    const before = canvas('Oak.md', 'Oak');
    expect(moved('Oak.md', 'a/Oak.md', before, 'm.canvas')).toBe(canvas('a/Oak.md', 'Oak'));
    expect(moved('Oak.md', 'oak.md', before, 'm.canvas')).toBe(canvas('oak.md', 'Oak'));
    expect(moved('Oak.md', 'a"b.md', before, 'm.canvas')).toBe(canvas('a\\"b.md', 'a\\"b'));
  });
});

describe('a file that cannot be rewritten is refused', () => {
  it.each([
    ['a name that ends a wikilink', 'C#.md', '[[Oak]]', 'n.md'],
    ['a name that breaks plain YAML', 'a: b.md', front('a: see [[Oak]]'), 'n.md'],
    ['broken JSON', 'Elm.md', '{"nodes":[{"file":"Oak.md"', 'm.canvas'],
    ['endless nesting', 'Elm.md', `${'> '.repeat(5000)}[[Oak]]`, 'n.md'],
  ])('%s', (_, to, text, path) => {
    expect(moved('Oak.md', to, text, path).error.message).toContain(path);
  });

  it('unless it does not mention the note', () => {
    expect(moved('Oak.md', 'Elm.md', '{"nodes":[', 'm.canvas')).toBe('{"nodes":[');
  });
});

describe('files that change places at once', () => {
  const relocated = (map, files: string[], text: string, path = 'n.md') =>
    rewriteLinks({ path, text }, relocationOf(map, filesNamedAmong(files)));
  const moves = (...pairs: string[][]) => pairs.map(([from, to]) => ({ from, to }));

  it('may swap names', () => {
    const map = { moves: moves(['a.md', 'b.md'], ['b.md', 'a.md']) };
    expect(relocated(map, ['a.md', 'b.md'], '[[a]] then [[b]]')).toBe('[[b]] then [[a]]');
  });

  it('keep the spelling of their links to each other', () => {
    const map = { moves: moves(['x/a.md', 'y/z/a.md'], ['x/b.md', 'y/z/b.md']) };
    expect(relocated(map, ['c.md'], '[b](./b.md) [c](../c.md)', 'y/z/a.md')).toBe(
      '[b](./b.md) [c](../../c.md)',
    );
  });

  it('lose no link to a new note of the same name, and take none from a deleted one', () => {
    const map = { moves: moves(['b.md', 'a.md']), created: ['Plan.md'], deleted: ['a.md'] };
    expect(relocated(map, ['Work/Plan.md'], '[[Plan]] [[a]] [[b]]')).toBe(
      '[[Work/Plan]] [[a]] [[a]]',
    );
  });
});
