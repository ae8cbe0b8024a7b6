import type { StepCall } from '../commands';
import { fromStored } from '../stored-proposal';
import { append, edit, move, remove, retag, retitle, write } from '../testing/memory-vault';
import { type Notes, reviewed, SAVED } from '../testing/reviewed';
import { finish } from '../work';
import { inReadingOrder } from '.';

const lostIn = (notes: Notes, steps: StepCall[]) =>
  [...reviewed(notes, steps).traces.values()].flatMap(({ lost }) => lost.map(({ text }) => text));
const firstTrace = (...args: Parameters<typeof reviewed>) =>
  [...reviewed(...args).traces.values()][0];

describe.each(SAVED)('in notes saved with %s', (_name, saved) => {
  const notes = (texts: Notes): Notes =>
    Object.fromEntries(Object.entries(texts).map(([path, text]) => [path, saved(text)]));

  const LINKED = notes({
    'A.md': '# Été\n\nText [[Gone]]. ^id\n',
    'Heading.md': '[[A#Été]]\n',
    'Block.md': '[[A#^id]]\n',
    'Query.md': '```dataview\nFROM [[A]]\n```\n',
  });
  const BOTH = ['Block.md', 'Heading.md'];
  const dangling = (...paths: string[]) => ({ affectedLinks: paths, danglingLinks: paths });

  test.each<[string, StepCall[], object]>([
    ['a move', [move('A.md', 'X.md')], { affectedLinks: BOTH, mentions: ['Query.md'] }],
    ['a move that keeps the name', [move('A.md', 'F/')], {}],
    ['a delete', [remove('A.md')], { ...dangling(...BOTH), mentions: ['Query.md'] }],
    ['a removed heading', [write('A.md', 'Text. ^id\n')], dangling('Heading.md')],
    [
      'a heading put into code',
      [edit('A.md', '\nText', '\n```\nText'), edit('A.md', '# ', '```\n# ')],
      dangling('Heading.md'),
    ],
    ['a removed block', [edit('A.md', ' ^id', '')], dangling('Block.md')],
    ['a renamed heading', [retitle('A.md', 'Été', 'Summer')], { affectedLinks: ['Heading.md'] }],
    [
      'a merge that drops the heading',
      [write('X.md', 'Text [[Gone]]. ^id'), remove('A.md', 'X.md')],
      { affectedLinks: BOTH, danglingLinks: ['Heading.md'], mentions: ['Query.md'] },
    ],
    [
      'new links',
      [append('A.md', '[[N]] [[Nope]] [[N#No]] `[[Code]]`'), write('N.md', '[[A#Été]]')],
      {
        brokenLinks: [
          { path: 'A.md', target: 'Nope' },
          { path: 'A.md', target: 'N#No' },
        ],
      },
    ],
  ])('the links after %s', (_case, steps, expected) => {
    expect(reviewed(LINKED, steps).links).toEqual({
      ...dangling(),
      brokenLinks: [],
      mentions: [],
      ...expected,
    });
  });

  const [INTRO, SHED] = ['# Garden\n\nA café corner.\n', 'It has a red door. The roof leaks.\n'];
  const GARDEN = notes({ 'Garden.md': `${INTRO}\n## Shed\n\n${SHED}` });
  const split = (shed: string, rest = INTRO) => [write('Garden.md', rest), write('Shed.md', shed)];

  test.each<[string, StepCall[], string[]]>([
    ['a faithful split', split(SHED), []],
    ['a split that wraps lines anew', split('It has a red\ndoor. The roof\nleaks.\n'), []],
    ['a split with a rewording', split(SHED, '# Garden\n\nA sunny café corner.\n'), []],
    ['a split that drops a sentence', split('It has a red door.\n'), ['The roof leaks.']],
    [
      'a faithful merge',
      [write('All.md', `A café corner.\n### Shed\n${SHED}`), remove('Garden.md', 'All.md')],
      [],
    ],
    [
      'a merge that drops a paragraph',
      [write('All.md', `${INTRO}## Shed\n`), remove('Garden.md', 'All.md')],
      [SHED.trim()],
    ],
  ])('the text lost in %s', (_case, steps, lost) => {
    expect(lostIn(GARDEN, steps)).toEqual(lost);
  });

  test('lost text is shown at its line', () => {
    const steps = split('It has a red door.\n');
    expect(firstTrace(GARDEN, steps)?.lost).toEqual([{ line: 7, text: 'The roof leaks.' }]);
  });
});

