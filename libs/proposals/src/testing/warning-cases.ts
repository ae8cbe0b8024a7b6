// Changes, each with the kinds of warning that it must get.
import type { StepCall } from '../commands';
import type { WarningKind } from '../review/warning';
import { append, edit, move, remove, retag, retitle, write } from './memory-vault';
import type { Notes } from './reviewed';

export const props = (yaml: string, body = '') => `---\n${yaml}\n---\n${body}`;
const query = (code: string) => `\`\`\`dataview\n${code}\n\`\`\`\n`;
export const renameKey = (key: string, newKey: string): StepCall => ({
  tool: 'rename_property',
  key,
  newKey,
});
export const replace = (oldText: string, newText: string): StepCall => ({
  tool: 'replace_text',
  oldText,
  newText,
});
export const section = (path: string, heading: string, newPath: string): StepCall => ({
  tool: 'move_section',
  path,
  heading,
  newPath,
});

type Case = [name: string, notes: Notes, steps: StepCall[], ...kinds: WarningKind[]];

/** Lines leave Home.md, and arrive in a new note. */
export const moved = (
  name: string,
  lines: string,
  arriving: string,
  ...kinds: WarningKind[]
): Case => [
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

export const CASES: Case[] = [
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
