import { describeNote, linksIn, parseFile } from './describe';

const targets = (text, path = 'n.md') =>
  parseFile(path, text).links.flatMap(({ target }) => target || []);

it('names the files that a note uses without a link', () => {
  const text = [
    '---\ncover: img/a b.png\nmore: [{ src: c%20d.jpg }]\nurl: https://a.example/e.png\nv: "1.5"\n---',
    'photo:: f.png',
    '> ````ad-note\n> ![[g.png]] `[[no]]`\n> ```ad-tip\n> ![](h.png)\n> ```\n> ````',
    '```md\n![[no.png]]\n```',
  ].join('\n\n');
  expect(parseFile('n.md', text).mentions.sort()).toEqual([
    'c d.jpg',
    'c%20d.jpg',
    'f.png',
    'g.png',
    'h.png',
    'img/a b.png',
  ]);
  expect(parseFile('n.md', '---\ncover: "a.png"\nb: c: d\n---\n').mentions).toEqual(['a.png']);
});

it("takes a canvas's tags from its cards", () => {
  const nodes = [{ text: '#a\n#b `#c`', color: '#ff0000' }, { label: 'x #d' }];
  expect(describeNote(JSON.stringify({ nodes }), 'c.canvas').tags).toEqual(['a', 'b']);
});

describe('tags', () => {
  it.each([
    ['#a\n#b/c-d_e, x\t#4x4.', ['a', 'b/c-d_e', '4x4']],
    ['#crème #园艺 #हिन्दी #🌲 #👩🏽‍🌾 #🇳🇿', ['crème', '园艺', 'हिन्दी', '🌲', '👩🏽‍🌾', '🇳🇿']],
    ['#Tea #tea #e\u0301 #é', ['Tea', 'e\u0301']],
    ['# Title #a\n> - #b', ['a', 'b']],
    ['|a|b|\n|-|-|\n|#a|**#b**|\n\nx|#c', ['a', 'b']],
    ['_#a_ __#b__ _x #c_ #d_ ==#e== ~~#f~~ x_#g', ['a', 'b', 'c', 'd_', 'e', 'f']],
    ['#a#b#c #1#d\n\n>x\n>#e', ['a', 'b', 'c', 'e']],
    ['#2031 a#b \\#c ##d # e #️⃣', []],
    ['`a #b`\n\n    #c\n\n~~~\n#d\n~~~', []],
    ['$a #b c$ $$ #c $$\n\n$$\n\n#d\n\n$$\n#e', ['e']],
    ['- $$\n  a\n\n  #b\n  $$\n- #c', ['c']],
    ['[^1]:#a', ['a']],
    ['x<br>#a', ['a']],
    ['$a\r#b c$\r\r>x\r>#d', ['b', 'd']],
    ['$5 for #a and $6 for #b', ['a', 'b']],
    ['https://a.example/#b [[A #c]] [x](<a #d>) [x](a " #e") <i style="color: #fff">', []],
    ['---\ntags: a, b c\n---\n#d', ['a', 'b', 'c', 'd']],
    ['---\ntags: ["#a", 2031, null, "{{x}}"]\nb: x #c\n---\n', ['a']],
    ['---\na: b: c\n---\n#d', ['d']],
    ['\ufeff#a', ['a']],
  ])('in %j', (text, tags) => {
    expect(describeNote(text).tags).toEqual(tags);
    expect(parseFile('n.md', text).tags).toEqual(tags);
  });
});

