import fs from 'node:fs';
import { bodyStartOf, isMarkdown, outlineOf } from '#markdown';
import type { StepCall } from '../../commands';
import { asText, type Effect } from '../../proposal';
import { isRefused } from '../../refusal';
import { fromStored } from '../../stored-proposal';
import { append, changeset, given, move, remove, write } from '../../testing/memory-vault';
import { indexOf, type Notes, reviewed } from '../../testing/reviewed';
import type { TextTrace } from './trace-text';

const ROUNDS = process.env.LETTUCE_SOAK ? 50_000 : 600;

function randomFrom(seed: number) {
  const below = (limit: number) => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
  return { below, pick: <Item>(items: readonly Item[]) => items[below(items.length)]! };
}

const LINES = [
  'The balance was -450. It fell by 1.5 percent.',
  'The balance was -450.',
  'Sow in March, lift in June.',
  '- [ ] Pay the rent',
  '- [x] Pay the rent',
  '  - a',
  '1. First. Then second!',
  '> Quoted, with a break  ',
  '### The beds',
  'See [[Oak]] and ![a pond](img/pond.png).',
  '| a | 7 |',
  '|---|---|',
  '***',
  '```\n# x = 1\n```',
  '生菜喜欢凉爽。夏天会抽薹。',
  'Café 🌱 #seed',
  '5',
  '',
];
const CHARACTERS = [...'aZ09 \t\n.!-#*[]/é。🌱\u200b'];
const REST = 'Welcome home.\n\nThe balance was -450.\n';

function split(passage: string, arriving: string): Effect {
  const changes: Effect['changes'] = [
    {
      operation: 'modify',
      path: 'Home.md',
      before: asText(`${REST}\n## Part\n${passage}End of part\n`),
      after: asText(`${REST}\n[[New]]\n`),
    },
    {
      operation: 'create',
      path: 'New.md',
      before: null,
      after: asText(`## Part\n${arriving}End of part\n`),
    },
  ];
  return { changes, folders: [], redirects: [], headings: [], skipped: [], isChangeset: true };
}

/** The characters that a diff shows as moved and unchanged, a line at a time. */
function unmarked(text: string, passages: TextTrace['leaving']): string[] {
  const lines = text.split('\n');
  return passages.flatMap(({ first, last, path, differs = [] }) =>
    lines
      .slice(first - 1, path === null ? 0 : last)
      .map((line, at) =>
        differs
          .filter((mark) => mark.line === first + at)
          .reduceRight((rest, { from, to }) => rest.slice(0, from) + rest.slice(to), line),
      ),
  );
}

