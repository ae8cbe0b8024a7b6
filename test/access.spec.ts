import fs from 'node:fs';
import { bodyOf, codeOf, type Lettuce, listed, startLettuce } from './system/lettuce';
import { connectClient } from './system/mcp-client';

let lettuce: Lettuce;
let free: string;
let serial = 0;
beforeAll(async () => {
  lettuce = await startLettuce();
  free = await lettuce.key('free', 'write');
});
afterAll(() => lettuce.stop());

/** Saves the files, and makes a key. Each test keeps to folders and note names of its own. */
async function given(files: Record<string, string>, rules: Record<string, string>, mode?: string) {
  lettuce.save(files);
  await lettuce.indexed(free);
  const label = `key${(serial += 1)}`;
  const token = await lettuce.key(label, mode, rules);
  const call = (tool: string, args?: object) => lettuce.tool(token, tool, args);
  return {
    label,
    token,
    call,
    code: async (tool: string, args?: object) => codeOf(await call(tool, args)),
    propose: (tool: string, args: object) => lettuce.propose(token, tool, args),
    setRules: (next: Record<string, string>) =>
      lettuce.admin('PATCH', `/keys/${label}`, { rules: listed(next) }),
    listing: async () =>
      bodyOf(await lettuce.admin('GET', '/keys')).keys.find((key) => key.label === label),
  };
}

const at = (path: string) => `${lettuce.vault}/${path}`;
const append = (path: string) => ['append_to_note', { path, content: 'more' }] as const;
const move = (path: string, newPath: string) => ['move_note', { path, newPath }] as const;
const FORBIDDEN = '403 forbidden';

test('rules are stored as the disk spells their folders, and bad ones name the cause', async () => {
  const key = await given({ 'Café/Menus/a.md': '', 'File.md': '' }, {});
  expect((await key.setRules({ '\\cafe\u0301\\MENUS/': 'read', '/': 'hidden' })).body).toEqual({
    label: key.label,
    mode: 'propose',
    rules: listed({ 'Café/Menus': 'read', '/': 'hidden' }),
  });
  for (const [rules, error] of [
    [{ Menu: 'read' }, { hint: 'Folders with similar names: Café/Menus' }],
    [{ 'File.md': 'read' }, { message: 'There is no folder "File.md".' }],
    [{ '../Café': 'read' }, { message: expect.stringContaining('".."') }],
    [{ '': 'read' }, { hint: 'Use "/" for the whole vault.' }],
    [{ Café: 'read', 'café/': 'write' }, { message: 'There are two different rules for Café.' }],
    [{ Café: 'none' }, { message: expect.stringContaining('hidden, read, propose, write') }],
  ] as const) {
    expect((await key.setRules(rules)).body.error).toMatchObject({
      code: 'invalidArguments',
      ...error,
    });
  }
  await lettuce.admin('PATCH', `/keys/${key.label}`, { mode: 'write' });
  const { body } = await lettuce.admin('POST', `/keys/${key.label}/rotate`);
  expect([body.mode, body.rules.length]).toEqual(['write', 2]);
  expect((await key.setRules({})).body.rules).toEqual([]);
});

test('a call is live only if the key may write all that it changes, link rewrites too', async () => {
  const files = {
    'Live/Ash.md': '# Bark\n',
    'Live/Elm.md': '',
    'Live/Fir.md': '',
    'Live/Trees.md': '[[Fir]]',
    'Shelf/List.md': '[[Ash#Bark]]',
    'Locked/Day.md': '[[Elm]] [[Yew]]',
    'Locked/Deep/Yew.md': '',
  };
  const key = await given(files, { Live: 'write', Shelf: 'read', Locked: 'hidden' });
  const retitle = { path: 'Live/Ash', heading: 'Bark', newHeading: 'Skin' };
  expect(await key.code('rename_heading', retitle)).toBe('200 proposed');
  expect(await key.code(...move('Live/Ash', 'Live/Rowan'))).toBe('200 proposed');
  expect(await key.code(...move('Live/Elm', 'Live/Wych'))).toBe('200 proposed');
  expect(await key.code(...move('Live/Ash', 'Live/Old/Ash'))).toBe('200 applied');
  expect((await key.call(...move('Live/Fir', 'Live/Yew'))).body).toMatchObject({
    status: 'applied',
    rewritten: ['Live/Trees.md'],
    skipped: [],
  });
  expect(lettuce.notes()).toMatchObject({
    'Live/Trees.md': '[[Yew]]',
    'Locked/Day.md': files['Locked/Day.md'],
    'Shelf/List.md': files['Shelf/List.md'],
  });
});

