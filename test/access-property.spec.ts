// Two vaults differ only inside hidden folders, and a key gets the same answer to every call. The
// calls are drawn from the tool list's schemas, so a new tool is covered as it is.
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { nameKey } from '#markdown';
import { bodyOf, type Lettuce, listed, startLettuce, step } from './system/lettuce';
import { connectClient } from './system/mcp-client';
import { pdfOf } from './system/pdf.cjs';

const RUNS = Number(process.env.LETTUCE_RUNS ?? 4);
jest.setTimeout(RUNS * 20_000);

const VISIBLE = {
  'Plan.md': '---\nrating: 7\ntags: [seed]\n---\n# Sow\nBeans [[Oak]] [[Day]] [[Zq#Sow]] #soil\n',
  'Inbox/Oak.md': '# Sow\nAn oak -> [[Plan]] [[Elm]] [[Journal/Day]] ![[map.png]] #seed\n',
  'Inbox/Links.md': '[[Oak]] [[Zq]] [[Fresh]] [up](../Journal/Day.md) beans by the elm\n',
  'Inbox/leaf.png': 'GIF89a leaf',
  'Inbox/seeds.pdf': pdfOf([['Sow beans']]),
  'Inbox/One.md': '# Sow\nzqword zqword beans\n',
  'Inbox/Two.md': '# Sow\nzqword beans beans\n',
  'Work/spare.csv': 'a,b\n',
  '.obsidian/app.json': '{"attachmentFolderPath": "Work/Secret"}',
  '.obsidian/daily-notes.json': '{"folder": "Journal", "format": "[Day]", "template": "Zq"}',
  'Archive/Old.md': '# Sow\nOld beans [[Links]] #soil\n',
  'Work/Elm.md': '---\nrating: 3\n---\nAn elm, beans. #seed/tree\n',
  'Journal/Open/Shared.md': 'Shared beans [[Day]]\n',
};
const HIDDEN_FOLDERS = ['Journal', 'Journal/Deep', 'Inbox/Private', 'Work/Secret'];
const OPEN = { Inbox: 'write', Archive: 'read', 'Journal/Open': 'propose' };
const CLOSED = { Journal: 'hidden', 'Inbox/Private': 'hidden', 'Work/Secret': 'hidden' };
const KEYS = [
  { mode: 'propose', rules: { ...OPEN, ...CLOSED } },
  { mode: 'write', rules: { ...OPEN, ...CLOSED, '/': 'hidden', Work: 'propose' } },
];

const NAMES = ['Oak', 'Plan', 'Day', 'Zq', 'Elm', 'Links', 'Fresh', 'Oaks'];
const FOLDERS = ['Inbox', 'Inbox/New', 'Work', 'Archive', 'Journal/Open', ...HIDDEN_FOLDERS];
const one = (values: readonly unknown[]) => fc.constantFrom(...values);
const folder = one([...FOLDERS, 'journal/', './Work\\secret', '/']);
const inFolder = (folders: string[], names: string[]) =>
  fc.tuple(one(folders), one(names)).map((parts) => parts.join('/'));
const path = fc.oneof(
  { weight: 6, arbitrary: one(Object.keys(VISIBLE)) },
  { weight: 2, arbitrary: inFolder(['Inbox'], NAMES) },
  inFolder(FOLDERS, [...NAMES, '', 'map.png']),
  one([...NAMES, 'map.png', 'Journal', 'Recovered note (conflict 1)', 'Inbox/New/', 'Work/']),
);
const WORDS = [
  'beans',
  'oak',
  'zqword',
  'zq',
  'sow',
  '->',
  'an oak or zqword beans',
  'e',
  'bean',
  'sow old oaks with an elm',
  'word',
  'zqword beans',
  '"an oak" sow',
];
const word = one(WORDS);
const tag = one(['seed', 'soil', 'zqtag', 'seed/tree', 'new']);
const text = one(['[[Zq]] [[Day]]', 'beans', '#zqtag', '[[Fresh]]\n', '# Sow\n']);
/** Stands for the key's nth pending proposal, whose id differs between the vaults. */
const proposal = fc.nat(3).map((n) => `<proposal ${n}>`);
const BY_NAME: [RegExp, fc.Arbitrary<unknown>][] = [
  [/^(id|amend|proposal)$/, proposal],
  [/path|redirect|like/i, path],
  [/folder/i, folder],
  [/tag/i, tag],
  [/heading/i, one(['Sow', 'Reap'])],
  [/query|pattern/, word],
  [/^base64$/, fc.constant(btoa('GIF89a'))],
  [/^(key|newKey|fields)$/, one(['rating', 'zqkey', 'tags'])],
  [/^sort$/, one(['path', 'size', 'rating'])],
  [/^value$/, one(['7', '1', 'seed'])],
  [/^(date|modifiedSince)$/, fc.constant('2020-01-01')],
  [/oldText/, one(['beans', 'Sow'])],
  [/content|text/i, text],
];
const anyText = fc.oneof(path, word, tag, one(['rating', 'zqkey', '7', '2020-01-01']));

