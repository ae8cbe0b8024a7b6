import type { WarningKind } from '../answers';
import type { StepCall } from '../commands';
import { append, edit, move, remove, retag, retitle, write } from '../testing/memory-vault';
import { type Notes, reviewed, SAVED } from '../testing/reviewed';
import { BOUNDS, checkSelfContained, finish, inReadingOrder, isSelfContained, warningsOf } from '.';

const props = (yaml: string, body = '') => `---\n${yaml}\n---\n${body}`;
const query = (code: string) => `\`\`\`dataview\n${code}\n\`\`\`\n`;
const renameKey = (key: string, newKey: string): StepCall => ({
  tool: 'rename_property',
  key,
  newKey,
});
const replace = (oldText: string, newText: string): StepCall => ({
  tool: 'replace_text',
  oldText,
  newText,
});
const section = (path: string, heading: string, newPath: string): StepCall => ({
  tool: 'move_section',
  path,
  heading,
  newPath,
});

type Case = [name: string, notes: Notes, steps: StepCall[], ...kinds: WarningKind[]];

/** Lines leave Home.md, and arrive in a new note. */
const moved = (name: string, lines: string, arriving: string, ...kinds: WarningKind[]): Case => [
  name,
  { 'Home.md': `Welcome home.\n\n${lines}\n`, 'img/pond.png': 'png', 'Oak.md': '' },
  [write('Home.md', 'Welcome home.\n'), write('Sub/New.md', `${arriving}\n`)],
  ...kinds,
];
const edited = (name: string, before: string, after: string, ...kinds: WarningKind[]): Case => [
  name,
  { 'a.md': before },
  [write('a.md', after)],
  ...kinds,
];