test('steps, folders, tags and locks stop at what the key may change', async () => {
  const files = { 'A/Open/x.md': '#leek', 'A/Read/y.md': '#leek', 'A/Shut/z.md': '#leek' };
  const rules = { 'A/Open': 'write', 'A/Read': 'read', 'A/Shut': 'hidden' };
  const key = await given(files, rules);
  const changes = [append('A/Open/x'), append('A/Read/absent')].map(([tool, args]) => ({
    tool,
    arguments: args,
  }));
  expect((await key.call('apply_changes', { changes })).body.error).toMatchObject({
    code: 'forbidden',
    step: 1,
  });
  for (const [tool, args] of [
    move('A/', 'B'),
    move('A/Open/', 'A/Read/Open'),
    move('A/Read/y', 'A/Open/'),
    ['delete_note', { path: 'A/' }],
    ['delete_note', { path: 'A/Open/x', redirectTo: 'A/Shut/z' }],
    ['rename_tag', { tag: 'leek', newTag: 'onion', folder: 'A/Read' }],
    ['list_notes', { folder: 'a/shut' }],
    ['lock_note', { path: 'A/Read/y' }],
    ['read_note', { path: 'Recovered note (conflict 1).md' }],
  ] as const) {
    expect([tool, args, await key.code(tool, args)]).toEqual([tool, args, FORBIDDEN]);
  }
  expect((await key.call('lock_note', { path: 'A/Open/x' })).status).toBe(200);
  expect(await key.code('rename_tag', { tag: 'leek', newTag: 'onion' })).toBe('200 applied');
  expect(lettuce.notes()).toMatchObject({ ...files, 'A/Open/x.md': '#onion' });
});

test('a proposal in a folder that is closed later can only be listed and withdrawn', async () => {
  const key = await given({ 'Later/Note.md': 'One.\n' }, { Later: 'propose' }, 'read');
  const id = await key.propose(...append('Later/Note'));
  await key.setRules({ Later: 'read' });
  lettuce.save({ 'Later/Note.md': 'Zero.\nOne.\n' });

  expect((await key.call('list_my_proposals')).body.proposals).toMatchObject([{ id }]);
  expect(await key.code('read_proposal', { id })).toBe(FORBIDDEN);
  expect(await key.code('read_note', { path: 'Later/Note', proposal: id })).toBe(FORBIDDEN);
  expect(await key.code('write_note', { path: 'More', content: '', amend: id })).toBe(FORBIDDEN);
  const kept = { results: [{ id, path: 'Later/Note.md', outcome: 'kept' }] };
  const onConflict = 'withdraw';
  expect((await key.call('reconcile_my_proposals', { onConflict })).body).toEqual(kept);
  const asPerson = await lettuce.admin('POST', '/reconcile', { agent: key.label, onConflict });
  expect(asPerson.body).toEqual(kept);
  expect(await key.code('withdraw_proposal', { id })).toBe('200 withdrawn');
});

test.each(['read', 'hidden'])('reconcile follows no note into a %s folder', async (access) => {
  const [from, to] = [`From ${access}.md`, `To ${access}/Note.md`];
  const key = await given(
    { [from]: `Bound for ${access}.\n`, [`To ${access}/Other.md`]: '' },
    { [`To ${access}`]: access },
  );
  const id = await key.propose(...append(from));
  fs.renameSync(at(from), at(to));
  expect((await lettuce.admin('POST', '/reconcile', { agent: key.label })).body.results).toEqual([
    { id, path: from, outcome: 'kept', staleReason: 'sourceMissing', conflicts: [from] },
  ]);
});

test('the worker checks the rules as they are when the command runs', async () => {
  const key = await given({ 'Race/Note.md': '' }, {}, 'write');
  lettuce.worker.child.kill('SIGSTOP');
  const change = key.setRules({ Race: 'read' });
  await lettuce.admin('GET', '/keys');
  const write = key.code(...append('Race/Note'));
  await key.call('read_note', { path: 'Race/Note' });
  lettuce.worker.child.kill('SIGCONT');
  expect([(await change).status, await write]).toEqual([200, FORBIDDEN]);
});