test.each<[string, StepCall[]]>([
  ['Moves F/ to G/ (2 files)', [move('F/', 'G')]],
  ['Deletes F/ (2 files)', [remove('F/')]],
  ['Moves 2 notes', [move('F/', 'G'), move('G/B.md', 'X.md'), move('G/C.md', 'G/Y.md')]],
  ['Creates N.md, moves A.md to X.md', [move('A.md', 'X.md'), write('N.md', '')]],
  ['Renames #old to #new in 2 notes', [retag('old', 'new')]],
  [
    'Changes “Text” to “Words” in 2 notes',
    [edit('F/B.md', 'Text', 'Words'), edit('F/C.md', 'Text', 'Words')],
  ],
  ['Edits p.png', [{ tool: 'write_attachment', path: 'p.png', text: 'new' }]],
  [
    'Creates N.md, edits A.md, moves “Top” from A.md to N.md',
    [{ tool: 'move_section', path: 'A.md', heading: 'Top', newPath: 'N.md' }],
  ],
  ['Renames the heading “Top” to “End” in A.md', [retitle('A.md', 'Top', 'End')]],
  [
    'Edits A.md, deletes F/B.md (its links go to A.md)',
    [append('A.md', 'x'), remove('F/B.md', 'A.md')],
  ],
])('a summary reads: %s', (summary, steps) => {
  const notes = { 'A.md': '# Top\n[[#Top]]\n', 'F/B.md': '#old/x Text\n', 'F/C.md': 'Text #old\n' };
  expect(finish(reviewed({ ...notes, 'p.png': 'old' }, steps).checks.summary()).summary).toBe(
    summary,
  );
});

test.each([
  ['closed by "..."', '---\nk: 1\n...\n', '---\n'],
  ['that is never closed', '---\n', '-----\n'],
])('text below frontmatter %s is reported when it is lost', (_case, head, rule) => {
  const steps = [write('A.md', head + rule), write('N.md', '')];
  expect(lostIn({ 'A.md': `${head}Water the beans.\n${rule}` }, steps)).toEqual([
    'Water the beans.',
  ]);
});

test.each([10, 3000])('swapping the first and last of %i lines counts as a change', (length) => {
  const middle = Array.from({ length }, (_, n) => `Line ${n}\n`).join('');
  const steps = [write('A.md', `z\n${middle}a\n`), write('N.md', '')];
  const trace = firstTrace({ 'A.md': `a\n${middle}z\n` }, steps);
  expect(trace?.lines).toEqual({ added: 2, removed: 2, moved: 0, lost: 0 });
});

describe('links that a lone proposal does not rewrite', () => {
  const FILES = ['Work/Plan.md', 'Home/Old/Plan.md', 'Index.md'];
  const path = 'Work/Plan.md';
  const diverted = (leadsTo: string) => ({
    divertedLinks: [{ path: 'Index.md', target: 'Plan', leadsTo }],
  });

  test.each<[string, string, any, object]>([
    [
      'a delete',
      'Plan',
      { operation: 'delete', path, before: '', after: null },
      diverted('Home/Old/Plan.md'),
    ],
    [
      'a create',
      'Plan',
      { operation: 'create', path: 'Plan.md', before: null, after: '' },
      diverted('Plan.md'),
    ],
    [
      'a move to where no wikilink can lead',
      'Work/Plan',
      { operation: 'move', path, newPath: 'C#/Plan.md', before: '', after: '' },
      { affectedLinks: ['Index.md'], danglingLinks: ['Index.md'] },
    ],
  ])('are reported for %s', (_case, target, effect, expected) => {
    const notes = Object.fromEntries(
      FILES.map((file) => [file, file === 'Index.md' ? `[[${target}]]` : '']),
    );
    const nothing = { affectedLinks: [], danglingLinks: [], brokenLinks: [], mentions: [] };
    expect(reviewed(notes, fromStored(effect)).links).toEqual({ ...nothing, ...expected });
  });
});

test('text that there is no memory to trace counts as lost, even if it only moves', () => {
  const steps = [edit('A.md', 'Goes to B.\n', ''), write('B.md', 'Goes to B.\n')];
  const trace = firstTrace({ 'A.md': 'Stays.\nGoes to B.\n' }, steps, { maxBytes: 0 });
  expect(trace).toMatchObject({ lines: { lost: 1 }, lost: [{ line: 2, text: 'Goes to B.\n' }] });
});

test.each([
  ['a folder', 1, [move('Old/', 'New')]],
  ['many notes', 201, Array.from({ length: 201 }, (_, n) => move(`Old/N${n}.md`, `New/N${n}.md`))],
])('a mention is found when %s moves, without a search for each name', (_what, length, steps) => {
  const moved = Array.from({ length }, (_, n) => [`Old/N${n}.md`, '']);
  const notes: Notes = { ...Object.fromEntries(moved), 'Q.md': '`[[Old/N0]]`', 'R.md': '`[[N0]]`' };
  const asked: string[] = [];
  const notesNaming = (name: string) => {
    asked.push(name);
    return Object.keys(notes).filter((path) => notes[path]!.includes(name));
  };
  expect(reviewed(notes, steps, { index: { notesNaming } }).links.mentions).toEqual(['Q.md']);
  expect(asked).toEqual(length === 1 ? ['Old'] : []);
});

describe('files with the same change', () => {
  const texts = ['Sow #a now.\n', '---\ntags: [a]\n---\nKale.\n', '#a/x and #a\r\n'];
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