function valueFor(schema: any, name: string): fc.Arbitrary<unknown> {
  if (schema.enum) return one(schema.enum);
  if (schema.type === 'boolean') return fc.boolean();
  // A lock that ran out during the calls would do so at another call in each vault.
  if (name === 'ttlSeconds') return fc.constant(600);
  if (schema.type === 'integer') return fc.nat(3).map((n) => n + (schema.minimum ?? 0));
  if (schema.type === 'array') {
    return fc.array(valueFor(schema.items, name), { minLength: 1, maxLength: 2 });
  }
  if (schema.type !== 'object') return BY_NAME.find(([names]) => names.test(name))?.[1] ?? anyText;
  if (!schema.properties) return fc.constant({ rating: 5 });
  const fields = Object.entries(schema.properties).map(([key, inner]) => {
    const value = valueFor(inner, key);
    if (schema.required?.includes(key)) return [key, value];
    // These are mostly refused, before the call could show anything.
    const leftOut = /amend|proposal|ifVersion|cursor|like|base64/.test(key) ? 12 : 2;
    return [key, fc.oneof({ weight: leftOut, arbitrary: fc.constant(undefined) }, value)];
  });
  return fc.record(Object.fromEntries(fields));
}

function callsOf(tools: { name: string; inputSchema: any }[]) {
  const argumentsOf = (name: string) =>
    valueFor(tools.find((tool) => tool.name === name)!.inputSchema, '');
  const callOf = (name: string): fc.Arbitrary<{ tool: string; arguments: any }> => {
    const { changes } = tools.find((tool) => tool.name === name)!.inputSchema.properties;
    const steps = changes?.items.properties.tool.enum.map(callOf);
    const args = steps
      ? fc.record({ changes: fc.array(fc.oneof(...steps), { minLength: 1, maxLength: 3 }) })
      : argumentsOf(name);
    return fc.record({ tool: fc.constant(name), arguments: args });
  };
  return fc.oneof(...tools.map(({ name }) => callOf(name)));
}

/**
 * A hidden note links only to notes that the key cannot move live. Such a link turns the move into
 * a proposal, which is the documented exception.
 */
const hiddenFiles = fc.dictionary(
  fc.oneof(
    {
      weight: 9,
      arbitrary: inFolder(HIDDEN_FOLDERS, [...NAMES.map((name) => `${name}.md`), 'map.png']),
    },
    fc.constant('Recovered note (conflict 1).md'),
  ),
  one([
    '---\nrating: 9\nzqkey: 1\ntags: [Seed, zqtag]\n---\n# Sow\nzqword beans -> [[Plan#Sow]]\n',
    'Oak oak oak #SOIL #zqtag [[Archive/Old]] [[Work/Elm]] [[Nowhere]]\n',
    VISIBLE['Work/Elm.md'],
    '---\naliases: [Plan]\nup: "[[Plan]]"\ncover: Inbox/leaf.png\n---\nAn elm, a plan. [[Plan#Sow]] ![[leaf.png]]\n',
    Buffer.from('caf\xe9 [[Oak]] [[Links]]', 'latin1'),
    '',
  ]),
  { minKeys: 4, maxKeys: 20, noNullPrototype: true },
);

let sides: (Lettuce & { free: string })[];
beforeAll(async () => {
  const started = await Promise.all([startLettuce(), startLettuce()]);
  sides = await Promise.all(
    started.map(async (side) => Object.assign(side, { free: await side.key('free', 'write') })),
  );
});
afterAll(() => Promise.all(sides.map((side) => side.stop())));