test('rules follow a folder that Lettuce moves, and a merge opens nothing', async () => {
  const files = { 'Old/Diary/Mon.md': '', 'Desk/Memo.md': '', 'Safe/Will.md': '' };
  const key = await given(files, { 'Old/Diary': 'hidden', Desk: 'write', Safe: 'hidden' });
  bodyOf(await lettuce.tool(free, ...move('Old/', 'New')));
  bodyOf(await lettuce.tool(free, ...move('Desk/', 'Safe')));
  expect(await key.listing()).toMatchObject({
    rules: listed({ 'Old/Diary': 'hidden', Safe: 'hidden', 'New/Diary': 'hidden' }),
    missingFolders: ['Old/Diary'],
    stillHidden: [],
  });
  expect(await key.code('read_note', { path: 'New/Diary/Mon' })).toBe(FORBIDDEN);
});

test('a key gains no access by moving folders, and makes none in a hidden one', async () => {
  const files = {
    'Own/a.md': '',
    'Box/E/keep.md': '',
    'Box/Shut/b.md': '',
    'Ref/r.md': '[[Ghost]]',
  };
  const rules = { Own: 'write', Box: 'write', 'Box/Shut': 'hidden', Ref: 'read' };
  const key = await given(files, rules);
  const inOne = (...calls: (readonly [string, object])[]) =>
    key.call('apply_changes', {
      changes: calls.map(([tool, args]) => ({ tool, arguments: args })),
    });
  fs.mkdirSync(at('Box/E/Shut/Empty'), { recursive: true });
  expect(await key.code(...move('Box/E/', 'Box'))).toBe('200 proposed');

  const { body } = await inOne(move('Own/', 'Far/New'), move('Far/New/a', 'Own/b'));
  expect(body.status).toBe('proposed');
  bodyOf(await lettuce.accept(body.id));
  const { rules: after, missingFolders } = await key.listing();
  expect([after, missingFolders]).toEqual([expect.arrayContaining(listed(rules)), []]);
  expect(after).toHaveLength(4);

  const redirect = ['delete_note', { path: 'Ghost', redirectTo: 'Ref/r' }] as const;
  const ghost = ['write_note', { path: 'Ghost', content: '' }] as const;
  expect(codeOf(await inOne(ghost, redirect))).toBe(FORBIDDEN);
});

test('a hidden folder that moves to the name of a missing one is hidden there', async () => {
  const key = await given({ 'Drop/c.md': '', 'P3/d.md': '' }, { Drop: 'write', P3: 'hidden' });
  fs.renameSync(at('Drop'), at('Drop renamed'));
  bodyOf(await lettuce.tool(free, ...move('P3/', 'Drop')));
  expect((await key.listing()).rules).toEqual(listed({ Drop: 'hidden', P3: 'hidden' }));
});

test('a rule stays on the old folder too, and the reviewer hears when a move would show a note', async () => {
  const key = await given({ 'Half/One.md': '' }, { Half: 'hidden' });
  const other = await given({}, {});
  const id = await other.propose(...move('Half/', 'Whole'));
  lettuce.save({ 'Half/Late.md': '' });
  expect((await lettuce.admin('GET', `/proposals/${id}`)).body.revealedTo).toEqual([]);
  bodyOf(await lettuce.accept(id));
  expect((await key.listing()).rules).toEqual(listed({ Half: 'hidden', Whole: 'hidden' }));

  const out = await other.propose(...move('Whole/One', 'Out in the open'));
  expect((await lettuce.admin('GET', `/proposals/${out}`)).body.revealedTo).toContain(key.label);
  const { proposals } = (await lettuce.admin('GET', `/proposals?agent=${other.label}`)).body;
  expect(proposals[0].revealedTo).toContain(key.label);
});

test('tools are listed by the most that a key may do, and its instructions name no hidden folder', async () => {
  async function connect(token: string) {
    const client = await connectClient(lettuce.url, token);
    const tools = (await client.listTools()).tools.map(({ name }) => name);
    await client.close();
    return { tools, instructions: client.getInstructions() };
  }
  const files = { 'Tray/a.md': '', 'Zqvault/b.md': '' };
  const mixed = await given(files, { Tray: 'write', Zqvault: 'hidden' }, 'read');
  const { tools, instructions } = await connect(mixed.token);
  expect(tools).toEqual((await connect(free)).tools);
  expect(instructions).toContain('"Tray": write; elsewhere: read');
  expect(instructions).not.toContain('Zq');
  const reader = await given({}, { '/': 'read' }, 'write');
  expect((await connect(reader.token)).tools).not.toContain('write_note');
});