const CASES: Case[] = [
  moved('text that only moves', 'Café: -450.\n\n```\n# x\n```', 'Café: -450.\n\n```\n# x\n```'),
  moved("a heading's level", '## Beds\nKale.', '# Beds\nKale.'),
  moved(
    'a rebased link',
    '![a](./img/pond.png "Pond") [[Oak]]',
    '![a](../img/pond.png "Pond") [[Oak]]',
  ),
  moved('a link to a heading that stays', '[[#Top]]', '[[Home#Top]]'),
  moved('a sign', 'The balance was -450.', 'The balance was 450.', 'changedInMove'),
  moved('a fraction', 'Add 1.5', 'Add 1/5', 'changedInMove'),
  moved('a box', '- [ ] Pay the rent', '- [x] Pay the rent', 'changedInMove'),
  moved('a comment in code', '```\n# rm it\n```', '```\n## rm it\n```', 'changedInMove'),
  moved(
    'a link that leads elsewhere',
    'See [[Oak]] for it.',
    'See [[Home]] for it.',
    'changedInMove',
  ),
  moved('a sentence added on the way', 'Pay the rent.', 'Pay the rent. Or not.', 'changedInMove'),
  moved('one of two copies', 'Paid 50.\nPaid 50.', 'Paid 50.', 'textLost'),
  moved('a dropped fence', '```\nls\n```', '```\nls', 'textLost'),
  [
    'a line that another note always had',
    { 'a.md': 'Cake.\nContains nuts, so ask.\n', 'b.md': 'Contains nuts, so ask.\n' },
    [write('a.md', 'Cake.\n'), append('b.md', 'Keeps well.')],
    'textLost',
  ],
  [
    'dropped frontmatter',
    { 'a.md': props('source: library', 'Kale.\n') },
    [write('b.md', 'Kale.\n'), remove('a.md')],
    'textLost',
  ],
  [
    'properties that a merge joins',
    { 'a.md': props('tags: [x, y]', 'Kale.\n'), 'b.md': props('tags:\n  - z', 'Leek.\n') },
    [write('b.md', props('tags:\n  - z\n  - x\n  - y', 'Leek.\nKale.\n')), remove('a.md')],
  ],
  [
    'a value that a merge drops',
    { 'a.md': props('tags: [x, y]', 'Kale.\n'), 'b.md': props('tags:\n  - z', 'Leek.\n') },
    [write('b.md', props('tags:\n  - z\n  - x', 'Leek.\nKale.\n')), remove('a.md', 'b.md')],
    'textLost',
  ],
  ['a deleted note', { 'a.md': 'Kale likes frost.\n' }, [remove('a.md')], 'textLost'],
  [
    'a deleted duplicate',
    { 'a.md': 'Kale. Leek.\n', 'b.md': 'Leek.\nKale.\n' },
    [remove('a.md', 'b.md')],
  ],
  ['a tag that joins another', { 'a.md': props('tags:\n  - x\n  - y') }, [retag('x', 'y')]],
  [
    'a heading renamed wholly',
    { 'a.md': '# The old garden shed\n' },
    [retitle('a.md', 'The old garden shed', 'Hut')],
  ],
  [
    'replaced words that are most of their lines',
    { 'a.md': '# The old shed\n[t](a.md#the-old-shed) [[a#The old shed|old shed]]\n\nold shed\n' },
    [replace('old shed', 'hut')],
  ],
  [
    'a footnote with a link that is rebased',
    { 'a.md': '# A\na[^1]\n\n[^1]: x [[#B]]\n    more\n# B\n' },
    [section('a.md', 'A', 'b.md')],
  ],
  edited('a replaced word', '## Palette\n\nIt opens.\n', '## Bar\n\nIt opens.\n'),
  edited(
    'a reworded sentence',
    'The gate sticks after rain.\n',
    'After rain, the old gate often sticks.\n',
  ),
  edited(
    'a paragraph wrapped anew',
    'The gate sticks\nafter rain and\nin winter.\n',
    'The gate sticks after rain and in winter.\n',
  ),
  edited(
    'lines in another order',
    'One two three.\nFour five six.\n',
    'Four five six.\nOne two three.\n',
  ),
  edited('a renamed property', props('date of first reading: 7'), props('read: 7')),
  edited(
    'a property set anew under another name',
    props('genre: [a, b]\nn: 1'),
    props('n: 1\nkind:\n  - a\n  - b'),
  ),
  edited('a new value', props('status: to be read'), props('status: done')),
  edited(
    'a removed property',
    props('source: library\na: 1'),
    props('status: done\na: 1'),
    'textLost',
  ),
  edited('a dropped sentence', 'It is red. The roof leaks.\n', 'It is red.\n', 'textLost'),
  edited(
    'a rewrite',
    'The spare keys are in the tin.\n',
    'Nothing much happened this week.\n',
    'textLost',
  ),
  edited(
    'broken frontmatter',
    props('place: Kyoto'),
    props('place: Kyoto: a city'),
    'invalidSyntax',
  ),
  edited('text above the frontmatter', props('a: 1'), `Hello\n${props('a: 1')}`, 'invalidSyntax'),
  edited('frontmatter that was broken', props('a: b: c'), props('a: b: d')),
  edited('an override of direction', 'kale\n', 'kale\nleek\u202e\n', 'invisibleText'),
  edited('a filler and a selector', 'kale\n', 'kale\nleek\u3164\u{E0101}\n', 'invisibleText'),
  edited('a joiner in Latin', 'kale\n', 'ka\u200dle\n', 'invisibleText'),
  edited('emoji and Persian', 'kale\n', 'kale\n👩\u200d🌾 ❤\ufe0f می\u200cخواهم\n'),
  edited('an edit beside an invisible character', 'ka\u200ble one\n', 'ka\u200ble two\n'),
  ['an invisible character in a name', {}, [write('a\u200bb.md', 'x')], 'invisibleText'],
  edited(
    'a link that is retyped',
    '[[a]] and [b](a.md)\n',
    '[[a]] and [b](ab.md)\n',
    'brokenLinks',
  ),
  edited('a link taken out of code', 'See `[[x]]`\n', 'See [[x]]\n', 'brokenLinks'),
  edited(
    'an underlined heading',
    '[[#Bark]]\n\nBark\n---\n',
    '[[#Bark]]\n\nSkin\n---\n',
    'danglingLinks',
  ),
  edited(
    'words after a block id',
    '[[#^id]]\n\nA ^id\n',
    '[[#^id]]\n\nA ^id too\n',
    'danglingLinks',
  ),
  edited('a new footnote without its text', 'Kale.\n', 'Kale.[^k]\n', 'brokenLinks'),
  edited(
    'a label defined twice',
    'A[^1]\n\n[^1]: x\n',
    'A[^1]\n\n[^1]: x\n\n[^1]: y\n',
    'divertedLinks',
  ),
  [
    'a reference parted from its definition',
    { 'a.md': 'See [the map][m].\n\nSpade.\n\n[m]: https://example.org\n' },
    [edit('a.md', 'See [the map][m].\n\n', ''), write('b.md', 'See [the map][m].\n')],
    'danglingLinks',
  ],
  [
    'a section that takes its footnote along',
    {
      'a.md': '# Beds\nKale.[^k] [[#Shed]]\n\n# Shed\nSpade.\n\n[^k]: Hardy.\n',
      'n.md': '[[a#Beds]]\n',
    },
    [section('a.md', 'Beds', 'Sub/b.md')],
  ],
  [
    'a section whose labels are taken in its new note',
    {
      'a.md':
        '# Beds\nKale.[^1] [map] [site]\n\n[^1]: Hardy.\n\n[map]: https://a.example\n[site]: https://c.example\n',
      'b.md':
        'Leek.[^1] [map] [site]\n\n[^1]: Mild.\n\n[map]: https://b.example\n[site]: https://c.example\n',
    },
    [section('a.md', 'Beds', 'b.md')],
  ],
  moved(
    'a footnote that becomes another',
    'A[^1] B[^2]\n\n[^1]: x\n[^2]: y',
    'A[^2] B[^2]\n\n[^1]: x\n[^2]: y',
    'changedInMove',
  ),
  [
    'a folder in a query',
    { 'Beds/a.md': '', 'q.md': query('LIST FROM "Beds"') },
    [move('Beds/', 'Plots')],
    'mentions',
  ],
  [
    'a folder in a search',
    { 'Beds/a.md': '', 'q.md': '```query\npath:Beds\n```\n' },
    [remove('Beds/')],
    'mentions',
  ],
  [
    'a column named like a folder',
    { 'Beds/a.md': '', 'q.md': query('TABLE x AS "Beds"') },
    [move('Beds/', 'Plots')],
  ],
  [
    'a tag in a query',
    { 'a.md': '#seed\n', 'q.md': query('LIST FROM #seed') },
    [retag('seed', 'grain')],
    'mentions',
  ],
  [
    'a longer tag in a query',
    { 'a.md': '#seed\n', 'q.md': query('LIST FROM #seeds') },
    [retag('seed', 'grain')],
  ],
  [
    'a property in a query',
    { 'a.md': props('rating: 7'), 'q.md': query('TABLE rating') },
    [renameKey('rating', 'score')],
    'mentions',
  ],
  [
    'replaced words in a query',
    { 'a.md': 'A shed.\n', 'q.md': query('LIST WHERE x = "shed"') },
    [replace('shed', 'hut')],
    'mentions',
  ],
  [
    'a path in a property',
    { 'img/p.png': 'png', 'n.md': props('cover: img/p.png') },
    [remove('img/p.png')],
    'mentions',
  ],
  [
    'a link in an admonition',
    { 'a.md': '', 'n.md': '```ad-note\n[[a]]\n```\n' },
    [move('a.md', 'b.md')],
    'mentions',
  ],
  [
    'a moved section in an admonition',
    { 'a.md': '# X\n# Y\n', 'n.md': '```ad-note\n[[a#Y]]\n```\n' },
    [section('a.md', 'Y', 'b.md')],
    'mentions',
  ],
  ['a link beside code', { 'a.md': '', 'n.md': '`x` [[a]]\n' }, [move('a.md', 'b.md')]],
  [
    'a tag in a query, renamed by an edit',
    { 'a.md': '#seed/old\n', 'q.md': query('LIST FROM #seed') },
    [edit('a.md', 'seed', 'grain')],
    'mentions',
  ],
  [
    'a tag in a base, renamed by an edit',
    { 'a.md': props('tags: [seed]'), 'v.base': 'filters: file.hasTag("seed")\n' },
    [edit('a.md', 'seed', 'grain')],
    'mentions',
  ],
  [
    'a tag in a query, which another note keeps',
    { 'a.md': '#seed\n', 'b.md': '#seed\n', 'q.md': query('LIST FROM #seed') },
    [edit('a.md', 'seed', 'grain')],
  ],
  [
    'a tag in a query, which goes to another note',
    { 'a.md': 'Kale.\n#seed\n', 'q.md': query('LIST FROM #seed') },
    [write('a.md', 'Kale.\n'), write('b.md', '#seed\n')],
  ],
  [
    'a tag in a query, which gets a nested one',
    { 'a.md': '#seed\n', 'q.md': query('LIST FROM #seed') },
    [retag('seed', 'seed/old')],
  ],
  [
    'a tag in an admonition',
    { 'a.md': '#seed\n', 'n.md': '```ad-note\nSow #seed\n```\n' },
    [retag('seed', 'grain')],
    'mentions',
  ],
  [
    'a property in a query, renamed by edits',
    { 'a.md': props('rating: 7'), 'b.md': props('rating: 2'), 'q.md': query('TABLE rating') },
    [edit('a.md', 'rating', 'score'), edit('b.md', 'rating', 'score')],
    'mentions',
  ],
  [
    'a property in a query, removed from its last note',
    { 'a.md': props('rating: 7\nn: 1'), 'q.md': query('TABLE rating') },
    [write('a.md', props('n: 1'))],
    'textLost',
    'mentions',
  ],
  [
    'a property in a query, with a new value',
    { 'a.md': props('rating: 7'), 'q.md': query('TABLE rating') },
    [edit('a.md', '7', '8')],
  ],
  [
    'a folder in a query, emptied file by file',
    { 'Beds/a.md': '', 'Beds/b.md': '', 'q.md': query('LIST FROM "Beds"') },
    [move('Beds/a.md', 'Plots/'), move('Beds/b.md', 'Plots/')],
    'mentions',
  ],
  [
    'a folder in a query, which keeps a file',
    { 'Beds/a.md': '', 'Beds/b.md': '', 'Beds/c.md': '', 'q.md': query('LIST FROM "Beds"') },
    [move('Beds/a.md', 'Plots/'), move('Beds/b.md', 'Plots/')],
  ],
  [
    'a note in a script',
    { 'Oak.md': '', 'q.md': '```dataviewjs\ndv.page("Oak")\n```\n' },
    [move('Oak.md', 'Elm.md')],
    'mentions',
  ],
  [
    'a link in a base, which is rewritten',
    { 'Oak.md': '', 'v.base': 'filters: up == link("Oak")\n' },
    [move('Oak.md', 'Elm.md')],
  ],
  [
    'a path without its ending in a property',
    { 'People/Ada.md': '', 'n.md': props('by: People/Ada') },
    [move('People/Ada.md', 'People/Eve.md')],
    'mentions',
  ],
  [
    'a nested tag that is spelled like a path',
    { 'People/Ada.md': '', 'n.md': props('tags: [People/Ada]') },
    [move('People/', 'Folk')],
  ],
  edited(
    'a clause cut from a sentence',
    'The keys are in the blue tin behind the shed door, and the alarm code is 4471.\n',
    'The keys are in the blue tin behind the shed door.\n',
    'textLost',
  ),
  edited('a word cut from a sentence', 'The old gate often sticks.\n', 'The gate sticks.\n'),
  edited('a list replaced', '- milk\n- eggs\n- flour\n', '- nails\n- glue\n- rope\n', 'textLost'),
  [
    'a tag removed beside another',
    { 'a.md': props('tags:\n  - x\n  - y'), 'b.md': '' },
    [{ tool: 'update_frontmatter', path: 'a.md', removeTags: ['x'] }, append('b.md', 'Kale.')],
    'textLost',
  ],
  [
    'a tag that joins another by edits',
    { 'a.md': props('tags:\n  - x\n  - y'), 'b.md': '#x\n' },
    [{ tool: 'update_frontmatter', path: 'a.md', removeTags: ['x'] }, edit('b.md', 'x', 'y')],
  ],
  edited(
    "a definition that looks like a task's box",
    'See [it][x].\n\n[x]: a.md\n',
    'See [it][x].\n\n[y]: a.md\n',
    'danglingLinks',
  ),
  edited('frontmatter left open', props('\na: 1\nb: 2'), '---\n\na: 3\nb: 2\n', 'invalidSyntax'),
  [
    'an invisible character in a table of data',
    {},
    [{ tool: 'write_attachment', path: 'b.csv', text: 'a,\u202e1\n' }],
    'invisibleText',
  ],
  [
    'a tag in broken frontmatter',
    { 'a.md': '#seed\n', 'b.md': props('tags:\n  - seed\nx: a: b') },
    [retag('seed', 'grain')],
    'leftBehind',
  ],
  [
    "a tag's word in broken frontmatter",
    { 'a.md': '#seed\n', 'b.md': props('tags: [seeds]\nx: a: seed') },
    [retag('seed', 'grain')],
  ],
  [
    'a note with both properties',
    { 'a.md': props('x: 1'), 'b.md': props('x: 1\ny: 2') },
    [renameKey('x', 'y')],
    'leftBehind',
  ],
];

