import { posix } from 'node:path';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { parseFile } from '../describe';
import { nameKey } from '../names';
import { mayChangeTest } from './path-map';
import { relocationOf } from './relocation';
import { resolveLink } from './resolve';
import { rewriteLinks } from './rewrite';

const markdownIt = new MarkdownIt({ html: true });

/** The targets that a second parser finds: its own links, and wikilinks in what it takes for text. */
function targetsOf(text: string): string[] {
  const inlines = markdownIt.parse(text, {}).flatMap((token) => token.children ?? []);
  return inlines.flatMap((token) => {
    const url = token.attrGet('href') ?? token.attrGet('src');
    if (url) return [decodeURIComponent(String(url).split('#')[0]!)];
    const wikilinks = token.type === 'text' ? token.content.matchAll(/\[\[([^\]#|]+)/g) : [];
    return [...wikilinks].map((match) => match[1]!);
  });
}

const path = fc
  .tuple(
    fc.constantFrom('', 'a/', 'b/', 'a/b/', 'c d/'),
    fc.constantFrom('Oak', 'Elm', 'Old (1)', "Jo's é", '5% :)', 'v1.4'),
  )
  .map(([folder, name]) => `${folder}${name}.md`);

const STYLES: ((file: string, holder: string) => string)[] = [
  (file) => file,
  (file) => `/${file}`,
  (file) => posix.basename(file).toLowerCase(),
  (file) => file.split('/').slice(-2).join('/'),
  (file, holder) => posix.relative(`/${posix.dirname(holder)}`, `/${file}`),
  (file, holder) => `./${posix.relative(`/${posix.dirname(holder)}`, `/${file}`)}`,
];
const encoded = (target) =>
  encodeURI(target).replace(/[():]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
/** Each gives the text before the path, the path, and the text after. */
const SYNTAXES: ((target: string, id: number) => string[])[] = [
  (target) => ['[[', target.slice(0, -3), ']]'],
  (target) => ['> - ![[', target, '#h|Oak]]'],
  (target) => ['| a |\n| - |\n| [[', target.slice(0, -3), '\\|x]] |'],
  (target) => ['# *[Oak](', encoded(target), '#h "Oak.md")*'],
  (target) => ['![x](<', encoded(target), '>)'],
  (target, id) => [`[r${id}]\n\n[r${id}]: `, encoded(target), " 'Oak'"],
  (target) => [`\`[[${target}]]\``, '', ''],
  (target) => [`~~~\n[x](${encoded(target)})\n~~~`, '', ''],
];

it('after any move, every link resolves to the same file and no other byte differs', () => {
  const link = fc.tuple(fc.nat(), fc.constantFrom(...STYLES), fc.constantFrom(...SYNTAXES));
  const property = fc.property(
    fc.uniqueArray(path, { minLength: 3, maxLength: 9 }),
    fc.array(link, { minLength: 1, maxLength: 8 }),
    fc.boolean(),
    (paths, links, holderMoves) => {
      const [to, from, other] = paths as [string, string, string];
      const before = paths.slice(1);
      const follow = (file) => (file === from ? to : file);
      const named = (files) => (key) => files.filter((file) => nameKey(file) === key);
      const holder = holderMoves ? from : other;
      const parts = links.map(([pick, style, syntax], id) =>
        syntax(style(paths[pick % paths.length]!, holder), id),
      );
      const text = parts.map((each) => each.join('')).join('\n\n');

      const relocation = relocationOf({ moves: [{ from, to }] }, named(before));
      const result = rewriteLinks({ path: follow(holder), text }, relocation) as string;

      const [old, now] = [targetsOf(text), targetsOf(result)];
      expect(now).toHaveLength(old.length);
      old.forEach((target, index) => {
        const was = resolveLink(target, holder, named(before));
        const resolve = (each) => resolveLink(each, follow(holder), named(before.map(follow)));
        if (was === null || resolve(target) === follow(was)) expect(now[index]).toBe(target);
        else expect(resolve(now[index])).toBe(follow(was));
        if (!mayChangeTest({ moves: [{ from, to }] })(target, holder))
          expect(now[index]).toBe(target);
      });
      const literal = (part) => part.replace(/[^\w\n]/g, '\\$&');
      const frame = parts.map(
        ([start, target, end]) => literal(start) + (target && '[^#|\n]+') + literal(end),
      );
      expect(result).toMatch(new RegExp(`^${frame.join('\n\n')}$`));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

it('passes over only the links to a namesake in another folder', () => {
  const mayChange = mayChangeTest({ moves: [{ from: 'Trees/Oak/index.md', to: 'Elm/index.md' }] });
  const targets = ['index', 'oak/Index.md', 'Elm/index', '../Ash/index', 'Ash/index'];
  expect(targets.filter((target) => !mayChange(target, 'Home.md'))).toEqual(['Ash/index']);
  expect(mayChange('Ash/index', 'Trees/Oak/index.md')).toBe(true);
});

it('finds the same Markdown links as a second parser in jumbled syntax', () => {
  const bits = [
    '[x](a)',
    '[',
    '] ',
    '](b)',
    '![y](c)',
    '`',
    '``',
    '\\',
    '(',
    ')',
    ' ',
    '\n',
    '\n\n',
    '\n> ',
    '\n- ',
    '\n```\n',
    '*',
    '"',
    'w',
  ];
  const jumble = fc.array(fc.constantFrom(...bits), { maxLength: 14, size: 'max' });
  const urls = (tokens) =>
    tokens.flatMap((token) =>
      [token.attrGet('href') ?? token.attrGet('src') ?? [], urls(token.children ?? [])].flat(),
    );
  const property = fc.property(jumble, (parts) => {
    const text = parts.join('');
    fc.pre(!/\[\[.*\]\]/.test(text));
    const expected = urls(markdownIt.parse(text, {})).map(decodeURIComponent);
    expect(
      parseFile('n.md', text)
        .links.map(({ target }) => target)
        .sort(),
    ).toEqual(expected.sort());
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
