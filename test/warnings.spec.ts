import { newHome, run } from './cli/terminal';
import { bodyOf, type Lettuce, startLettuce, step } from './system/lettuce';

const FILES = {
  '.obsidian/daily-notes.json': '{"folder":"Log"}',
  'Log/Monday.md': 'Rain.\n',
  'Journal/Secret.md': 'A private matter. [[Oak#Bark]] #seed\n',
  'Journal/Scan.md': '# News\nThe doctor rang about the scan.\n',
  'Todo.md': '---\nowner: Ann\n---\n[[Scan#News]]\n',
  'Old/One.md': '#last\n',
  'Old/Two.md': '',
  'Views/Tag.md': '```query\ntag:#last\n```\n',
  'Views/Folder.md': '```query\npath:Old\n```\n',
  'Views/Property.md': '```query\n[owner]\n```\n',
  'Oak.md': '## Bark\n',
  'Plan.md': 'Plan.\n',
  'Live.md': 'The spare keys are in the tin.\n',
  'Sums.md': 'Sums.\nThe balance was -450.\n',
  'Beds/Kale.md': 'Kale #seed\n',
  'Beds/Leek.md': 'Leek #seed\n',
};

let lettuce: Lettuce;
let ann: string;
let bob: string;
beforeAll(async () => {
  lettuce = await startLettuce({ files: FILES });
  [ann, bob] = [
    await lettuce.key('Ann'),
    await lettuce.key('Bob', 'propose', { Journal: 'hidden' }),
  ];
  await lettuce.ready();
});
afterAll(() => lettuce.stop());

const call = async (key: string, tool: string, args: object) =>
  bodyOf(await lettuce.tool(key, tool, args));
const get = async (route: string) => bodyOf(await lettuce.admin('GET', `/proposals${route}`));

test("an agent's warnings hold nothing that is hidden from it, and the person's do", async () => {
  const edits = [{ oldText: 'Bark', newText: 'Skin' }];
  const edit = await call(bob, 'apply_edits', { path: 'Oak', edits });
  expect(edit.warnings).toEqual([]);
  expect((await get(`/${edit.id}`)).warnings).toMatchObject([
    { kind: 'danglingLinks', paths: ['Journal/Secret.md'] },
  ]);

  const { id, warnings } = await call(bob, 'rename_tag', { tag: 'seed', newTag: 'grain' });
  expect(warnings).toEqual([]);
  expect((await call(bob, 'read_proposal', { id })).warnings).toEqual(warnings);
  expect(await get(`/${id}`)).toMatchObject({
    warnings: [{ kind: 'leftBehind', paths: ['Journal/Secret.md'] }],
    groups: [{ text: '#seed to #grain in 2 notes', changes: [0, 1] }],
  });
});

test('only the person hears that a merge shows hidden text, in the list too', async () => {
  const changes = [
    step('append_to_note', { path: 'Plan', content: FILES['Journal/Secret.md'] }),
    step('delete_note', { path: 'Journal/Secret' }),
  ];
  const { id, warnings } = await call(ann, 'apply_changes', { changes });
  const reveals = { kind: 'reveals', text: expect.stringContaining('Bob') };
  expect(warnings).toEqual([]);
  expect((await get(`/${id}`)).warnings).toMatchObject([reveals]);
  expect((await get('')).proposals.at(-1).warnings).toEqual([reveals]);
});

test.each([
  ['write_note', { path: 'Copy', content: 'The doctor rang about the scan.' }],
  ['rename_heading', { path: 'Journal/Scan', heading: 'News', newHeading: 'Bad news' }],
])('the list tells what %s shows of a hidden note that stays where it is', async (tool, args) => {
  await call(ann, tool, args);
  expect((await get('')).proposals.at(-1).warnings).toMatchObject([{ kind: 'reveals' }]);
});

test('a folder, a tag and a property that plain steps put out of use are mentions', async () => {
  const changes = [
    step('apply_edits', { path: 'Old/One', edits: [{ oldText: 'last', newText: 'next' }] }),
    step('apply_edits', { path: 'Todo', edits: [{ oldText: 'owner', newText: 'by' }] }),
    ...['Old/One', 'Old/Two'].map((path) => step('move_note', { path, newPath: 'New/' })),
  ];
  expect((await call(bob, 'apply_changes', { changes })).warnings).toMatchObject([
    { kind: 'mentions', paths: ['Views/Folder.md', 'Views/Property.md', 'Views/Tag.md'] },
  ]);
});

test('a write that is made at once is warned of too', async () => {
  const edits = [{ oldText: FILES['Live.md'], newText: 'Ask [[Nobody]].\n' }];
  expect(
    await call(await lettuce.key('Cy', 'write'), 'apply_edits', { path: 'Live', edits }),
  ).toMatchObject({
    status: 'applied',
    warnings: [{ kind: 'textLost' }, { kind: 'brokenLinks' }],
  });
});

test("the folder of Obsidian's daily notes is a mention when it moves", async () => {
  const { warnings } = await call(ann, 'move_note', { path: 'Log/', newPath: 'Days' });
  expect(warnings).toMatchObject([
    { kind: 'mentions', items: [{ path: '.obsidian/daily-notes.json', text: 'Log' }] },
  ]);
});

test('the terminal shows both versions of altered text, and a group once', async () => {
  const changes = [
    ...['Beds/Kale', 'Beds/Leek'].map((path) => step('append_to_note', { path, content: 'Sown.' })),
    step('write_note', { path: 'Sums', content: 'Sums.\n' }),
    step('write_note', { path: 'Year', content: 'The balance was 450.\n' }),
  ];
  const { id } = await call(ann, 'apply_changes', { changes });
  const env = { ...newHome(), LETTUCE_URL: lettuce.url, LETTUCE_ADMIN_TOKEN: lettuce.adminToken };
  const { stdout } = await run(env, ['proposals', 'show', id]);

  expect(stdout).toMatch(
    /Year\.md.*\n“Sown\.” added in 2 notes\n {2}modify Beds\/Kale\.md.*\n {2}and 1 more like it\n/,
  );
  expect(stdout).toContain(`Text is altered on its way to another note: 1 line
  Sums.md, line 2
  > The balance was -450.
  Year.md, line 1
  > The balance was 450.
`);
  expect(stdout).not.toMatch(/Leek|No text is lost/);
});

test('a note that cannot be read is left behind by a move or a job that it may concern', async () => {
  lettuce.save({ 'Beds/Latin.md': Buffer.from('Caf\xe9 #seed [[Sums]]\n', 'latin1') });
  const leftBehind = [{ kind: 'leftBehind', paths: ['Beds/Latin.md'] }];
  const warningsOf = async (tool: string, args: object) => (await call(bob, tool, args)).warnings;
  const renamed = await warningsOf('rename_tag', { tag: 'seed', newTag: 'pip' });
  expect(renamed).toMatchObject(leftBehind);
  expect(await warningsOf('move_note', { path: 'Sums', newPath: 'Totals' })).toMatchObject(
    leftBehind,
  );
  expect(await warningsOf('append_to_note', { path: 'Beds/Kale', content: 'Sow.' })).toEqual([]);
  const elsewhere = { oldText: 'Sums', newText: 'Totals', folder: 'Views' };
  expect(await warningsOf('replace_text', elsewhere)).toEqual([]);
  expect(await warningsOf('move_note', { path: 'Beds/Kale', newPath: 'Beds/Cole' })).toEqual([]);
});