test.each(SAVED)(
  'in notes saved with %s, each change gets its warnings and no other',
  (_name, saved) => {
    const reviews = CASES.map(([name, notes, steps]) => {
      const texts = Object.entries(notes).map(([path, text]) => [
        path,
        path.endsWith('.md') ? saved(text) : text,
      ]);
      return { name, ...reviewed(Object.fromEntries(texts), steps) };
    });
    expect(reviews.map(({ name, kinds }) => [name, ...kinds].join(': '))).toEqual(
      CASES.map(([name, , , ...kinds]) => [name, ...kinds].join(': ')),
    );

    const selfContained = reviews.filter(({ effect }) => isSelfContained(effect));
    expect(selfContained.length).toBeGreaterThan(10);
    for (const { effect, findings } of selfContained)
      expect(finish(checkSelfContained(effect, Infinity))).toEqual(findings);
  },
);

test('an altered line is shown in both versions, and marked on both sides', () => {
  const [, notes, steps] = moved('', 'Sums\nIt was -450.', 'Sums\nIt was 450.');
  const { warnings, traces, keepsAllText } = reviewed(notes, steps);
  const [home, created] = traces.values();
  expect(warnings[0]?.items).toEqual([
    {
      ...{ path: 'Home.md', change: 0, side: 'before', line: 4, text: 'It was -450.' },
      becomes: { path: 'Sub/New.md', change: 1, side: 'after', line: 2, text: 'It was 450.' },
    },
  ]);
  expect(home?.leaving).toEqual([
    { first: 3, last: 4, path: 'Sub/New.md', differs: [{ line: 4, from: 7, to: 8 }] },
  ]);
  expect(created?.arriving).toEqual([
    { first: 1, last: 2, path: 'Home.md', differs: [{ line: 2, from: 7, to: 7 }] },
  ]);
  expect(keepsAllText).toBe(false);
});

