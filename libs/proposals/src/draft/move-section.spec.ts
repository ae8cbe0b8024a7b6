import fc from 'fast-check';
import {
  filesNamedAmong,
  linksIn,
  OutlineIndex,
  parseAnchors,
  relocationOf,
  resolveLink,
  rewriteLinks,
} from '#markdown';
import { pathMapOf } from '../proposal';
import { parseProposal } from '../stored-proposal';
import {
  changeset,
  given,
  move,
  refusedWith,
  remove,
  replace,
  retitle,
  section,
} from '../testing/memory-vault';
import { reviewed } from '../testing/reviewed';

/** The vault after each call has amended the last, with the links in other notes rewritten as an accept does. */
function after(notes, ...calls) {
  const vault = given(notes);
  let id;
  for (const call of calls) {
    const answer = vault.propose(call, { amend: id });
    if (answer.error) return answer;
    id = answer.id;
  }
  const proposal = parseProposal(JSON.stringify(vault.proposals.get(id)), id)!;
  const relocation = relocationOf(pathMapOf(proposal), filesNamedAmong(Object.keys(notes)));
  const changed = proposal.changes.map(({ path, newPath = path }) => newPath);
  vault.accept(id);
  return Object.fromEntries(
    Object.entries(vault.notes).map(([path, text]) => [
      path,
      proposal.isChangeset && changed.includes(path)
        ? text
        : rewriteLinks({ path, text }, relocation),
    ]),
  );
}

it('takes the links to its headings and blocks along, and rebases its own', () => {
  const notes = {
    'a/G.md':
      '# Top\n[[#Kale]]\n## Beds\n[[#Shed]] [s](#shed) [[#Top#Kale]] ![](./p.png) ^b1\n### Kale\n## Shed\n',
    'a/p.png': '',
    'P.md': 'See [[G#Beds]].',
    'n.md': '[[G]] [[G#Top#Beds|b]] ![[G#^b1]] [k](a/G.md#kale) [[G#Shed]]',
    'c.canvas': '{"nodes":[{"file":"a/G.md","subpath":"#Beds"}]}',
  };
  expect(after(notes, section('a/G.md', 'Beds', 'P.md'))).toEqual({
    'a/G.md': '# Top\n[[P#Kale]]\n## Shed\n',
    'a/p.png': '',
    'P.md':
      'See [[P#Beds]].\n\n## Beds\n[[G#Shed]] [s](./a/G.md#shed) [[#Kale]] ![](./a/p.png) ^b1\n### Kale\n',
    'n.md': '[[G]] [[P#Beds|b]] ![[P#^b1]] [k](P.md#kale) [[G#Shed]]',
    'c.canvas': '{"nodes":[{"file":"P.md","subpath":"#Beds"}]}',
  });
});

it.each([
  [
    'moves a footnote, and what that uses',
    '# A\nx[^1]\n\n# B\ny\n\n[^1]: [z][r]\n\n    more\n\n[r]: /r\n',
    '# B\ny\n',
    '# A\nx[^1]\n\n[r]: /r\n\n[^1]: [z][r]\n\n    more\n',
  ],
  [
    'copies a shared definition',
    '# A\n[r]\n# B\n[r]\n\n[r]: /r\n',
    '# B\n[r]\n\n[r]: /r\n',
    '# A\n[r]\n\n[r]: /r\n',
  ],
  [
    'leaves the definitions of the rest',
    '# B\ny[^2]\n\n# A\nx[^1]\n\n[^1]: one\n[^2]: two',
    '# B\ny[^2]\n\n[^2]: two\n',
    '# A\nx[^1]\n\n[^1]: one\n',
  ],
  [
    'keeps a BOM, frontmatter and CRLF',
    '\ufeff---\r\na: 1\r\n---\r\n# A\r\nx',
    '\ufeff---\r\na: 1\r\n---\r\n',
    '# A\nx\n',
  ],
  ['keeps an underlined heading apart', 'p\n# A\nx\n\nB\n===\n', 'p\n\nB\n===\n', '# A\nx\n'],
  [
    "leaves a board's settings",
    '---\nkanban-plugin: board\n---\n## A\n- x\n%% kanban:settings\n%%',
    '---\nkanban-plugin: board\n---\n%% kanban:settings\n%%',
    '## A\n- x\n',
  ],
])('%s', (_, text, rest, moved) => {
  expect(after({ 'G.md': text }, section('G.md', 'A', 'P.md'))).toEqual({
    'G.md': rest,
    'P.md': moved,
  });
});

it('gives way to the labels and headings that the other note has', () => {
  const notes = {
    'G.md': '# A\n## Notes\nx[^1]\n\n[^1]: new\n',
    'P.md': '## Notes\r\ny[^1]\r\n\r\n[^1]: old\r\n',
    'n.md': '[[G#Notes]] [a](G.md#notes)',
  };
  expect(after(notes, section('G.md', 'A', 'P.md'))).toEqual({
    'G.md': '',
    'P.md':
      '## Notes\r\ny[^1]\r\n\r\n[^1]: old\r\n\r\n# A\r\n## Notes\r\nx[^2]\r\n\r\n[^2]: new\r\n',
    'n.md': '[[P#A#Notes]] [a](P.md#notes-1)',
  });
});

