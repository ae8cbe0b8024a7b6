import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { bodyOf, codeOf, type Lettuce, listed, startLettuce } from '../system/lettuce';
import { eventually } from '../system/processes';

const FILES = {
  'Journal/2030/May.md': 'zqsecret of May\n',
  'Journal/Now.md': 'zqsecret of today [[Plan]]\n',
  'Journal/Blank.md': '',
  'Journal/scan.png': 'zqsecret of a picture',
  'Journal/Fresh.md': 'How was the day?\n',
  'Templates/Day.md': 'How was the day?\n',
  'Archive/Old.md': 'old\n',
  'Inbox/In.md': 'in\n',
  'Plan.md': 'A plan.\n',
};

let lettuce: Lettuce;
let free: string;
let label: string;
let token: string;
let serial = 0;
beforeAll(async () => {
  lettuce = await startLettuce();
  free = await lettuce.key('free', 'write');
});
afterAll(() => lettuce.stop());

beforeEach(async () => {
  sh('rm -rf ./*');
  lettuce.save(FILES);
  fs.mkdirSync(`${lettuce.vault}/Empty`);
  // The template must be older than the key by the disk's coarse clock.
  await indexed();
  label = `key${(serial += 1)}`;
  token = await lettuce.key(label, 'propose', { Journal: 'hidden', Inbox: 'write' });
});
afterEach(() => lettuce.admin('DELETE', `/keys/${label}`));

const sh = (command: string) => execSync(command, { cwd: lettuce.vault });
const call = (tool: string, args?: object) => lettuce.tool(token, tool, args);
const read = async (path: string) => (await call('read_note', { path })).status;
const change = (body: object) => lettuce.admin('PATCH', `/keys/${label}`, body);
const indexed = () => lettuce.indexed(free);
const listing = async () =>
  bodyOf(await lettuce.admin('GET', '/keys')).keys.find((key) => key.label === label);
const stillHidden = async () => (
  await indexed(),
  (await listing()).stillHidden.map(({ path }) => path)
);
const problems = async (as?: string) => (await lettuce.http('GET', '/health', as)).body.problems;

async function acceptMove(path: string, newPath: string) {
  const mover = await lettuce.key(`mover${(serial += 1)}`);
  const id = await lettuce.propose(mover, 'move_note', { path, newPath });
  const { revealedTo } = bodyOf(await lettuce.admin('GET', `/proposals/${id}`));
  bodyOf(await lettuce.accept(id));
  return revealedTo;
}

async function expectNoSecret() {
  const answers = [
    await call('search_notes', { query: 'zqsecret' }),
    await call('find_lines', { pattern: 'secret' }),
  ];
  for (const path of Object.keys(lettuce.notes())) {
    answers.push(await call('read_note', { path }));
    const { body } = await call('read_attachment', { path });
    expect([path, Buffer.from(body.data ?? '', 'base64').includes('zqsecret')]).toEqual([
      path,
      false,
    ]);
  }
  expect(JSON.stringify(answers)).not.toContain('zqsecret of');
}

test.each([
  ['mv Journal Diary; mkdir Journal', ['Diary']],
  ['mv Journal/2030 Archive/', ['Archive/2030']],
  ['mkdir Diary; mv Journal/* Diary/', ['Diary']],
  [
    'mkdir Deep; cp -r Journal Deep/Diary; rm -r Journal/Fresh.md Deep/Diary/Fresh.md Journal',
    ['Deep'],
  ],
  ['mv Journal/Now.md Journal/scan.png Empty/', ['Empty/Now.md', 'Empty/scan.png']],
  ['cp Journal/Now.md Plan.md; cp Journal/Now.md copy.png', ['Plan.md', 'copy.png']],
  ["sed 's/$/\\r/' Journal/Now.md > Windows.md", ['Windows.md']],
  ['echo more >> Journal/Now.md; ln Journal/Now.md Linked.md', ['Linked.md']],
])('`%s` shows nothing, even before the worker has seen it', async (command, paths) => {
  lettuce.worker.child.kill('SIGSTOP');
  try {
    sh(command);
    await expectNoSecret();
    expect(await read('Archive/Old')).toBe(200);
  } finally {
    lettuce.worker.child.kill('SIGCONT');
  }
  expect(await stillHidden()).toEqual(paths);
  await expectNoSecret();
  const { notes } = bodyOf(await call('list_notes'));
  expect(JSON.stringify(notes)).not.toMatch(/Diary|2030|Now/);
});

test('a new folder of hidden files is in no list, and hides what is written there later', async () => {
  const folders = async () => JSON.stringify(bodyOf(await call('list_notes', { kind: 'folders' })));
  sh('mkdir Diary; mv Journal/* Diary/; mv Diary/scan.png Empty/');
  expect(await folders()).not.toContain('Diary');
  await indexed();
  lettuce.save({ 'Diary/Next.md': 'zqsecret of tomorrow\n', 'Empty/New.md': 'A neighbour.\n' });
  await expectNoSecret();
  expect([await read('Empty/New'), await folders()]).toEqual([
    200,
    expect.stringContaining('Empty'),
  ]);
});