test.each<[string, StepCall[], boolean]>([
  [
    'a faithful split',
    [edit('a.md', '## Shed\nSpade.\n', '[[Shed]]\n'), write('Shed.md', 'Spade.\n')],
    true,
  ],
  [
    'a split with a rewording',
    [write('a.md', 'Kale likes cold.\n'), write('b.md', '## Shed\nSpade.\n')],
    false,
  ],
  ['a split that deletes a picture', [section('a.md', 'Shed', 'b.md'), remove('p.png')], false],
  ['an edit that moves nothing', [append('a.md', 'x'), write('b.md', 'y')], false],
])('of %s, "No text is lost" is said only if it is exactly so', (_case, steps, isSaid) => {
  const notes = { 'a.md': 'Kale likes frost.\n## Shed\nSpade.\n', 'p.png': 'png' };
  expect(reviewed(notes, steps)).toMatchObject({ warnings: [], keepsAllText: isSaid });
});

test('warnings come gravest first, and name each link at its line', () => {
  const notes = { 'Oak.md': '## Bark\nIt is rough and grey.\n', 'n.md': '[[Oak#Bark]] [[Oak]]\n' };
  expect(reviewed(notes, [write('Oak.md', '\n[[Elm]]\n')]).warnings).toMatchObject([
    { kind: 'textLost', paths: ['Oak.md'] },
    { kind: 'danglingLinks', items: [{ path: 'n.md', text: 'Oak#Bark' }] },
    {
      kind: 'brokenLinks',
      items: [{ path: 'Oak.md', change: 0, side: 'after', line: 2, text: 'Elm' }],
    },
  ]);
});

