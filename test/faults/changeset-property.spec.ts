import fc from 'fast-check';
import { anchorsOf, filesNamedAmong, resolveLink } from '#markdown';
import type { StepCall } from '#proposals';
import { PATIENCE_MS } from './cases';
import { HELPER, SCRIBE, useRig } from './rig';
import { readFiles } from '../system/files';
import { foldersOf, notesOf, pendingIds, remainsOf, viewOf } from './view';

jest.setTimeout(PATIENCE_MS);
const rig = useRig();

const FOLDERS = ['', 'a/', 'b/', 'a/b/', 'c d/'];
const NAMES = ['Oak', 'Elm', 'Ash', 'Old yew'];
const PATHS = FOLDERS.flatMap((folder) => NAMES.map((name) => `${folder}${name}.md`));
const TAGS = ['red', 'red/dark', 'blue'];
const HEADINGS = ['Bark', 'Young leaf', 'Root'];
/** Each link shows the number of the file that it means, and each file holds its own number. */
const LINK = /\[\[([^\]#|]+)(#[^|]+)?\|(\w+) (\d+)\]\]|\[(\w+) (\d+)\]\(([^)#]+)(#[^)]+)?\)/g;

type Files = Record<string, string>;
const pick = <Item>(items: Item[], n: number) => items[n % items.length]!;
const numberOf = (text = '') => /^file (\d+)/.exec(text)?.[1];
const resolve = (target: string, from: string, files: Files) =>
  resolveLink(target, from, filesNamedAmong(Object.keys(files)));

function linkTo(path: string, holder: string, style: number, kind: string, files: Files) {
  const short = path.split('/').at(-1)!;
  const up = '../'.repeat(holder.split('/').length - 1) || './';
  const spellings = [short, path, up + path].filter(
    (each) => resolve(each, holder, files) === path,
  );
  const target = pick(spellings, style);
  const heading = style % 2 ? /^# (.*)/m.exec(files[path]!)?.[1] : undefined;
  const fragment = heading ? `#${heading}` : '';
  const shown = `${kind} ${numberOf(files[path])}`;
  if (style % 5 < 2) return `[${shown}](${encodeURI(target + fragment)})\n`;
  return `[[${target.replace(/\.md$/, '')}${fragment}|${shown}]]\n`;
}

function firstFiles(paths: string[], links: number[][]) {
  const files: Files = { 'a/pic.png': 'file 99' };
  paths.forEach(
    (path, n) => (files[path] = `file ${n}\n\n# ${pick(HEADINGS, n)}\n\n#${pick(TAGS, n)}\n`),
  );
  for (const [from, to, style] of links) {
    const holder = pick(paths, from!);
    files[holder] += linkTo(pick(Object.keys(files), to!), holder, style!, 'old', files);
  }
  return files;
}

/** A call that makes sense on the vault as it is, from four random numbers. */
function callFor(
  [kind, a, b, c]: number[],
  serial: number,
  files: Files,
  withSections: boolean,
): StepCall | undefined {
  const all = Object.keys(files).sort();
  const notes = all.filter((path) => path.endsWith('.md'));
  if (notes.length === 0) return undefined;
  const [path, other, free] = [pick(notes, a!), pick(all, b!), pick(PATHS, b!)];
  const folder = pick(FOLDERS.slice(1), a!);
  const heading = /^# (.*)/m.exec(files[path]!)?.[1] ?? '';
  const calls: (StepCall | false)[] = [
    !files[free] && {
      tool: 'write_note',
      path: free,
      content: `file ${100 + serial}\n\n# Root\n\n#red\n`,
    },
    { tool: 'append_to_note', path, content: linkTo(other, path, c!, 'new', files) },
    { tool: 'apply_edits', path, edits: [{ oldText: '\n\n# ', newText: ` edited\n\n# ` }] },
    { tool: 'move_note', path, newPath: free },
    { tool: 'move_note', path, newPath: free },
    { tool: 'move_note', path: other, newPath: pick(FOLDERS, c!) || '/' },
    { tool: 'move_note', path: folder, newPath: pick([...FOLDERS.slice(1), 'e', 'A'], b!) },
    c! % 3 === 0 && { tool: 'delete_note', path: c! % 4 ? path : folder },
    { tool: 'delete_note', path, redirectTo: pick(notes, b!) },
    { tool: 'rename_tag', tag: pick(TAGS, a!), newTag: pick(TAGS, b!), folder: pick(FOLDERS, c!) },
    { tool: 'rename_heading', path, heading, newHeading: pick(HEADINGS, b!) },
    {
      tool: 'write_attachment',
      path: `${folder}pic.png`,
      text: `file ${numberOf(files[`${folder}pic.png`]) ?? 200 + serial} again`,
    },
  ];
  // A link to a section that moves no longer leads to the file whose number it shows.
  const newPath = c! % 2 ? free : pick(notes, b!);
  if (withSections) calls.push({ tool: 'move_section', path, heading, newPath });
  return pick(calls, kind!) || undefined;
}

/** Makes the calls one by one with a write key. Gives those that were not refused. */
async function runLive(first: Files, choices: number[][], withSections: boolean) {
  await rig.reset(first);
  const steps: StepCall[] = [];
  const heirs = new Map<string | undefined, string | undefined>();
  for (const [serial, choice] of choices.entries()) {
    const files = readFiles(rig.root);
    const call = callFor(choice, serial, files, withSections);
    if (!call || (await rig.send({ type: 'write', principal: SCRIBE, call })).error) continue;
    steps.push(call);
    if ('redirectTo' in call)
      heirs.set(numberOf(files[call.path]), numberOf(files[call.redirectTo!]));
  }
  return { steps, heirs, live: readFiles(rig.root) };
}

/** Files the steps in one call, or in several that each amend the last. */
async function propose(first: Files, steps: StepCall[], perCall = 100) {
  await rig.reset(first);
  let answer: any = {};
  for (let at = 0; at < steps.length; at += perCall) {
    const call = { tool: 'apply_changes', steps: steps.slice(at, at + perCall) } as const;
    answer = await rig.send({ type: 'write', principal: HELPER, call, amend: answer.id });
    expect(answer).not.toHaveProperty('error');
  }
  expect(readFiles(rig.root)).toEqual(first);
  return answer;
}

async function runProposed(first: Files, steps: StepCall[], perCall: number) {
  const answer = await propose(first, steps, perCall);
  if (answer.id) {
    const accepted = await rig.send({ type: 'accept', id: answer.id });
    expect(accepted).toMatchObject({ status: 'accepted', skipped: [] });
  }
  return { operation: answer.operation, accepted: readFiles(rig.root) };
}

function linksOf(files: Files) {
  return Object.entries(files).flatMap(([holder, text]) =>
    [...text.matchAll(LINK)].map((match) => {
      const [target, fragment = ''] = match[1]
        ? [match[1], match[2]]
        : [match[7]!, match[8] ?? ''].map(decodeURI);
      const reached = files[resolve(target!, holder, files) ?? ''];
      return {
        link: `${holder}: ${match[0]}`,
        isOld: (match[3] ?? match[5]) === 'old',
        meant: match[4] ?? match[6],
        reached: numberOf(reached),
        findsHeading: !fragment || anchorsOf(reached ?? '')(fragment.slice(1)),
      };
    }),
  );
}

const unspelled = (files: Files) =>
  Object.entries(files).map(([path, text]) => [path, text.replace(LINK, '$3$5 $4$6')]);

type Job = Awaited<ReturnType<typeof runLive>> & { first: Files; random: number };

/** Checks random jobs on random vaults. `check` returns false for a job that it has no use for. */
async function forJobs(
  runs: number,
  withSections: boolean,
  check: (job: Job) => Promise<boolean | void>,
) {
  const number = fc.noBias(fc.nat(9999));
  const numbers = (length: number) => fc.array(number, { minLength: length, maxLength: length });
  let checked = 0;
  const property = fc.asyncProperty(
    fc.uniqueArray(fc.constantFrom(...PATHS), { minLength: 3, maxLength: 7 }),
    fc.array(numbers(3), { minLength: 4, maxLength: 12 }),
    fc.array(numbers(4), { minLength: 2, maxLength: 12, size: 'max' }),
    number,
    async (paths, links, choices, random) => {
      const first = firstFiles(paths, links);
      if (
        (await check({ first, random, ...(await runLive(first, choices, withSections)) })) !== false
      )
        checked += 1;
    },
  );
  const numRuns = process.env.LETTUCE_SOAK === '1' ? 2000 : runs;
  await fc.assert(property, {
    seed: Number(process.env.LETTUCE_SEED ?? 1),
    numRuns,
    endOnFailure: true,
  });
  expect(checked).toBeGreaterThan(numRuns / 2);
}

test('an accepted changeset leaves what the same calls would live, and every link its meaning', () =>
  forJobs(25, false, async ({ first, steps, heirs, live, random }) => {
    const perCall = pick([1, 3, 100], random);
    const { operation, accepted } = await runProposed(first, steps, perCall);
    const context = JSON.stringify({ first, steps });

    expect([context, unspelled(accepted)]).toEqual([context, unspelled(live)]);
    // A lone create is an ordinary proposal, which takes over links to a namesake as any new note does.
    if (operation === 'create') return;
    const surviving = new Set(Object.values(accepted).map((text) => numberOf(text)));
    const heirOf = (file?: string): string | undefined =>
      heirs.has(file) ? heirOf(heirs.get(file)) : file;
    const wrong = linksOf(accepted).filter(({ isOld, meant, reached, findsHeading }) => {
      if (!surviving.has(heirOf(meant))) return false;
      // A link that a step wrote may mean a file that a later step creates.
      if (reached !== heirOf(meant))
        return isOld || !steps.some(({ tool }) => tool.startsWith('write_'));
      return reached === meant && !findsHeading;
    });
    expect([context, wrong]).toEqual([context, []]);
  }));

test('undoing any accept restores every byte and path, and the proposal', () =>
  forJobs(15, true, async ({ first, steps, random }) => {
    const withDotFiles = { ...first, 'a/.keep': '', 'a/b/.cache/list': 'x' };
    await rig.reset(withDotFiles);
    const call = { tool: 'apply_changes', steps: random % 4 ? steps : steps.slice(0, 1) } as const;
    const { id } = await rig.send({ type: 'write', principal: HELPER, call });
    if (!id) return false;
    const everything = () => ({
      ...viewOf(rig),
      context: JSON.stringify({ first, call }),
      folders: foldersOf(rig),
      dotFiles: Object.entries(readFiles(rig.root, { hidden: true })).filter(
        ([path]) => path.includes('/.') && !path.startsWith('.lettuce'),
      ),
    });
    const before = everything();

    const { undo } = await rig.send({ type: 'accept', id, undo: true });
    const accepted = notesOf(rig);
    if (random % 3 === 0) await rig.tidy();
    expect(await rig.send({ type: 'undo', receipt: undo })).toMatchObject({ id });
    await rig.settle();

    expect(everything()).toEqual(before);
    expect(remainsOf(rig, [])).toEqual([]);
    await rig.send({ type: 'accept', id });
    expect(notesOf(rig)).toEqual(accepted);
  }));

test('accepting both halves of a split, refreshed if need be, gives what the whole would have', () =>
  forJobs(30, true, async ({ first, steps, random }) => {
    const { accepted: whole } = await runProposed(first, steps, 100);
    const { id } = await propose(first, steps);
    const changes = rig.vault.proposals.get(id ?? '')?.changes ?? [];
    const paths = changes
      .filter((_, at) => (random >> (1 + (at % 12))) & 1)
      .map(({ path }) => path);
    const { picked, rest, error } = await rig.send({ type: 'split', id, paths });
    if (error) return false;
    const context = JSON.stringify({ first, steps, paths, isPickedFirst: random % 2 === 0 });

    const answers = [await rig.send({ type: 'accept', id: random % 2 ? rest : picked })];
    answers.push(await rig.send({ type: 'reconcile', onConflict: 'keep' }));
    for (const id of pendingIds(rig)) answers.push(await rig.send({ type: 'accept', id }));

    expect([context, answers.filter((answer) => answer.error)]).toEqual([context, []]);
    expect([context, readFiles(rig.root)]).toEqual([context, whole]);
  }));