test('any one-character change to moved text, and any dropped line, is warned of and marked', () => {
  const { below, pick } = randomFrom(23);
  const notes = { 'Home.md': '', 'Oak.md': '', 'img/pond.png': '' };
  const index = indexOf(notes);
  const linesOf = (text: string) => text.split('\n').filter((line) => line.trim() !== '');
  const comparable = (text: string) =>
    linesOf(text.replace(/^ ?#{1,6} (?=The beds)/gm, '# ').replace(/(?<=\[\[|\]\()\//g, ''));
  const done = { faithful: 0, altered: 0, dropped: 0 };
  for (let round = 0; round < ROUNDS; round += 1) {
    const passage = Array.from({ length: 1 + below(6) }, () => `${pick(LINES)}\n`).join('');
    const kind = pick(['faithful', 'altered', 'altered', 'altered', 'dropped'] as const);
    const [characters, lines] = [[...passage], passage.split(/(?<=\n)/)];
    const inserted = below(3) > 0 ? [pick(CHARACTERS)] : [];
    const arriving = {
      faithful: passage,
      altered: characters.toSpliced(below(characters.length), below(2), ...inserted).join(''),
      dropped: lines.toSpliced(below(lines.length), 1).join(''),
    }[kind];
    // Blank lines are no text, a heading may change its level, a link may start at the top, and a line of its own is an addition.
    const [old, now] = [comparable(`${passage}End of part`), comparable(`${arriving}End of part`)];
    const isIntact = old.every(
      (line) =>
        old.filter((each) => each === line).length <= now.filter((each) => each === line).length,
    );
    if (isIntact && kind !== 'faithful') continue;

    const effect = split(passage, arriving);
    const { kinds, traces, keepsAllText } = reviewed(notes, effect, { index });
    const [home, created] = [...traces.values()] as [TextTrace, TextTrace];
    const isWarned = kinds.includes('textLost') || kinds.includes('changedInMove');
    const isMarked = [...home.leaving, ...created.arriving].some(
      ({ path, differs }) => path === null || differs,
    );
    const left = unmarked(`${REST}\n## Part\n${passage}End of part\n`, home.leaving);
    const arrived = `## Part\n${arriving}End of part\n`;
    const spare = [...arrived];
    const isThere = [...left.join('')].every(
      (each) => spare.includes(each) && spare.splice(spare.indexOf(each), 1),
    );
    expect({ passage, arriving, isWarned, isMarked, keepsAllText, isThere }).toEqual({
      ...{ passage, arriving, isThere: true },
      ...{ isWarned: !isIntact, isMarked: !isIntact, keepsAllText: isIntact },
    });
    done[kind] += 1;
  }
  for (const count of Object.values(done)) expect(count).toBeGreaterThan(ROUNDS / 10);
}, 200_000);

function sampleVault(): Notes {
  const { below, pick } = randomFrom(7);
  const body = () => Array.from({ length: 2 + below(5) }, () => pick(LINES)).join('\n');
  const notes = Array.from({ length: 12 }, (_, n) => [
    `${pick(['', 'Beds/', 'Beds/Old/'])}Note ${n}.md`,
    `---\ntags: [t${n}]\n---\n# Note ${n}\n[[Note ${below(12)}#One]]\n\n## One\n${body()}\n\n## Two\n[[#One]]\n${body()}\n`,
  ]);
  return { ...Object.fromEntries(notes), 'Oak.md': '', 'img/pond.png': '' };
}

/** `LETTUCE_SAMPLE_VAULT` names a real vault to try instead. It is only read. */
function vaultAt(root: string): Notes {
  const paths = fs
    .readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((path) => !/(?:^|\/)\./.test(path) && fs.statSync(`${root}/${path}`).isFile());
  return Object.fromEntries(
    paths.map((path) => [path, isMarkdown(path) ? fs.readFileSync(`${root}/${path}`, 'utf8') : '']),
  );
}

test('faithful splits, merges and renames are not said to lose or alter text', () => {
  const root = process.env.LETTUCE_SAMPLE_VAULT;
  const notes = root ? vaultAt(root) : sampleVault();
  const index = indexOf(notes);
  const paths = Object.keys(notes).filter((path) => isMarkdown(path) && notes[path]!.trim());
  const { below, pick } = randomFrom(11);
  const jobs: Record<string, (path: string, text: string, other: string) => StepCall[]> = {
    'split at a line': (path, text) => {
      const starts = [...text.matchAll(/\n(?=.)/g)].map(({ index }) => index + 1);
      const at = pick([...starts.filter((start) => start >= bodyStartOf(text)), bodyStartOf(text)]);
      return [
        write(path, `${text.slice(0, at)}\n[[Part]]\n`),
        write('Parts/Part.md', text.slice(at)),
      ];
    },
    'moved section': (path, text, other) => {
      const outline = outlineOf(text, { from: 0, to: text.length });
      const heading = isRefused(outline) ? '' : (pick(outline)?.heading ?? '');
      return [{ tool: 'move_section', path, heading, newPath: pick([other, 'Parts/Part.md']) }];
    },
    merge: (path, text, other) => [append(other, text), remove(path, other)],
    'merge into a new note': (path, text, other) => [
      write('All/Both.md', `${notes[other]}\n\n${text}`),
      ...[path, other].map((each) => remove(each, 'All/Both.md')),
    ],
    'rename with an edit': (path, _text, other) => [
      append(path, 'Checked.'),
      append(other, 'Checked.'),
      move(path, 'Moved/New name.md'),
    ],
    'rename by writing anew': (path, text) => [
      write('Moved/New name.md', text),
      remove(path, 'Moved/New name.md'),
    ],
    'renamed property': (_path, text) => [
      {
        tool: 'rename_property',
        key: pick(text.slice(0, bodyStartOf(text)).match(/^\w+(?=:)/gm) ?? ['']),
        newKey: 'other name',
      },
    ],
    'replaced word': (_path, text) => [
      {
        tool: 'replace_text',
        oldText: pick(text.match(/\b[a-z]{5,}\b/gi) ?? ['']),
        newText: 'bar',
      },
    ],
  };
  const [done, wrong]: [Record<string, number>, unknown[]] = [{}, []];
  for (let round = 0; round < (root ? 480 : 80); round += 1) {
    const [name, job] = Object.entries(jobs)[round % Object.keys(jobs).length]!;
    const [path, other] = [pick(paths), paths[below(paths.length)]!];
    const vault = given(notes);
    if (
      path === other ||
      vault.propose(changeset(...job(path, notes[path]!, other))).status !== 'proposed'
    )
      continue;
    const { warnings } = reviewed(notes, fromStored(vault.pending()[0]!), { index });
    const aboutText = warnings.filter(
      ({ kind }) => kind === 'textLost' || kind === 'changedInMove',
    );
    if (aboutText.length > 0)
      wrong.push([name, path, other, aboutText.map(({ items }) => items[0])]);
    done[name] = (done[name] ?? 0) + 1;
  }
  if (root)
    console.log(
      done,
      Object.values(done).reduce((sum, count) => sum + count),
    );
  expect(wrong).toEqual([]);
  expect(Object.values(done).reduce((sum, count) => sum + count)).toBeGreaterThan(60);
}, 200_000);