describe('links', () => {
  it.each([
    [
      '[[A]] ![[b/B.png|9]] [[ C #h|x]] [[D#^k]] [[E\\|x]] [[[F]]]',
      ['A', 'b/B.png', 'C', 'D', 'E', 'F'],
    ],
    [
      '[x](A%20b.md#h "t") ![x](<c d.png>) [x](e(1).md) [x](f\\).md)',
      ['A b.md', 'c d.png', 'e(1).md', 'f).md'],
    ],
    [
      '[x](100%.md) [x](a&amp;b.md) [x](%C3%A9.md) [x](C%23.md)',
      ['100%.md', 'a&b.md', 'é.md', 'C#.md'],
    ],
    ['[![x](a.png)](B.md) [[1]](C.md)', ['a.png', 'B.md', '1', 'C.md']],
    ['[a]: A.md\n[b]:\n  <B b.md> "t"\n[c]: two words', ['A.md', 'B b.md']],
    ['[^1]: A\n\n    [[B]]\n\n[^2]: [[C]]', ['B', 'C']],
    ['> [x](\n> A.md)', ['A.md']],
    ['[[#h]] [x](#h) [x](https://a.example/A.md) [x](mailto:a@b) [x](//a/b) [x]()', []],
    ['\\[[A]] [[B\nC]] [[B\rC]] [x](D e.md) [[]]', []],
    ['`[[A]]` ``a ` [[B]]`` ` <code>[[D]]</code> [[C]]', ['C']],
    ['> ```\n> [[A]]\n\n- x\n\n      [[B]]\n\n<pre>\n[[C]]\n</pre>', []],
    ['- x\n\t- [[A]]\n\n%% [[B]] %%\n\n<details>\n[[C]]\n</details>', ['A', 'B', 'C']],
    ['| ` |\n| - |\n| [[A]] |\n| ` |', ['A']],
    ['<div>\r\n\r\n```\r\n[[A]]\r\n\r\n[[B]]\r\n```\r\n[[C]]', ['C']],
    ['---\na: "[[A]]" # [[B]]\nb:\n  - c: "[x](C.md)"\n---\n', ['A', 'C.md']],
    [
      '<p>\n    <a href="../A.md#h"><img alt=" src=b" data-src=c src=d%20&#233;.png></a>',
      ['../A.md', './d é.png'],
    ],
    ['<a href="https://a.example/A"> <a href="//a/b"> <a href="#h"> <img src="">', []],
    ['`<img src=a>` <code class=x><img src=b></code> <!-- <img src=c> --> <img src=d>', ['./d']],
    ['<!--\n\n<img src=a> [[B]]', ['B']],
  ])('in %j', (text, expected) => expect(targets(text)).toEqual(expected));

  it('come with their fragments, those within the note too, from linksIn', () => {
    expect(linksIn('n.md', '[[A]] [[A#b#c|d]] [[#^e]] [x](#f%20g) [[A#]] [x](#)')).toStrictEqual([
      { target: 'A' },
      { target: 'A', fragment: 'b#c' },
      { target: '', fragment: '^e' },
      { target: '', fragment: 'f g' },
      { target: 'A' },
    ]);
  });

  it('in a canvas and a base', () => {
    const nodes = [{ file: 'a/C#.md' }, { text: '[[B]] `[[C]]` #t' }, { url: '[[D]]' }];
    expect(parseFile('m.CANVAS', JSON.stringify({ nodes }))).toMatchObject({
      links: [{ target: 'a/C#.md' }, { target: 'B' }],
      tags: ['t'],
    });
    const base = `a: x == link("A", "y") || link('[[B]]') || link("C" + z) # link("D")`;
    expect(targets(base, 'b.base')).toEqual(['A', 'B']);
  });
});

it('gives aliases and headings', () => {
  expect(parseFile('n.md', '---\naliases: [Big oak, 7]\n---\n# One #\nTwo\n---\n')).toMatchObject({
    aliases: ['Big oak', '7'],
    headings: ['One', 'Two'],
  });
});

it.each(['', 'x: a: b\n'])('finds the files in a property’s list or mapping, after %j', (line) => {
  const text = `---\n${line}b: [img/b.png, "c.png"]\nd: {src: d e.png}\nf: f, g.png\n---\n`;
  expect(parseFile('n.md', text).mentions).toEqual(['img/b.png', 'c.png', 'd e.png', 'f, g.png']);
});
