import fs from 'node:fs';
import path from 'node:path';
import { indexFileOf, openDatabase } from '#vault';
import { readFiles } from './system/files';
import { bodyOf, startLettuce, type Lettuce } from './system/lettuce';
import { eventually } from './system/processes';

let lettuce: Lettuce;
let key: string;

const call = async (name, args = {}) => bodyOf(await lettuce.tool(key, name, args));
const found = async (query) => (await call('search_notes', { query })).results.map((r) => r.path);
const becomes = (query, paths) => eventually(async () => expect(await found(query)).toEqual(paths));
const stateHolds = (text) =>
  Object.values(readFiles(lettuce.state, { hidden: true })).some((file) => file.includes(text));

beforeAll(async () => {
  lettuce = await startLettuce({
    files: {
      'Trees/Oak.md':
        '---\ntags: [tree/broadleaf]\n---\nIt grows beside the [[Pond]] and [[Elm]].\n',
      'Pond.md': 'An old oak shades the Café. #water #tree\n',
      '.trash/Oak.md': 'oak\n',
    },
  });
  key = await lettuce.key('Reader');
});
afterAll(() => lettuce.stop());

it('answers the four tools from the index', async () => {
  expect(await found('OAK')).toEqual(['Trees/Oak.md', 'Pond.md']);
  expect(await call('search_notes', { query: 'cafe', tag: 'water' })).toEqual({
    results: [{ path: 'Pond.md', snippet: 'An old oak shades the Café. #water #tree' }],
    total: 1,
  });
  const { size, mtime } = fs.statSync(path.join(lettuce.vault, 'Trees/Oak.md'));
  expect(await call('list_notes', { folder: 'trees/', tag: 'tree' })).toEqual({
    notes: [{ path: 'Trees/Oak.md', size, modified: mtime.toISOString() }],
    total: 1,
  });
  const first = await call('list_tags', { limit: 2 });
  const second = await call('list_tags', { cursor: first.nextCursor });
  expect([...first.tags, ...second.tags].map(({ tag }) => tag)).toEqual([
    'tree',
    'tree/broadleaf',
    'water',
  ]);
  expect(await call('get_links', { path: 'Trees/Oak' })).toEqual({
    outgoing: [
      { target: 'Pond', path: 'Pond.md' },
      { target: 'Elm', path: null },
    ],
    backlinks: [],
  });
  expect((await call('get_links', { path: 'pond' })).backlinks).toEqual([{ path: 'Trees/Oak.md' }]);
  expect((await lettuce.tool(key, 'list_notes', { cursor: 'x' })).status).toBe(400);
});

it('shows an accept when it answers, and then keeps none of the old words', async () => {
  lettuce.save({
    'Recipe.md': '---\numami: Verjuice\n---\n# Zabaglione\n#xylitol [[Quenelle#Tuile]] marzipan\n',
  });
  await becomes('marzipan', ['Recipe.md']);
  expect(stateHolds('marzipan')).toBe(true);
  const id = await lettuce.propose(key, 'write_note', { path: 'Recipe.md', content: 'bread\n' });
  expect(await found('bread')).toEqual([]);
  bodyOf(await lettuce.accept(id));
  expect([await found('bread'), await found('marzipan')]).toEqual([['Recipe.md'], []]);
  await eventually(() =>
    expect(
      ['umami', 'erjuice', 'abaglione', 'ylitol', 'uenelle', 'uile', 'arzipan'].filter(stateHolds),
    ).toEqual([]),
  );
});

it("follows other programs' changes, also those made while the worker was stopped", async () => {
  lettuce.save({ 'new/deep/Fern.md': 'frond\n' });
  await becomes('frond', ['new/deep/Fern.md']);
  await lettuce.worker.end();
  lettuce.save({ 'new/deep/Fern.md': null, 'Bracken.md': 'frond\n' });
  lettuce.worker = lettuce.start('worker');
  await lettuce.ready();
  await becomes('frond', ['Bracken.md']);
});

it.each([
  ['deleted', (file) => fs.rmSync(file)],
  ['overwritten', (file) => fs.writeFileSync(file, 'not an index')],
])('rebuilds an index that is %s while it runs', async (word, harm) => {
  harm(path.join(lettuce.state, 'index.sqlite'));
  const id = await lettuce.propose(key, 'write_note', { path: `${word}.md`, content: word });
  bodyOf(await lettuce.accept(id));
  await becomes(word, [`${word}.md`]);
  await eventually(async () =>
    expect(await call('search_notes', { query: 'oak' })).toEqual({
      results: expect.any(Array),
      total: 2,
    }),
  );
});

it('answers a fault in a query of the index as one, and logs its cause', async () => {
  // The worker may still be checking the index that the last test harmed.
  await lettuce.worker.end();
  lettuce.worker = lettuce.start('worker');
  await lettuce.ready();
  await eventually(async () => expect(await call('list_tags')).not.toHaveProperty('incomplete'));
  const db = openDatabase(indexFileOf(lettuce.state), { readOnly: false });
  lettuce.worker.child.kill('SIGSTOP');
  try {
    db.exec('DROP TABLE tags');
    expect(await lettuce.tool(key, 'list_tags')).toMatchObject({
      status: 500,
      body: { error: { code: 'internal' } },
    });
  } finally {
    db.close();
    lettuce.worker.child.kill('SIGCONT');
  }
  await eventually(() =>
    expect(lettuce.gateway.output()).toMatch(/no such table: tags.*A request failed/),
  );
  await eventually(async () => expect(await call('list_tags')).not.toHaveProperty('incomplete'));
});

it('takes a folder in any spelling, but the exact one where it has a twin', async () => {
  const inFolder = async (folder) => [
    (await call('list_notes', { folder })).notes.map((note) => note.path),
    (await call('search_notes', { query: 'kettle', folder })).results.map((hit) => hit.path),
  ];
  const [own, twin] = ['Cafe\u0301/a.md', 'cafe\u0301/b.md'];
  lettuce.save({ [own]: 'kettle' });
  await becomes('kettle', [own]);
  expect(await inFolder('CAFÉ')).toEqual([[own], [own]]);
  if (fs.existsSync(path.join(lettuce.vault, path.dirname(twin)))) return;

  lettuce.save({ [twin]: 'kettle urn' });
  await becomes('urn', [twin]);
  expect(await inFolder(path.dirname(own))).toEqual([[own], [own]]);
  expect(await inFolder(path.dirname(twin))).toEqual([[twin], [twin]]);
});