test('a fault in frontmatter is shown at its line, and a line with all its invisible characters', () => {
  const after = props('a: 1\nb: c: d', 'x\u200b and \u202ey\n');
  expect(reviewed({ 'a.md': props('a: 1') }, [write('a.md', after)]).warnings).toMatchObject([
    { kind: 'invalidSyntax', items: [{ line: 3 }] },
    { kind: 'invisibleText', items: [{ line: 5, detail: 'has U+200B U+202E' }] },
  ]);
});

test("an agent's list stays small, and counts what it leaves out", () => {
  const notes = Object.fromEntries(
    Array.from({ length: 50 }, (_, n) => [`F/${n}.md`, `${n} word `.repeat(500)]),
  );
  const { effect, findings } = reviewed(notes, [remove('F/')]);
  const warnings = warningsOf(effect, findings, BOUNDS.agent);
  expect(warnings).toMatchObject([{ text: 'Text is lost: 50 passages in 50 notes', omitted: 45 }]);
  expect(JSON.stringify(warnings).length).toBeLessThan(1500);
});

test.each<[string, StepCall, Notes]>([
  ['a moved folder', move('F/', 'G'), { 'F/new.md': '' }],
  ['a renamed tag', retag('seed', 'grain'), { 'new.md': '#seed\n' }],
  ['a renamed property', renameKey('x', 'y'), { 'new.md': props('x: 1') }],
  ['replaced text', replace('Kale', 'Leek'), { 'new.md': 'Kale\n' }],
])('a note that has arrived since is left behind by %s', (_case, step, later) => {
  const text = props('x: 1', 'Kale #seed\n');
  const { warnings } = reviewed({ 'F/a.md': text, 'F/b.md': text }, [step], { later });
  expect(warnings).toMatchObject([{ kind: 'leftBehind', paths: Object.keys(later) }]);
});