async function prepare(side: (typeof sides)[0], hidden: object, key: (typeof KEYS)[0]) {
  await side.admin('DELETE', '/keys/confined');
  const { proposals } = bodyOf(await side.admin('GET', '/proposals?limit=1000'));
  await side.admin('POST', '/proposals/reject', { ids: proposals.map(({ id }) => id) });
  for (const { path } of bodyOf(await side.admin('GET', '/locks')).locks) {
    bodyOf(await side.admin('DELETE', `/locks?path=${encodeURIComponent(path)}`));
  }
  side.replaceFiles({ ...hidden, ...VISIBLE });
  for (const each of Object.keys(CLOSED))
    fs.mkdirSync(`${side.vault}/${each}`, { recursive: true });
  await side.indexed(side.free);
  const body = { label: 'confined', mode: key.mode, rules: listed(key.rules) };
  return bodyOf(await side.admin('POST', '/keys', body)).token;
}

const LATEST = '<proposal 0>';
/** Calls that give the key pending work of each kind, and then read every field that tells of it. */
const PENDING_WORK = [
  step('apply_changes', {
    changes: [
      step('write_note', { path: 'Work/Fresh', content: 'zqword beans [[Zq]] [[Day#Sow]] #seed' }),
      step('write_attachment', { path: 'Work/map.png', base64: btoa('GIF89a') }),
      step('move_note', { path: 'Inbox/Oak', newPath: 'Work/Day' }),
      step('move_section', { path: 'Inbox/Two', heading: 'Sow', newPath: 'Work/Oaks' }),
      step('delete_note', { path: 'Inbox/leaf.png' }),
      step('append_to_note', { path: 'Work/Elm', content: '[[Oak]]' }),
    ],
  }),
  step('read_proposal', { id: LATEST }),
  step('search_notes', { query: 'zq day beans' }),
  step('find_lines', { pattern: '[[' }),
  step('list_notes', { tag: 'seed', fields: ['rating', 'zqkey'] }),
  step('read_notes', { paths: ['Day', 'Links', 'Fresh'], proposal: LATEST }),
  step('a save by hand', { 'Work/Elm.md': `${VISIBLE['Work/Elm.md']}Saved.\n` }),
  step('describe_vault', {}),
  step('read_note', { path: 'Elm', proposal: LATEST }),
  step('withdraw_proposal', { id: LATEST, paths: ['Work/Elm.md'] }),
  step('a split', { id: LATEST, paths: ['Inbox/Oak.md', 'Work/Oaks.md'] }),
  step('list_my_proposals', {}),
  step('read_proposal', { id: LATEST }),
  step('read_proposal', { id: '<proposal 1>' }),
  step('find_lines', { pattern: '[[' }),
  step('write_attachment', { path: 'Work/spare.csv', text: 'c,d\n' }),
  step('move_section', { path: 'Inbox/Two', heading: 'Sow', newPath: 'Work/Elm' }),
  step('rename_property', { key: 'rating', newKey: 'zqkey', folder: 'Work' }),
  step('replace_text', { oldText: 'beans', newText: 'peas', folder: 'Work' }),
];
const READS = [
  ...['Oak', 'Elm', 'Day', 'Zq'].flatMap((path) => [
    step('read_note', { path }),
    step('search_notes', { like: path }),
    step('get_links', { path, unlinked: true }),
    step('find_lines', { path, pattern: 'e' }),
  ]),
  step('read_attachment', { path: 'seeds.pdf' }),
  step('list_notes', { where: [{ key: 'up', op: '=', value: 'Plan.md' }] }),
];
/** Each must have been in an answer, and not empty. */
const FIELDS = ['pending', 'proposals', 'staleReason', 'newId', 'warnings', 'unlinked', 'pages'];

/** A call by the key, or something that the person does between two. */
async function act(side: Lettuce, token: string, tool: string, args: any) {
  if (tool === 'a save by hand') return { status: 0, body: side.save(args) ?? null };
  if (tool !== 'a split') return side.tool(token, tool, args);
  bodyOf(await side.admin('POST', `/proposals/${args.id}/split`, { paths: args.paths }));
  return { status: 0, body: null };
}

