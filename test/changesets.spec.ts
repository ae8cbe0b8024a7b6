import fs from 'node:fs';
import path from 'node:path';
import { bodyOf, type Lettuce, startLettuce, step } from './system/lettuce';
import { connectClient } from './system/mcp-client';

const IMAGE = Buffer.from([0x89, 0xff, 0x00]);
const card = (file: string) => JSON.stringify({ nodes: [{ id: '1', type: 'file', file }] });
const FILES = {
  'Trip/Plan.md': '[Day](Day.md) ![](img/map.png) [Home](../Home.md)\n',
  'Trip/Day.md': 'Walk.\n',
  'Trip/img/map.png': IMAGE,
  'Home.md': '[[Trip/Plan]] <img src="Trip/img/map.png">\n',
  'Board.canvas': card('Trip/img/map.png'),
  'Old/Note.md': 'Old.\n',
  'Old/scan.pdf': IMAGE,
  'logo.png': IMAGE,
  'Brand.md': '![[logo.png|80]]\n',
  'Garden.md': '## Shed\n\nIt has a red door.\n\nThe roof leaks.\n',
  'Jobs.md': '[[Garden#Shed]]\n',
  'Elm.md': 'An elm.\n',
  'Elms.md': 'An elm.\n',
  'Trees.md': '[[Elms]]\n\n```dataview\nFROM [[Elms]]\n```\n',
  'Oak.md': 'An oak.\n',
  'Wood.md': '[[Oak]]\n',
  'Live/Ash.md': '#tree\n',
};

let lettuce: Lettuce;
let client: Awaited<ReturnType<typeof connectClient>>;
beforeAll(async () => {
  lettuce = await startLettuce({ files: FILES });
  client = await connectClient(lettuce.url, await lettuce.key('agent'));
});
afterAll(async () => {
  await client.close();
  await lettuce.stop();
});

async function call(name: string, args: Record<string, unknown>) {
  const { content } = await client.callTool({ name, arguments: args });
  return JSON.parse((content as { text: string }[])[0]!.text);
}
const get = async (route: string) => (await lettuce.admin('GET', `/proposals${route}`)).body;
const onDisk = (file: string) => path.join(lettuce.vault, file);

test('a folder moves as it was when filed, and every kind of link follows', async () => {
  expect((await call('move_note', { path: 'Trip', newPath: 'X' })).error.hint).toContain('"/"');
  const { id } = await call('move_note', { path: 'Trip/', newPath: 'Travel/Rome' });
  lettuce.save({ 'Trip/Late.md': '[Day](./Day.md)\n' });

  bodyOf(await lettuce.accept(id));

  expect(lettuce.notes()).toMatchObject({
    'Travel/Rome/Plan.md': '[Day](Day.md) ![](img/map.png) [Home](../../Home.md)\n',
    'Trip/Late.md': '[Day](../Travel/Rome/Day.md)\n',
    'Home.md': '[[Travel/Rome/Plan]] <img src="Travel/Rome/img/map.png">\n',
    'Board.canvas': card('Travel/Rome/img/map.png'),
  });
  expect(fs.readFileSync(onDisk('Travel/Rome/img/map.png'))).toEqual(IMAGE);
  expect(fs.readdirSync(onDisk('Trip'))).toEqual(['Late.md']);
});

test('a deleted folder goes to the trash, unless an attachment in it was saved since', async () => {
  const first = await call('delete_note', { path: 'Old/' });
  fs.utimesSync(onDisk('Old/scan.pdf'), 1, 1);
  const stale = [{ path: 'Old/scan.pdf', staleReason: 'contentDrifted' }];
  expect(await lettuce.accept(first.id)).toMatchObject({ status: 409, body: { error: { stale } } });

  bodyOf(await lettuce.accept((await call('delete_note', { path: 'Old/' })).id));

  expect(fs.existsSync(onDisk('Old'))).toBe(false);
  expect(fs.readdirSync(onDisk('.trash/Old')).sort()).toEqual(['Note.md', 'scan.pdf']);
});

test('an attachment moves by its size alone, and keeps its extension', async () => {
  const { id } = await call('move_note', { path: 'logo.png', newPath: 'Art/mark' });
  expect(await get(`/${id}/changes/0`)).toMatchObject({
    newPath: 'Art/mark.png',
    size: 3,
    before: null,
    diff: '',
  });
  expect(bodyOf(await lettuce.accept(id)).rewritten).toEqual(['Brand.md']);
  expect(lettuce.read('Brand.md')).toBe('![[mark.png|80]]\n');
});

