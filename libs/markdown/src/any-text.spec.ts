import fc from 'fast-check';
import {
  anchorsOf,
  appendToNote,
  applyEdits,
  describeNote,
  linksIn,
  mentionsIn,
  parseFile,
  relocationOf,
  renamedHeadings,
  renameHeading,
  renameTag,
  rewriteLinks,
  sectionUnder,
  updateFrontmatter,
} from './index';
import { scanFile } from './links/scan-file';

const BITS = [
  ...'[]()<>{}`$#|\\"\'*&!%:-,? \t\n\r\0é\ufeff\ud83c',
  ...[
    '[[Oak]]',
    '[x](Oak.md)',
    'link("Oak")',
    '[^1]: ',
    '[a]: ',
    '\n# A\n',
    '\n---\n',
    '\n- ',
    '\n> ',
    '```',
  ],
  ...['[[#A]]', '[[Oak#A#B|', '[x](#a)', '<a href="Oak.md#A">', '<!--', ' #t', ' ^id'],
  ...['\ntags: ', '\na: ', '\n  ', '&a ', '*a', '\\u00e9', '%C3', '&#x110000;', '\r\n'],
];
const jumble = fc
  .array(fc.constantFrom(...BITS), { maxLength: 25, size: 'max' })
  .map((bits) => bits.join(''));

it('no text makes anything throw, or gives a range out of bounds', () => {
  const property = fc.property(jumble, jumble, (one, other) => {
    const files = [
      ['n.md', one],
      ['n.md', `---\na: ${one}\n---\n${other}`],
      ['n.md', `---\n${one}\n---\n`],
      ['n.base', `a: ${JSON.stringify(one)}`],
      ['n.canvas', JSON.stringify({ nodes: [{ text: one, file: other }] })],
    ] as const;
    for (const [path, text] of files) {
      let end = 0;
      const { links } = scanFile(path, text);
      for (const { from, to, target } of links.flatMap((link) =>
        [link, link.fragment ?? []].flat(),
      )) {
        if (from < end || to < from + Math.sign(target.length) || to > text.length)
          throw new Error(`${from}–${to} in ${path}`);
        end = to;
      }
      const moves = [{ from: 'Oak.md', to: `${other}.md` }];
      const headings = [path, `${other}.md`].map((path) => ({
        path,
        heading: 'A',
        newHeading: one,
      }));
      rewriteLinks(
        { path, text },
        relocationOf({ moves, headings }, () => []),
      );
      if (path !== 'n.md') continue;
      expect(describeNote(text).tags).toEqual(parseFile(path, text).tags);
      applyEdits(text, [{ oldText: other, newText: one }], 1000);
      appendToNote(text, other, 'A');
      const section = sectionUnder(text, 'A');
      if (!('error' in section))
        expect(section.from < section.to && section.to <= text.length).toBe(true);
      const tagged = updateFrontmatter(text, { set: { a: other }, addTags: ['new'] });
      if (typeof tagged === 'string') expect(describeNote(tagged).frontmatter?.a).toBe(other);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

it('in any text, a rename is refused or reads back', () => {
  const renames = { tags: [0, 0, 0, 0], headings: 0 };
  const property = fc.property(jumble, jumble, (one, other) => {
    const files = [
      ['n.md', `${one} #t\n# A\n`],
      ['n.md', `---\ntags: [t, ${one}]\n---\n`],
      ['n.md', `---\ntags:\n- ${one}\n- t\n- u\n---\n`],
      ['n.canvas', JSON.stringify({ nodes: [{ text: `${one} #t` }] })],
    ] as const;
    for (const [at, [path, text]] of files.entries()) {
      mentionsIn(path, text, new Set(['oak']));
      const retagged = renameTag(path, text, 't', 'u');
      if (typeof retagged !== 'string') continue;
      expect(parseFile(path, retagged).tags).not.toContain('t');
      if (retagged !== text) renames.tags[at]++;
    }
    const renamed = renameHeading(files[0][1], 'A', other);
    if ('error' in renamed) return;
    const [{ newHeading } = { newHeading: 'A' }] = renamedHeadings(files[0][1], renamed.text);
    expect(anchorsOf(renamed.text)(newHeading)).toBe(true);
    renames.headings++;
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  for (const count of [...renames.tags, renames.headings]) expect(count).toBeGreaterThan(25);
});

it.each([
  '[',
  '[[',
  '![',
  '[a](',
  '[a](<',
  '[a](b "',
  '*a _',
  '<a b="',
  '$',
  '\\\\',
  '[[a]] ',
  '[a](b) ',
  '<a href=b>',
  '<!--',
  '<pre ',
  '[[#a]]',
  '_a',
  ' ^a',
  ' #a',
])('links, tags and headings are still found after 30,000 times %j', (marks) => {
  const noise = `x ${marks.repeat(30_000)} \n`;
  const file = { path: 'n.md', text: `${noise}[[Oak]]` };
  const result = rewriteLinks(
    file,
    relocationOf({ moves: [{ from: 'Oak.md', to: 'Elm.md' }] }, () => []),
  );
  expect(result === `${noise}[[Elm]]`).toBe(true);
  expect(linksIn('n.md', file.text).at(-1)).toEqual({ target: 'Oak' });
  expect(mentionsIn('n.md', `${noise}\`[[Oak]]\``, new Set(['oak']))).toBe(true);
  expect(renameTag('n.md', `${noise}#old`, 'old', 'new') === `${noise}#new`).toBe(true);
  expect(anchorsOf(`# ${noise}# Old`)('old')).toBe(true);
  expect(renameHeading(`# ${noise.trim()}`, noise, 'New')).toMatchObject({ text: '# New' });
});