/** The answers, without what differs between any two servers: ids, times, addresses and cursors. */
async function answersOf(side: Lettuce, token: string, calls: { tool: string; arguments: any }[]) {
  const ids: string[] = [];
  const answers = [];
  for (const { tool, arguments: args } of calls) {
    const sent = JSON.stringify(args).replace(
      /<proposal (\d)>/g,
      (_, n) => ids.at(-1 - n) ?? '00000000-0000-4000-8000-000000000000',
    );
    const { status, body } = await act(side, token, tool, JSON.parse(sent));
    const text = JSON.stringify(body)
      .replace(/[0-9a-f]{8}-[0-9a-f-]{27}/g, (id) => {
        if (!ids.includes(id)) ids.push(id);
        return `id ${ids.indexOf(id)}`;
      })
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'time')
      .replace(/"nextCursor":"[^"]*"/g, '"nextCursor":"cursor"')
      .replaceAll(side.url, 'url');
    answers.push({ tool, args, status, body: JSON.parse(text) });
  }
  return answers;
}

/**
 * The documented exception: a write that would be made at once is proposed, if it gives or takes
 * a name that a hidden file has too, since a link's meaning may then depend on that file.
 */
function isHeldForNamesake(withHidden: any, without: any, hidden: object): boolean {
  if (withHidden.body?.status !== 'proposed' || without.body?.status !== 'applied') return false;
  const steps = withHidden.args.changes?.map((each) => each.arguments) ?? [withHidden.args];
  const paths = steps.flatMap(({ path, newPath, redirectTo }) => [path, newPath, redirectTo]);
  const hiddenNames = new Set(Object.keys(hidden).map(nameKey));
  return paths.some((path) => path && hiddenNames.has(nameKey(path)));
}

test('no answer to a key depends on what is in its hidden folders', async () => {
  const client = await connectClient(sides[0].url, sides[0].free);
  const { tools } = await client.listTools();
  await client.close();

  const [succeeded, filled] = [new Set<string>(), new Set<string>()];
  const calls = fc.array(callsOf(tools), { minLength: 120, maxLength: 120 });
  // These come first in every run: each search, and the calls of which a drawn one seldom fits.
  const edit = { path: 'Work/Elm.md', edits: [{ oldText: 'An elm', newText: 'One elm' }] };
  const fixed = [
    ...WORDS.map((query) => ({ tool: 'search_notes', arguments: { query } })),
    ...READS,
    { tool: 'apply_edits', arguments: edit },
    {
      tool: 'rename_heading',
      arguments: { path: 'Inbox/One', heading: 'Sow', newHeading: 'Reap' },
    },
    { tool: 'delete_note', arguments: { path: 'Work/spare.csv' } },
    { tool: 'list_more_proposals', arguments: { cursor: '' } },
    ...PENDING_WORK,
  ];
  const check = async (key, hidden, drawn) => {
    const [first, second] = await Promise.all(
      sides.map(async (side, n) => {
        const token = await prepare(side, n === 0 ? hidden : {}, key);
        return answersOf(side, token, [...fixed, ...drawn]);
      }),
    );
    const at = first.findIndex((answer, n) => !isDeepStrictEqual(answer, second[n]));
    // The two vaults differ from that call on, so all the others are made again without it.
    if (at >= fixed.length && isHeldForNamesake(first[at], second[at], hidden))
      return check(key, hidden, drawn.toSpliced(at - fixed.length, 1));
    first.forEach((answer, n) => expect(answer).toEqual(second[n]));
    for (const { tool, body } of first.filter(({ status }) => status === 200)) {
      succeeded.add(tool);
      for (const field of FIELDS) if ([body[field] ?? []].flat().length > 0) filled.add(field);
    }
    const asSaved = Object.entries(hidden).map(([name, content]) => [name, String(content)]);
    expect(sides[0].notes()).toEqual({ ...sides[1].notes(), ...Object.fromEntries(asSaved) });
  };
  await fc.assert(fc.asyncProperty(one(KEYS), hiddenFiles, calls, check), {
    seed: Number(process.env.LETTUCE_SEED ?? 1),
    numRuns: RUNS,
    endOnFailure: true,
  });
  // A tool that is only ever refused has not been tested: give its arguments values above.
  expect([...succeeded].sort()).toEqual(tools.map(({ name }) => name).sort());
  expect([...filled].sort()).toEqual(FIELDS.toSorted());
});