test('a moved note stays hidden through saves and conflict copies, and its path is free once it has left', async () => {
  sh('mv Journal/Now.md Archive/');
  await indexed();
  sh('echo zqsecret of a later save > .saving; mv .saving Archive/Now.md');
  lettuce.save({ 'Archive/Now.sync-conflict-20300101-ABC.md': 'zqsecret of another device\n' });
  await expectNoSecret();
  await indexed();
  sh('mv Archive/Now.md Journal/; rm Archive/Now.sync*');
  await eventually(async () => expect(await stillHidden()).toEqual([]));
  lettuce.save({ 'Archive/Now.md': 'Never hidden.\n' });
  expect(await read('Archive/Now')).toBe(200);
});

test.each([
  ['is caught half copied', ['mkdir Diary; touch Diary/Now.md', 'cp Journal/Now.md Diary/']],
  [
    'is away for a while, and comes back edited',
    [
      'mv Journal Diary',
      'mv Diary .away',
      'cp -r .away Diary; rm -r .away; echo more >> Diary/Now.md',
    ],
  ],
])('a hidden folder that %s is hidden whole', async (_, commands) => {
  for (const command of commands) {
    sh(command);
    await indexed();
    if (!fs.existsSync(`${lettuce.vault}/Diary`)) {
      await eventually(async () => expect(await stillHidden()).toEqual([]));
    }
  }
  expect(await stillHidden()).toEqual(['Diary']);
  await expectNoSecret();
});

test('a folder that is hidden a second time is remembered again', async () => {
  bodyOf(await change({ rules: [] }));
  bodyOf(await change({ rules: listed({ Journal: 'hidden' }) }));
  sh('cp Journal/Now.md Archive/');
  expect([await read('Archive/Now'), await read('Templates/Day')]).toEqual([403, 200]);
});

test('a text that a plugin puts in every new note is withheld only until one such note is shown', async () => {
  const board = '---\nkanban-plugin: board\n---\n';
  for (const path of ['Journal/Board.md', 'Archive/Board.md']) {
    for (const text of [board, `${board}Cards of ${path}\n`]) {
      lettuce.save({ [path]: text });
      await indexed();
    }
  }
  bodyOf(await change({ show: ['Archive/Board.md'] }));
  lettuce.save({ 'Inbox/Board.md': board });
  expect([await read('Inbox/Board'), await stillHidden()]).toEqual([200, []]);
});

test('a note that is edited and then moved into view stays shown once its own file is back', async () => {
  const inode = fs.statSync(`${lettuce.vault}/Journal/Now.md`).ino;
  bodyOf(await lettuce.tool(free, 'append_to_note', { path: 'Journal/Now', content: 'More.' }));
  expect(await acceptMove('Journal/Now', 'Archive/Now')).toEqual([label]);
  await eventually(() => expect(fs.statSync(`${lettuce.vault}/Archive/Now.md`).ino).toBe(inode));
  expect([await stillHidden(), await read('Archive/Now')]).toEqual([[], 200]);
});

test('text that the key could see first, or writes itself, is not withheld', async () => {
  sh('cp Templates/Day.md Inbox/Day.md; touch Inbox/Blank.md');
  const guess = { path: 'Inbox/Guess', content: FILES['Journal/2030/May.md'] };
  expect(codeOf(await call('write_note', guess))).toBe('200 applied');
  expect(await stillHidden()).toEqual([]);
  for (const path of ['Templates/Day', 'Inbox/Day', 'Inbox/Blank', 'Inbox/Guess']) {
    expect([path, await read(path)]).toEqual([path, 200]);
  }
});

test('only Show releases a path, and Keep hidden ends the report', async () => {
  sh('mv Journal/2030 Journal/Now.md Archive/');
  await change({ rules: listed({ Archive: 'write' }) });
  expect((await listing()).stillHidden).toEqual([
    { path: 'Archive/2030', from: 'Journal/2030', access: 'hidden', kept: false },
    { path: 'Archive/Now.md', from: 'Journal/Now.md', access: 'hidden', kept: false },
  ]);
  expect([await read('Archive/Now'), await read('Journal/Fresh')]).toEqual([403, 200]);
  expect(await problems(lettuce.adminToken)).toEqual([
    `Archive/2030 is still hidden from ${label}, since it came from Journal/2030.`,
    expect.stringMatching(/^Archive\/Now.md is still hidden .* --show PATH\.$/),
  ]);
  expect(await problems()).toEqual(["A key's folders have changed. See `lettuce status`."]);

  expect((await change({ show: ['Archive/2030/May.md'] })).body.error).toMatchObject({
    code: 'invalidArguments',
    hint: 'It lies in Archive/2030, which is hidden or shown as a whole.',
  });
  bodyOf(await change({ show: ['archive/2030/'], keepHidden: ['Archive/Now.md'] }));
  expect([await read('Archive/2030/May'), await read('Archive/Now')]).toEqual([200, 403]);
  const { results } = bodyOf(await call('search_notes', { query: 'zqsecret' }));
  expect(results).toMatchObject([{ path: 'Archive/2030/May.md' }]);
  sh('mv Archive/2030 2030');
  expect([await stillHidden(), await problems()]).toEqual([['Archive/Now.md'], []]);
});