test('the reviewer of a split is told what moves, what is lost and which links break', async () => {
  const changes = [
    step('write_note', { path: 'Shed', content: 'It has a red door.\n' }),
    step('write_note', { path: 'Garden', content: '[[Shed]] [[Pond]]\n' }),
  ];
  const { id, reviewUrl } = await call('apply_changes', { changes });

  expect(reviewUrl).toBe(`${lettuce.url}/#/review/${id}?by=agent`);
  expect((await get('')).proposals.at(-1)).toMatchObject({
    id,
    files: 2,
    summary: 'Creates Shed.md, edits Garden.md',
  });
  expect(await get(`/${id}`)).toMatchObject({
    changes: [
      { operation: 'create', staleReason: null },
      { path: 'Garden.md', lines: { moved: 2, lost: 1 } },
    ],
    lostText: [{ change: 1, line: 5, text: 'The roof leaks.' }],
    brokenLinks: [{ path: 'Garden.md', target: 'Pond' }],
    affectedLinks: ['Jobs.md'],
  });
  expect(await get(`/${id}/changes/1`)).toMatchObject({
    diff: expect.stringContaining('-The roof leaks.\n'),
    leaving: [
      { first: 1, last: 3, path: 'Shed.md' },
      { first: 5, last: 5, path: null },
    ],
  });
  expect((await get(`/${id}/changes/2`)).error.code).toBe('invalidArguments');

  await lettuce.admin('POST', `/proposals/${id}/reject`);
  expect((await get(`/${id}/changes/1`)).error.code).toBe('proposalNotFound');
});

test('a redirect is judged by the note that takes the links, as that is now', async () => {
  const { id } = await call('delete_note', { path: 'Elms', redirectTo: 'Elm' });
  expect(await get(`/${id}`)).toMatchObject({
    lostText: [],
    affectedLinks: ['Trees.md'],
    mentions: ['Trees.md'],
  });
  lettuce.save({ 'Elm.md': null });
  expect(await get(`/${id}`)).toMatchObject({
    changes: [{ staleReason: 'sourceMissing', missingTarget: 'Elm.md' }],
    lostText: [{ text: 'An elm.' }],
  });
});

test('an agent reads its own draft and is led back to it, and no other sees it', async () => {
  const first = await call('move_note', { path: 'Oak', newPath: 'Tall/Holm', reason: 'Name' });
  const rename = { path: 'tall/', newPath: 'Big/' };
  expect((await call('move_note', rename)).error.hint).toContain(first.id);
  const { id } = await call('move_note', { ...rename, amend: first.id, reason: 'Place' });

  expect((await call('read_note', { path: 'Big/Holm' })).error.hint).toContain(id);
  expect((await call('read_note', { path: 'Wood', proposal: id })).content).toBe('[[Holm]]\n');
  expect((await call('read_note', { path: 'Oak' })).pending).toEqual([id]);
  expect(await call('read_proposal', { id })).toMatchObject({
    reason: 'Name\nPlace',
    staleReason: null,
    changes: [{ operation: 'move', path: 'Oak.md', newPath: 'Big/Holm.md' }],
  });
  const other = await lettuce.key('other');
  expect((await lettuce.tool(other, 'read_proposal', { id })).status).toBe(404);
  expect((await lettuce.tool(other, 'read_note', { path: 'Wood', proposal: id })).status).toBe(404);
});

test('a write key applies all the steps at once, or none', async () => {
  const key = await lettuce.key('live', 'write');
  const apply = async (...changes: object[]) =>
    (await lettuce.tool(key, 'apply_changes', { changes })).body;
  const steps = [
    step('move_note', { path: 'Live/', newPath: 'Done' }),
    step('rename_tag', { tag: 'tree', newTag: 'ash' }),
  ];

  expect((await apply(...steps, step('delete_note', {}))).error).toMatchObject({
    code: 'invalidArguments',
    step: 2,
  });
  expect((await apply(...steps, step('delete_note', { path: 'No' }))).error).toMatchObject({
    code: 'noteNotFound',
    step: 2,
  });
  expect(await apply(...steps)).toMatchObject({ status: 'applied', files: 1 });
  expect(lettuce.read('Done/Ash.md')).toBe('#ash\n');
});
