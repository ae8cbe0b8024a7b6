import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { type Lettuce, startLettuce } from '../system/lettuce';
import { eventually } from '../system/processes';
import { invalid, refusal, send } from '../system/requests';

const MIB = 1024 * 1024;
const OK = { status: 200 };
let lettuce: Lettuce;
let key: string;

beforeAll(async () => {
  lettuce = await startLettuce({ files: { 'Oak.md': 'An oak.\n' } });
  key = await lettuce.key('Ann');
});
afterAll(() => lettuce.stop());

const tool = (name: string, args: object) => lettuce.tool(key, name, { path: 'Oak', ...args });
const post = (body: string, headers = {}) =>
  send(lettuce.url, { method: 'POST', path: '/v1/tools/list_tags', token: key, body, headers });
const nested = (depth: number) => `${'['.repeat(depth)}${']'.repeat(depth)}`;
/** Of so many bytes, in names that a file system can hold. */
const pathOf = (bytes: number) =>
  `${`${'é'.repeat(100)}/`.repeat(5)}${'a'.repeat(bytes - 1008)}.md`;
const edits = (length: number) => Array.from({ length }, () => ({ oldText: '.', newText: '!.' }));
const ids = (length: number) => Array.from({ length }, () => randomUUID());

it.each<[string, number, (size: number) => Promise<object>, object]>([
  [
    'a note',
    5 * MIB,
    (size) => tool('write_note', { content: 'é'.padEnd(size - 1) }),
    refusal(413, 'tooLarge', '5 MiB'),
  ],
  [
    'a note after an append',
    5 * MIB,
    (size) => tool('append_to_note', { content: 'x'.repeat(size - 9) }),
    refusal(413, 'tooLarge', '5 MiB'),
  ],
  ['a request', 16 * MIB, (size) => post('{}'.padEnd(size)), refusal(413, 'tooLarge', '16 MiB')],
  [
    'a request in chunks',
    16 * MIB,
    (size) => post('{}'.padEnd(size), { 'transfer-encoding': 'chunked' }),
    refusal(413, 'tooLarge', '16 MiB'),
  ],
  ['edits', 1000, (size) => tool('apply_edits', { edits: edits(size) }), invalid('1,000')],
  [
    'ids',
    1000,
    (size) => lettuce.admin('POST', '/reconcile', { ids: ids(size) }),
    invalid('1,000'),
  ],
  [
    'a batch',
    1000,
    (size) => lettuce.admin('POST', '/proposals/reject', { ids: Array(size).fill(randomUUID()) }),
    invalid('1,000'),
  ],
  [
    'a page',
    1000,
    (size) => lettuce.admin('GET', `/proposals?agent=Bob&limit=${size}`),
    invalid('1,000'),
  ],
  [
    'a path',
    1024,
    (size) => tool('write_note', { path: pathOf(size), content: '' }),
    invalid('1,024 bytes'),
  ],
  [
    'a query',
    1000,
    (size) => lettuce.tool(key, 'search_notes', { query: '𠮷'.repeat(size) }),
    invalid('1,000 characters'),
  ],
  [
    'a reason',
    1000,
    (size) => tool('delete_note', { reason: 'a\ufe0f'.repeat(size).slice(0, size) }),
    invalid('1,000 characters'),
  ],
  [
    'nesting',
    64,
    (size) => tool('update_frontmatter', { set: `{"a":${nested(size - 2)}}` }),
    invalid('64'),
  ],
  [
    'a lock',
    3600,
    (size) => lettuce.admin('PUT', '/locks', { path: 'Oak', ttlSeconds: size }),
    invalid('3,600'),
  ],
])('takes %s up to %d, and names the limit past it', async (_, limit, attempt, expected) => {
  expect(await attempt(limit)).toMatchObject(OK);
  expect(await attempt(limit + 1)).toMatchObject(expected);
});

it('tells a client that is still sending that its request is too large', async () => {
  for (let round = 0; round < 3; round += 1) {
    const response = await fetch(`${lettuce.url}/v1/tools/write_note`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ path: 'Oak', content: 'x'.repeat(24 * MIB) }),
    });
    const answer = { status: response.status, body: await response.json() };
    expect(answer).toMatchObject(refusal(413, 'tooLarge', '16 MiB'));
  }
});

it('refuses a shape that is costly to build', async () => {
  expect(await post(nested(MIB))).toMatchObject(invalid('64'));
  expect(await post(`[${Array(5000).fill(nested(60))}]`)).toMatchObject(invalid('50,000'));
});

it('reads a note on disk up to 5 MiB', async () => {
  lettuce.save({ 'Fits.md': ' '.repeat(5 * MIB), 'Over.md': ' '.repeat(5 * MIB + 1) });
  expect((await tool('read_note', { path: 'Fits', limit: 1 })).body.length).toBe(5 * MIB);
  const over = await tool('read_note', { path: 'Over' });
  expect(over).toMatchObject(refusal(413, 'tooLarge', '5 MiB'));
});

it('reads frontmatter 64 deep, and deeper frontmatter as text', async () => {
  const noteOf = (depth: number) => `---\na: ${nested(depth - 1)}\n---\n`;
  lettuce.save({ 'Deep.md': noteOf(64), 'Deeper.md': noteOf(65) });
  expect(await tool('update_frontmatter', { path: 'Deep', set: { b: 1 } })).toMatchObject(OK);
  const deeper = await tool('update_frontmatter', { path: 'Deeper', set: { b: 1 } });
  expect(deeper.body.error.message).toContain('64');
  const { body } = await tool('read_note', { path: 'Deeper' });
  expect(body).toMatchObject({ frontmatter: null, content: noteOf(65) });
});

it('keeps 10,000 proposals of one agent, and no more', async () => {
  const busy = await lettuce.key('Busy');
  const stored = { agentLabel: 'Busy', tool: 'write_note', timestamp: '2020-01-01T00:00:00Z' };
  // Filled elsewhere, since a worker that lists a large folder puts off its next look.
  const [filled, folder] = [`${lettuce.vault}-filled`, `${lettuce.vault}/.lettuce/proposals`];
  fs.mkdirSync(filled);
  for (const id of ids(9999)) {
    const change = { operation: 'create', path: `${id}.md`, before: null, after: '' };
    fs.writeFileSync(`${filled}/${id}.json`, JSON.stringify({ id, ...stored, ...change }));
  }
  fs.rmSync(folder, { recursive: true, force: true });
  fs.renameSync(filled, folder);
  const write = (path: string, more = {}) =>
    lettuce.tool(busy, 'write_note', { path, content: path, ...more });
  const last = await write('Last');
  expect(last).toMatchObject(OK);
  expect(await write('Extra')).toMatchObject(refusal(429, 'tooManyProposals', '10,000'));
  expect(await write('Last', { amend: last.body.id, content: 'More' })).toMatchObject(OK);
  expect(await tool('write_note', { content: "Another agent's" })).toMatchObject(OK);
  await eventually(async () => {
    expect((await lettuce.tool(busy, 'list_my_proposals')).body.proposals).toHaveLength(10_000);
  });
});
