import fs from 'node:fs';
import { LIMITS } from '#proposals';
import { bodyOf, type Lettuce, startLettuce } from './system/lettuce';
import { eventually } from './system/processes';

let lettuce: Lettuce;
let mover: string;
let live: string;

beforeAll(async () => {
  lettuce = await startLettuce();
  mover = await lettuce.key('mover');
  live = await lettuce.key('live', 'write');
});
afterAll(() => lettuce.stop());

const proposeMove = (path: string, newPath: string) =>
  lettuce.propose(mover, 'move_note', { path, newPath });
const read = async (path: string) => bodyOf(await lettuce.tool(mover, 'read_note', { path }));

test('a move rewrites links in notes, frontmatter, canvases and bases, and says where', async () => {
  const linking = (name: string) => ({
    'day.md': `---\nabout: "[[${name}]]"\n---\n[[${name}#Care|it]] \`[[Fern]]\`\n`,
    'map.canvas': `{"nodes":[{"id":"a","type":"file","file":"${name}.md"}]}`,
    'all.base': `filters: file.hasLink(link("${name}"))\n`,
  });
  lettuce.save({ 'Fern.md': '# Care\n', ...linking('Fern') });
  const id = await proposeMove('Fern', 'Frond');
  const files = Object.keys(linking('')).sort();

  await eventually(async () => {
    const { affectedLinks } = bodyOf(await lettuce.admin('GET', `/proposals/${id}`));
    expect(affectedLinks.sort()).toEqual(files);
  });
  const { rewritten, skipped } = bodyOf(await lettuce.accept(id));

  expect([rewritten.sort(), skipped]).toEqual([files, []]);
  expect(lettuce.notes()).toEqual({ 'Frond.md': '# Care\n', ...linking('Frond') });
  const { backlinks } = bodyOf(await lettuce.tool(mover, 'get_links', { path: 'Frond' }));
  expect(backlinks.map(({ path }: any) => path).sort()).toEqual(files);
});

test('links in hundreds of notes saved just before the accept are all rewritten', async () => {
  lettuce.save({ 'Hub.md': '' });
  const id = await proposeMove('Hub', 'Centre');
  const paths = Array.from({ length: 250 }, (_, n) => `spokes/${n}.md`);
  lettuce.save(Object.fromEntries(paths.map((path) => [path, '[[Hub]]\n'])));

  expect(bodyOf(await lettuce.accept(id)).rewritten).toHaveLength(250);
  expect(new Set(paths.map(lettuce.read))).toEqual(new Set(['[[Centre]]\n']));
  const ask = async (tool: string, args: object) => bodyOf(await lettuce.tool(mover, tool, args));
  expect((await ask('get_links', { path: 'Centre', limit: 1000 })).backlinks).toHaveLength(250);
  expect((await ask('search_notes', { query: 'centre', folder: 'spokes' })).total).toBe(250);
  expect((await ask('search_notes', { query: 'hub' })).total).toBe(0);
});

test('a move rewrites and indexes more text than it keeps in memory', async () => {
  const paths = ['a', 'b', 'c', 'd', 'e'].map((name) => `tomes/${name}.md`);
  const tome = (name: string) => `[[${name}]]\n\n`.padEnd(4_500_000, ' ');
  lettuce.save({ 'Ash.md': '', ...Object.fromEntries(paths.map((path) => [path, tome('Ash')])) });

  expect(bodyOf(await lettuce.accept(await proposeMove('Ash', 'Elm'))).rewritten).toEqual(paths);

  expect(paths.filter((path) => lettuce.read(path) === tome('Elm'))).toEqual(paths);
  const { backlinks } = bodyOf(await lettuce.tool(mover, 'get_links', { path: 'Elm' }));
  expect(backlinks).toEqual(paths.map((path) => ({ path })));
  lettuce.save(Object.fromEntries(paths.map((path) => [path, null])));
});

test('a file whose links cannot be rewritten is left as it is, and named', async () => {
  const stubborn = {
    'latin1.md': Buffer.from('[[Ivy]] caf\xe9\n', 'latin1'),
    'broken.canvas': Buffer.from('{"nodes":[{"type":"file","file":"Ivy.md"'),
    'nested.md': Buffer.from(`${'- '.repeat(100)}[it][ivy]\n\n[ivy]: Ivy.md\n`),
    'back\\slash.md': Buffer.from('[[Ivy]]\n'),
    'full.md': Buffer.from('[[Ivy]]\n\n'.padEnd(LIMITS.noteBytes, 'x')),
  };
  lettuce.save({ 'Ivy.md': '', ...stubborn });

  const { rewritten, skipped } = bodyOf(
    await lettuce.accept(await proposeMove('Ivy', 'Climbing ivy')),
  );

  expect([rewritten, skipped.sort()]).toEqual([[], Object.keys(stubborn).sort()]);
  for (const [name, bytes] of Object.entries(stubborn)) {
    expect(fs.readFileSync(`${lettuce.vault}/${name}`).equals(bytes)).toBe(true);
    lettuce.save({ [name]: null });
  }
});

test('attribution and a lock follow a move and outlive a link rewrite', async () => {
  await lettuce.tool(live, 'write_note', { path: 'Sage', content: '[[Sage#Uses]]\n' });
  await lettuce.tool(live, 'write_note', { path: 'Soup', content: '[[Sage]]\n' });
  for (const path of ['Sage', 'Soup']) await lettuce.tool(live, 'lock_note', { path });
  const [sage, soup] = [await read('Sage'), await read('Soup')];
  expect(sage).toMatchObject({ lastEdit: { agentLabel: 'live' }, lock: { holder: 'live' } });

  bodyOf(await lettuce.accept(await proposeMove('Sage', 'Salvia'), { overrideLock: true }));

  const kept = ({ lastEdit, lock }: any) => ({ lastEdit, lock });
  expect(await read('Salvia')).toMatchObject({ ...kept(sage), content: '[[Salvia#Uses]]\n' });
  expect(await read('Soup')).toMatchObject({ ...kept(soup), content: '[[Salvia]]\n' });
  lettuce.save({ 'Soup.md': 'by hand\n' });
  expect((await read('Soup')).lastEdit).toBeNull();
});

test('a move while the index is being rebuilt waits for it, and misses no link', async () => {
  lettuce.save({ 'Yew.md': '', 'Hedge.md': '[[Yew]]\n' });
  const id = await proposeMove('Yew', 'Taxus');
  fs.rmSync(`${lettuce.state}/index.sqlite`);

  expect(bodyOf(await lettuce.accept(id)).rewritten).toEqual(['Hedge.md']);
  expect(lettuce.read('Hedge.md')).toBe('[[Taxus]]\n');
});

test('a lock ends by itself', async () => {
  lettuce.save({ 'Brief.md': '' });
  const { lock } = bodyOf(await lettuce.admin('PUT', '/locks', { path: 'Brief', ttlSeconds: 1 }));

  await eventually(async () => bodyOf(await lettuce.tool(live, 'delete_note', { path: 'Brief' })));

  expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(lock.expiresAt));
});
