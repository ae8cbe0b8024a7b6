import fc from 'fast-check';
import {
  appendToNote,
  applyEdits,
  describeNote,
  parseFile,
  relocationOf,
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
      for (const { from, to } of scanFile(path, text).links) {
        if (from < end || to <= from || to > text.length)
          throw new Error(`${from}–${to} in ${path}`);
        end = to;
      }
      rewriteLinks(
        { path, text },
        relocationOf({ moves: [{ from: 'Oak.md', to: `${other}.md` }] }, () => []),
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
  fc.assert(property, { seed: 1, numRuns: 700 });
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
])('a link is still rewritten after 30,000 times %j', (marks) => {
  const noise = `x ${marks.repeat(30_000)} \n`;
  const file = { path: 'n.md', text: `${noise}[[Oak]]` };
  const result = rewriteLinks(
    file,
    relocationOf({ moves: [{ from: 'Oak.md', to: 'Elm.md' }] }, () => []),
  );
  expect(result === `${noise}[[Elm]]`).toBe(true);
});