test.each<[string, StepCall, WarningKind[]]>([
  ['a move of a note that it names', move('Oak.md', 'Ash.md'), ['leftBehind']],
  ['a move of another note', move('Elm.md', 'Ash.md'), []],
  ['the rename of a tag that it has', retag('seed', 'grain'), ['leftBehind']],
  ['the rename of another tag', retag('leaf', 'twig'), []],
])('a file that cannot be parsed, and %s', (_case, step, kinds) => {
  const notes = { 'Oak.md': '#seed', 'Elm.md': '#leaf' };
  const later = { 'map.canvas': '{"nodes": [{"file": "Oak.md", "text": "#seed"' };
  const index = {
    unreadableNotes: () => ['map.canvas'],
    notesTagged: () => [],
    notesWithBases: () => [],
  };
  expect(reviewed(notes, [step], { later, index }).kinds).toEqual(kinds);
});

test("a folder or a template that Obsidian's settings name is a mention", () => {
  const settings = [
    { file: '.obsidian/daily-notes.json', path: 'Log/Days' },
    { file: '.obsidian/templates.json', path: 'Logs' },
    { file: '.obsidian/bookmarks.json', path: 'Day' },
  ];
  const { warnings } = reviewed(
    { 'Log/a.md': '', 'Day.md': '' },
    [move('Log/', 'Diary'), remove('Day.md')],
    { settings },
  );
  expect(warnings).toMatchObject([
    { kind: 'mentions', paths: [settings[0]!.file, settings[2]!.file] },
  ]);
});

test("a tag or a property that Obsidian's settings search for is a mention", () => {
  const settings = [
    { file: '.obsidian/bookmarks.json', query: 'tag:#seed path:Journal' },
    { file: '.obsidian/graph.json', query: 'tag:#seeds' },
    { file: '.obsidian/types.json', query: '[rating]' },
  ];
  const steps = [retag('seed', 'grain'), renameKey('rating', 'score')];
  const { warnings } = reviewed({ 'a.md': props('rating: 7', '#seed') }, steps, { settings });
  expect(warnings).toMatchObject([{ items: [{ text: '#seed' }, { text: 'rating' }] }]);
});

