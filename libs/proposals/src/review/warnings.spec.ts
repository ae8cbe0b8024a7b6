import type { StepCall } from '../commands';
import { append, edit, move, remove, retag, write } from '../testing/memory-vault';
import { type Notes, reviewed, SAVED } from '../testing/reviewed';
import { CASES, moved, props, renameKey, replace, section } from '../testing/warning-cases';
import { finish } from '../work';
import { BOUNDS, checkSelfContained, isSelfContained, warningsOf } from '.';
import type { WarningKind } from './warning';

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