it.each([
  ['steps', (steps) => [changeset(...steps)]],
  ['amendments', (steps) => steps],
])('is followed through later %s', (_, calls) => {
  const notes = {
    'G.md': '# A\n[[#B]]\n# B\n[[#A]]\n# C\n',
    'n.md': '[[G#A]] [[G#B]] [[G#C]]',
    'R.md': '# C\n',
  };
  const steps = [
    section('G.md', 'A', 'P.md'),
    retitle('P.md', 'A', 'Z'),
    section('G.md', 'B', 'R.md'),
    section('P.md', 'Z', 'S.md'),
    move('S.md', 'T.md'),
    remove('G.md', 'R.md'),
  ];
  expect(after(notes, ...calls(steps))).toEqual({
    'P.md': '',
    'R.md': '# C\n\n# B\n[[T#Z]]\n',
    'T.md': '# Z\n[[R#B]]\n',
    'n.md': '[[T#Z]] [[R#B]] [[R#C]]',
  });
});

it.each([
  ['A', 'g.md', 'invalidArguments'],
  ['A', 'Twin.md', 'invalidArguments'],
  ['A', 'Block.md', 'invalidArguments'],
  ['Z', 'P.md', 'headingNotFound'],
  ['A', 'v.base', 'unsupportedFile'],
  ['A', 'p.svg', 'unsupportedFile'],
  ['A', 'folder/', 'invalidPath'],
])('refuses to move %s to %s', (heading, newPath, code) => {
  const notes = {
    'G.md': '# A\nx ^b\n',
    'Twin.md': '# A\n',
    'Block.md': 'y ^b\n',
    'n.md': '[[G#A]]',
  };
  expect(after(notes, section('G.md', heading, newPath))).toEqual(refusedWith(code));
});

it('moves a section beside its namesake if no link leads to it', () => {
  expect(after({ 'G.md': '# A\nx\n', 'P.md': '# A\n' }, section('G.md', 'A', 'P.md'))['P.md']).toBe(
    '# A\n\n# A\nx\n',
  );
});

it('leaves every link at its own heading, whatever steps are taken together', () => {
  const links =
    '[[A#Mon#Meals]] [[A#Tue#Meals]] [[A#Tue]] [a](A.md#meals-1) [[B#Meals]] [b](B.md#wed)';
  const notes = {
    'A.md': `# Mon\nm1\n## Meals\nm2\n# Tue\nm3\n## Meals\nm4\n\n${links} [[#Mon]] [[#Tue#Meals]]\n`,
    'B.md': `# Wed\nm5\n\n${links} [[#Meals]]\n## Meals\nm6\n`,
    'n.md': links,
  };
  /** For each run of links, the marks under the headings that they lead to. */
  const ends = (vault: Record<string, any>) =>
    Object.entries(vault)
      .flatMap(([path, text]) =>
        (text.match(/^\[\[.*/gm) ?? []).map((line) =>
          linksIn(path, line)
            .map(({ target, fragment }) => {
              const note =
                vault[
                  target ? resolveLink(target, path, filesNamedAmong(Object.keys(vault)))! : path
                ];
              const entry = OutlineIndex.of(parseAnchors(note).headings).resolve(fragment!).at(-1);
              return (
                entry &&
                [...note.matchAll(new RegExp(`^#+ ${entry.text}\\n(.*)`, 'gm'))][entry.nth][1]
              );
            })
            .join(),
        ),
      )
      .sort();
  const path = fc.constantFrom('A.md', 'A.md', 'B.md', 'C.md');
  const heading = fc.constantFrom('Mon', 'Tue', 'Wed', 'Meals', 'Mon#Meals', 'Tue#Meals', 'X');
  const step = fc.oneof(
    fc.tuple(path, heading, path).map((args) => section(...args)),
    fc.tuple(path, heading, fc.constantFrom('X', 'Y', 'Mon')).map((args) => retitle(...args)),
    fc.tuple(path, path).map((args) => move(...args)),
  );
  let long = 0;
  const property = fc.property(
    fc.array(step, { minLength: 12, maxLength: 12 }),
    fc.boolean(),
    (tried, amends) => {
      const steps: any[] = [];
      for (const each of tried)
        if (given(notes).propose(changeset(...steps, each)).id) steps.push(each);
      if (steps.length === 0) return;
      expect(ends(after(notes, ...(amends ? steps : [changeset(...steps)])))).toEqual(ends(notes));
      if (steps.length > 2) long++;
    },
  );
  fc.assert(property, {
    seed: 1,
    numRuns: process.env.LETTUCE_SOAK ? 1500 : 40,
    endOnFailure: true,
  });
  expect(long).toBeGreaterThan(15);
});

it('follows a section that leaves and comes back below its namesake', () => {
  const notes = { 'G.md': '# A\n## N\n# B\n## N\n', 'n.md': '[a](G.md#n) [b](G.md#n-1)' };
  const steps = [section('G.md', 'A', 'P.md'), section('P.md', 'A', 'G.md')];
  expect(after(notes, changeset(...steps))['n.md']).toBe('[a](G.md#n-1) [b](G.md#n)');
});

it('warns of a link that will lead to a namesake of its heading', () => {
  const diverted = (notes, step, later = {}) =>
    reviewed(notes, [step], { later }).warnings.find(({ kind }) => kind === 'divertedLinks')?.paths;
  const notes = { 'G.md': '# A\nx\n', 'P.md': '# A\n' };
  const later = { 'n.md': '[[G#A]]', 'slug.md': '[a](G.md#a)', 'other.md': '[[P#A]]' };
  expect(diverted(notes, section('G.md', 'A', 'P.md'), later)).toEqual(['n.md']);

  const twins = { 'a.md': '# shed\n# hut\n[[#hut]]', 'b.md': '[[a#hut]]', 'c.md': '[[a#shed]]' };
  expect(diverted(twins, replace('shed', 'hut'))).toEqual(['b.md', 'a.md']);
});