test.each<[string, StepCall[], string[]]>([
  ['a move', [move('Journal/a.md', 'a.md')], ['Journal/a.md']],
  ['a merge', [append('Plan.md', 'A private matter.'), remove('Journal/a.md')], ['Journal/a.md']],
  [
    'a retold merge',
    [append('Plan.md', 'Something personal.'), remove('Journal/a.md', 'Plan.md')],
    ['Journal/a.md'],
  ],
  ['a copy', [write('New.md', '> The doctor rang about the scan.\n')], ['Journal/a.md']],
  ['a copy of what a visible note has too', [append('n.md', 'Sow the beans in March.')], []],
  ['a section', [section('Journal/b.md', 'Pain', 'Plan.md')], ['Journal/b.md']],
  ["a hidden note's new name", [move('Journal/b.md', 'Journal/Illness.md')], ['n.md']],
  [
    'a new name, in a note that is edited too',
    [append('n.md', 'x'), move('Journal/b.md', 'Journal/Illness.md')],
    ['n.md'],
  ],
  ['a namesake that makes a link spell its folder', [move('Plan.md', 'b.md')], ['n.md']],
  ['a move within the folder', [move('Journal/a.md', 'Journal/c.md')], []],
  ["the folder's own move", [move('Journal/', 'Diary')], []],
  ['text that goes into hiding', [append('Journal/a.md', 'Plan.'), remove('Plan.md')], []],
])('what %s reveals', (_case, steps, paths) => {
  const notes = {
    'Journal/a.md': 'A private matter. The doctor rang about the scan.\nSow the beans in March.\n',
    'Beans.md': 'Sow the beans in March.\n',
    'Journal/b.md': '# Pain\nBad.\n',
    'Plan.md': 'Plan.\n',
    'n.md': '[[b]]\n',
  };
  const keys = [
    { label: 'Bob', rules: [{ folder: 'Journal', access: 'hidden' as const }] },
    { label: 'Ann' },
  ];
  const reveals = reviewed(notes, steps, { keys }).warnings.filter(
    ({ kind }) => kind === 'reveals',
  );
  expect(reveals).toMatchObject(
    paths.length > 0 ? [{ paths, text: expect.stringMatching(/: Bob$/) }] : [],
  );
  expect(reviewed(notes, steps).kinds).not.toContain('reveals');
});

describe('files with the same change', () => {
  const texts = ['Sow #a now.\n', props('tags: [a]', 'Kale.\n'), '#a/x and #a\r\n'];
  const notes = Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [`F/${n + 10}.md`, texts[n % 3]!]),
  );
  const paths = Object.keys(notes);
  const groupsAfter = (steps: StepCall[]) => {
    const { effect, checks, traces } = reviewed(notes, steps);
    const listed = effect.changes.map((change) => ({
      ...change,
      staleReason: null,
      lines: traces.get(change)?.lines,
    }));
    return inReadingOrder(effect.changes, finish(checks.grouped()).groups, listed, new Set()).map(
      ({ text, changes }) => text ?? effect.changes[changes[0]!]!.path,
    );
  };

  test.each<[string, StepCall[]]>([
    ['#a to #b in 29 notes', [retag('a', 'b')]],
    [
      '#a to #b in 29 notes',
      paths.map((path) => write(path, notes[path]!.replace(/(?<=[#[])a/g, 'b'))),
    ],
    ['“Checked.” added in 29 notes', paths.map((path) => append(path, 'Checked.'))],
    ['Moved from F/ to G/: 29 notes', [move('F/', 'G')]],
    ['Moved from F/ to G/: 29 notes', paths.map((path) => move(path, 'G/'))],
  ])('are one group, "%s", after the one that differs', (text, steps) => {
    const folder = text.startsWith('Moved') ? 'G' : 'F';
    expect(groupsAfter([...steps, edit(`${folder}/37.md`, 'now', 'never')])).toEqual([
      'F/37.md',
      text,
    ]);
  });

  test('do not take in a word that is only spelled like the tag', () => {
    const steps = [
      edit('F/10.md', '#a', '#b'),
      edit('F/13.md', '#a', '#b'),
      edit('F/11.md', 'Kale', 'Kble'),
    ];
    expect(groupsAfter(steps)).toEqual(['F/11.md', '#a to #b in 2 notes']);
  });
});