test('a rule whose folder is gone lies dormant, and is reported if the key worked there', async () => {
  sh('rm -r Journal; mv Inbox Tray');
  expect((await listing()).missingFolders).toEqual(['Journal', 'Inbox']);
  expect(await problems(lettuce.adminToken)).toEqual([
    `The key ${label} has a write rule for Inbox, which was renamed, moved or deleted.`,
  ]);
  bodyOf(await change({ rules: listed({ Journal: 'hidden', Tray: 'write' }) }));
  lettuce.save({ 'Journal/Back.md': 'zqsecret of a new day\n' });
  expect([await read('Journal/Back'), await read('Tray/In')]).toEqual([403, 200]);
});

test('a renamed folder that the key could only read is still read-only', async () => {
  bodyOf(await change({ mode: 'write', rules: listed({ Archive: 'read' }) }));
  sh('mv Archive Attic');
  await indexed();
  const append = async () =>
    codeOf(await call('append_to_note', { path: 'Attic/Old', content: 'x' }));
  expect([await read('Attic/Old'), await append()]).toEqual([200, '403 forbidden']);
  bodyOf(await change({ show: ['Attic'] }));
  expect(await append()).toBe('200 applied');
});

test('a hidden folder that Lettuce moves into another hides its files, not their neighbours', async () => {
  lettuce.save({ 'Journal/Now.md': 'zqsecret of today [May](../Journal/2030/May.md)\n' });
  expect(await acceptMove('Journal/', 'Archive')).toEqual([]);
  expect(lettuce.read('Archive/Now.md')).not.toContain('Journal');
  await expectNoSecret();
  expect(await read('Archive/Old')).toBe(200);
  expect(await stillHidden()).toContain('Archive/Now.md');
});

test('an accept shows the note that its review said it would, and a live move does not', async () => {
  expect(await acceptMove('Journal/Now', 'Fresh/Now')).toEqual([label]);
  bodyOf(await lettuce.tool(free, 'move_note', { path: 'Journal/2030/May', newPath: 'May' }));
  expect([await read('Fresh/Now'), await read('May')]).toEqual([200, 403]);
  expect(await acceptMove('May', 'Archive/May')).toEqual([]);
  expect(await read('Archive/May')).toBe(403);
});

test('it holds across a restore of the whole vault, and for changes made while Lettuce is stopped', async () => {
  sh('mv Journal/2030 Archive/');
  await indexed();
  await lettuce.worker.end('SIGKILL');
  fs.cpSync(lettuce.vault, `${lettuce.vault} copy`, { recursive: true });
  fs.renameSync(lettuce.vault, `${lettuce.vault} old`);
  fs.renameSync(`${lettuce.vault} copy`, lettuce.vault);
  sh(
    'mv Journal/Now.md Inbox/; echo zqsecret of the night > Journal/Late.md; cp Journal/Late.md A.md',
  );
  for (const suffix of ['', '-wal', '-shm']) fs.rmSync(`${lettuce.state}/index.sqlite${suffix}`);
  lettuce.worker = lettuce.start('worker');
  await lettuce.ready();
  await expectNoSecret();
  expect(await stillHidden()).toEqual(['A.md', 'Archive/2030', 'Inbox/Now.md']);
  expect(await read('Templates/Day')).toBe(200);
});

test.each([
  ['working', '', []],
  ['suspended', 'mv Journal Diary; mkdir Journal', ['/', 'Diary']],
])('a %s key of format 3 opens with nothing newly visible', async (_, command, paths) => {
  await lettuce.worker.end('SIGTERM');
  const statsOf = (path: string) => fs.statSync(`${lettuce.vault}/${path}`, { bigint: true });
  const stored = JSON.parse(fs.readFileSync(`${lettuce.state}/keys.json`, 'utf8'));
  for (const rule of stored.keys.find((key) => key.label === label).rules) {
    const { ino, birthtimeNs } = statsOf(rule.folder);
    const referenceInode = `${statsOf('.lettuce').ino}`;
    rule.identity = { inode: `${ino}`, birthtimeNs: `${birthtimeNs}`, referenceInode };
  }
  fs.writeFileSync(`${lettuce.state}/keys.json`, JSON.stringify(stored));
  sh(`rm "${lettuce.state}"/*.sqlite*; ${command}`);
  await expectNoSecret();
  lettuce.worker = lettuce.start('worker');
  await lettuce.ready();
  expect(await stillHidden()).toEqual(paths);
  if (paths.length > 0) {
    expect(await read('Plan')).toBe(403);
    bodyOf(await change({ show: ['/'] }));
  }
  expect([await read('Plan'), await read('Templates/Day')]).toEqual([200, 200]);
  await expectNoSecret();
});
