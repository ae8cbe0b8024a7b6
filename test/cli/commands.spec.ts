import fs from 'node:fs';
import path from 'node:path';
import { listed, startLettuce, type Lettuce } from '../system/lettuce';
import { expectTranscript, launch, newHome, run } from './terminal';

let lettuce: Lettuce;
let env: ReturnType<typeof newHome>;
let agent: string;

beforeAll(async () => {
  lettuce = await startLettuce({ files: {} });
  env = { ...newHome(), LETTUCE_URL: lettuce.url, LETTUCE_ADMIN_TOKEN: lettuce.adminToken };
  agent = await lettuce.key('agent');
});
afterAll(() => lettuce.stop());
beforeEach(() => fs.rmSync(proposalsFolder(), { recursive: true, force: true }));

const proposalsFolder = () => path.join(lettuce.vault, '.lettuce/proposals');

async function propose(tool: string, args: object, key = agent) {
  const id = await lettuce.propose(key, tool, args);
  return { id, short: id.slice(0, 8) };
}

const rewrite = (path: string, content: string, key?: string) =>
  propose('write_note', { path, content }, key);

test('a proposal is listed, shown and accepted by the start of its id', async () => {
  lettuce.save({ 'Salad.md': 'Leaves\nand oil.\n' });
  const edits = [{ oldText: 'oil', newText: 'lemon' }];
  const { id, short } = await propose('apply_edits', { path: 'Salad', edits, reason: 'Sharper' });
  await expectTranscript(
    env,
    `
$ lettuce proposals list
ID        AGENT  FILED     CHANGE
${short}  agent  just now  modify Salad.md

1 proposal waiting.
$ lettuce proposals show ${short.slice(0, 3)}
modify Salad.md
${id} by agent, just now, with apply_edits
Reason: Sharper

@@ -1,2 +1,2 @@
 Leaves
-and oil.
+and lemon.
$ lettuce proposals accept ${short}
Accepted ${short}: Salad.md
$ lettuce proposals reject ${short}
! proposalNotFound: No pending proposal's id starts with ${short}.
! \`lettuce proposals list\` shows what is pending.
[exit 1]`,
  );
  expect(lettuce.read('Salad.md')).toBe('Leaves\nand lemon.\n');
});

test('in a batch, a refusal does not stop the rest, and --all keeps to its agent', async () => {
  lettuce.save({ 'Twice.md': 'old\n' });
  const [first, second] = [await rewrite('Twice', 'one\n'), await rewrite('Twice', 'two\n')];
  const theirs = await rewrite('Theirs', 'new\n', await lettuce.key('other'));
  await expectTranscript(
    env,
    `
$ lettuce proposals accept ${second.short} zzz ${first.short}
Accepted ${first.short}: Twice.md
! ${second.short} contentDrifted: …
! …
! zzz proposalNotFound: No pending proposal's id starts with zzz.
! …
[exit 1]
$ lettuce proposals reject --all
! wrongUsage: Give either ids, or --all with --agent LABEL.
[exit 2]
$ lettuce proposals reject ""
! wrongUsage: An id is empty.
[exit 2]
$ lettuce proposals reject --all --agent agent
Rejected ${second.short}
$ lettuce proposals accept --all --agent other
Accepted ${theirs.short}: Theirs.md`,
  );
});

test('a queue longer than a page is listed and rejected whole', async () => {
  const { id } = await rewrite('Many', 'text\n');
  const stored = JSON.parse(fs.readFileSync(`${proposalsFolder()}/${id}.json`, 'utf8'));
  for (let number = 1000; number < 2001; number++) {
    const copy = { ...stored, id: `abcdef00-0000-4000-8000-00000000${number}` };
    fs.writeFileSync(`${proposalsFolder()}/${copy.id}.json`, JSON.stringify(copy));
  }
  const json = async (...args: string[]) =>
    JSON.parse((await run(env, ['proposals', ...args, '--json'])).stdout);
  expect((await json('list')).proposals).toHaveLength(1002);
  expect((await json('accept', 'abcdef00')).error.message).toContain('1001 ids start with');
  expect((await json('reject', '--all', '--agent', 'agent')).results).toHaveLength(1002);
  expect(fs.readdirSync(proposalsFolder())).toEqual([]);
});

test("--json prints the server's answer, and an agent's text cannot steer the terminal", async () => {
  const content = 'safe\x1b[2K\r\x9b\u202eevil\n';
  const { id } = await propose('write_note', { path: 'Odd', content, reason: 'why\u2066' });
  const [plain, json] = [
    await run(env, ['proposals', 'show', id]),
    await run(env, ['proposals', 'show', id, '--json']),
  ];
  expect(plain.stdout).toContain('+safe<U+001B>[2K<U+000D><U+009B><U+202E>evil\n');
  expect(plain.stdout + json.stdout).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(json.stdout)).toEqual((await lettuce.admin('GET', `/proposals/${id}`)).body);
});

test('review accepts, rejects, skips, goes back, refreshes and overrides a lock', async () => {
  lettuce.save({ 'Stale.md': 'a\nb\nc\n', 'Held.md': 'old\n' });
  await rewrite('Later', 'later\n');
  await rewrite('No', 'no\n');
  await rewrite('Stale', 'A\nb\nc\n');
  await rewrite('Held', 'new\n');
  await rewrite('Left', 'left\n');
  lettuce.save({ 'Stale.md': 'a\nb\nC\n' });
  await lettuce.admin('PUT', '/locks', { path: 'Held.md' });

  const answers = ['s', 'r', 'k', 'y', 'a', 'f', 'a', 'o'];
  const { code, stdout } = await run(env, ['review'], { input: `${answers.join('\n')}\n` });

  expect(stdout.match(/^\(\d.*(?=\s\s\[r\])/gm)).toEqual([
    '(1 of 5)  [a] accept',
    '(2 of 5)  [a] accept',
    '(3 of 5)  [f] refresh',
    '(1 of 5)  [a] accept',
    '(3 of 5)  [f] refresh',
    '(3 of 5)  [f] refresh',
    '(3 of 5)  [a] accept',
    '(4 of 5)  [o] override',
    '(5 of 5)  [a] accept',
  ]);
  expect(stdout).toContain('Stale: the note has changed since this was proposed (contentDrifted).');
  expect(stdout).toMatch(/3 accepted, 1 rejected, 1 left for later\.\n$/);
  expect(code).toBe(0);
  expect(['Later.md', 'Stale.md', 'Held.md'].map((name) => lettuce.read(name))).toEqual([
    'later\n',
    'A\nb\nC\n',
    'new\n',
  ]);
});

test('review copes with a save and a withdrawal that come while it waits', async () => {
  lettuce.save({ 'Busy.md': 'old\n' });
  await rewrite('Busy', 'theirs\n');
  const withdrawn = await rewrite('Gone', 'text\n');
  const review = launch(env, ['review']);
  await review.shows('(1 of 2)');
  lettuce.save({ 'Busy.md': 'mine\n' });
  await lettuce.tool(agent, 'withdraw_proposal', { id: withdrawn.id });
  review.stdin.end('a\ns\n');

  expect(await review.ended).toBe(0);
  expect(review.stdout).toMatch(/^contentDrifted: .*\[f\] refresh.*was withdrawn or resolved/ms);
  expect(lettuce.read('Busy.md')).toBe('mine\n');
});

test('a changeset is shown file by file, with what it loses, and accepted whole', async () => {
  const cafe = 'Café.md'.normalize('NFD');
  lettuce.save({ [cafe]: 'Good tea.\nRude staff.\n', 'Tea.md': 'Teas:\n' });
  const changes = [
    { tool: 'append_to_note', arguments: { path: 'Tea', content: 'Good tea.' } },
    { tool: 'delete_note', arguments: { path: cafe, redirectTo: 'Tea' } },
  ];
  const { id, short } = await propose('apply_changes', { changes, reason: 'Merge' });
  const summary = `changeset: Edits Tea.md, deletes ${cafe} (its links go to Tea.md)`;
  const deletion = `delete ${cafe}
@@ -1,2 +0,0 @@
-Good tea.
-Rude staff.
Moved to Tea.md: old line 1
Lost: text in old line 2`;
  await expectTranscript(
    env,
    `
$ lettuce proposals list
ID        AGENT  FILED     CHANGE
${short}  agent  just now  ${summary}

1 proposal waiting.
$ lettuce proposals show ${short}
${summary}
${id} by agent, just now, with apply_changes
Reason: Merge

FILE … CHANGE
modify Tea.md … +1
delete ${cafe}  -2, loses text

modify Tea.md
@@ -1,1 +1,2 @@
 Teas:
+Good tea.
Moved from ${cafe}: new line 2

${deletion}

Text is lost. No note of this changeset keeps 1 passage:
  ${cafe}, line 2
  > Rude staff.
$ lettuce proposals show ${short} --file Café.md
${deletion}
$ lettuce proposals accept ${short}
Accepted ${short}: 2 files`,
  );
});

test('review pages through a large changeset, and says why another is stale', async () => {
  const notes = Array.from({ length: 22 }, (_, n) => [`Box/${n + 10}.md`, '']);
  lettuce.save({ ...Object.fromEntries(notes), 'Copy.md': '', 'Original.md': '' });
  await propose('move_note', { path: 'Box/', newPath: 'Crate/' });
  await propose('delete_note', { path: 'Copy', redirectTo: 'Original' });
  lettuce.save({ 'Original.md': null });

  const { stdout } = await run(env, ['review'], { input: 'm\na\nq\n' });

  expect(stdout).toMatch(
    /Box\/29\.md.*2 more files not shown.*\[m\] more.*Box\/31\.md.*: 22 files\n/s,
  );
  expect(stdout).toContain('Copy.md: its links were to go to Original.md, which is gone');
  expect(lettuce.read('Crate/31.md')).toBe('');
});

test('a key is made, rotated and revoked', async () => {
  const statusWith = async ({ stdout }: { stdout: string }) =>
    (await lettuce.tool(stdout.trim(), 'list_tags', {})).status;
  const first = await run(env, ['keys', 'create', 'night owl', '--mode', 'read']);
  expect(await statusWith(first)).toBe(200);
  const second = await run(env, ['keys', 'rotate', 'night owl']);
  expect([await statusWith(first), await statusWith(second)]).toEqual([401, 200]);
  expect((await run(env, ['keys', 'list'])).stdout).toMatch(/^night owl +read +just now$/m);
  await expectTranscript(
    env,
    `
$ lettuce keys revoke "night owl"
Revoked the key for night owl.
$ lettuce keys create bot --mode root
! error: option '--mode <mode>' argument 'root' is invalid. Allowed choices are read, propose, write.
! Add --help to see the usage.
[exit 2]`,
  );
  expect(await statusWith(second)).toBe(401);
});

describe('folder rules', () => {
  const inVault = (name: string) => path.join(lettuce.vault, name);
  const reading = async (key: string, note: string) =>
    (await lettuce.tool(key, 'read_note', { path: note })).status;

  test('are set with a key, merged by an edit, and removed', async () => {
    const cafe = 'Café a=b'.normalize('NFD');
    lettuce.save({ 'Private/Me.md': '', [`${cafe}/Menu.md`]: '', 'Drop\u202e/Box.md': '' });
    const folders = ['--folder', 'private/=hidden', '--folder', 'Café a=b=hidden'];
    const key = (await run(env, ['keys', 'create', 'fenced', ...folders])).stdout.trim();
    expect([await reading(key, 'Private/Me'), await reading(key, `${cafe}/Menu`)]).toEqual([
      403, 403,
    ]);
    await expectTranscript(
      env,
      `
$ lettuce keys edit Fenced --mode read --folder "café a=b/=propose" --folder Drop\u202e=write
fenced is now a read key, with Private=hidden, ${cafe}=propose, Drop<U+202E>=write.
$ lettuce keys edit fenced --folder Private=secret
! wrongUsage: --folder takes FOLDER=ACCESS, such as Journal=hidden, not "Private=secret".
! ACCESS is one of hidden, read, propose, write. The whole vault is /.
[exit 2]
$ lettuce keys edit fenced --folder Privat=read
! invalidArguments: There is no folder "Privat".
! Folders with similar names: Private
[exit 1]
$ lettuce keys edit fenced --remove-rule Privat
! invalidArguments: fenced has no rule for "Privat".
! …
[exit 1]`,
    );
    fs.rmSync(inVault('Drop\u202e'), { recursive: true });
    await expectTranscript(
      env,
      `
$ lettuce keys edit fenced --remove-rule Private
! invalidArguments: fenced has a rule for "Drop<U+202E>", and that folder is gone.
! Put the folder back, or remove its rule with \`lettuce keys edit --remove-rule\`.
[exit 1]
$ lettuce keys edit fenced --remove-rule private/ --remove-rule Drop\u202e
fenced is now a read key, with ${cafe}=propose.`,
    );
    expect(await reading(key, 'Private/Me')).toBe(200);
  });

  test('a suspended key is reported, and stays so until its missing folder is named', async () => {
    lettuce.save({ 'Journal/Monday.md': '', 'Work/Plan.md': '' });
    const key = await lettuce.key('diarist', 'propose', { Journal: 'hidden' });
    fs.renameSync(inVault('Journal'), inVault('Diary'));
    fs.mkdirSync(inVault('Journal'));

    expect((await run(env, ['status'])).stdout).toMatch(/diarist is suspended.*Journal/);
    expect((await run(env, ['keys', 'list'])).stdout).toMatch(
      /^diarist +propose +just now +Journal=hidden \(missing\)$.*^diarist is suspended/ms,
    );
    expect(JSON.parse((await run(env, ['keys', 'list', '--json'])).stdout).keys).toContainEqual(
      expect.objectContaining({ label: 'diarist', missingFolders: ['Journal'] }),
    );
    await expectTranscript(
      env,
      `
$ lettuce keys edit diarist --folder Work=write
! invalidArguments: Say what becomes of the rule for Journal too.
! diarist is suspended. Renamed, moved or deleted: Journal
! Put the folder back, or give \`lettuce keys edit\` one of these:
!   --remove-rule OLD --folder NEW=ACCESS  if it has a new name
!   --remove-rule OLD                      if it is gone for good
!   --folder OLD=ACCESS                    if a new folder has taken its place
[exit 1]
$ lettuce keys edit diarist --mode write
diarist is now a write key, with Journal=hidden.
! diarist is suspended. Renamed, moved or deleted: Journal
! …
! …
! …
! …
$ lettuce keys edit diarist --folder Journal=hidden --folder Diary=hidden
diarist is now a write key, with Journal=hidden, Diary=hidden.`,
    );
    expect([await reading(key, 'Work/Plan'), await reading(key, 'Diary/Monday')]).toEqual([
      200, 403,
    ]);
  });

  test('connect sets them on a new key, and adds to those of a key that it rotates', async () => {
    lettuce.save({ 'Open/Door.md': '' });
    const connect = async (...flags: string[]) =>
      JSON.parse((await run(env, ['connect', 'codex', '--json', ...flags])).stdout);
    const first = await connect('--folder', '/=hidden');
    expect((await connect('--rotate', '--folder', 'Shut=read')).error.code).toBe(
      'invalidArguments',
    );
    expect(await reading(first.token, 'Open/Door')).toBe(403);
    const second = await connect('--rotate', '--folder', 'Open=read');
    expect(second.rules).toEqual(listed({ '/': 'hidden', Open: 'read' }));
    expect(await reading(second.token, 'Open/Door')).toBe(200);
  });

  test('a move out of a hidden folder comes with a warning', async () => {
    lettuce.save({ 'Safe/Pin.md': '' });
    await lettuce.key('outsider', 'read', { Safe: 'hidden' });
    const { short } = await propose('move_note', { path: 'Safe/Pin', newPath: 'Pin' });
    expect((await run(env, ['proposals', 'show', short])).stdout).toContain(
      'Accepting shows a moved file to 1 key that cannot see it now: outsider\n',
    );
    const { code, stderr } = await run(env, ['proposals', 'accept', short]);
    expect([code, stderr]).toEqual([
      0,
      `${short} Accepting shows a moved file to 1 key that cannot see it now: outsider\n`,
    ]);
  });
});

test('a schedule is set, listed and removed', () =>
  expectTranscript(
    env,
    `
$ lettuce schedule set agent --cron "0 7 * * *" --timezone Europe/Lisbon
The proposals of agent are reconciled at 0 7 * * * (Europe/Lisbon), next in …
$ lettuce schedule set agent --every 4h --on-conflict withdraw
The proposals of agent are reconciled every 4h, next in 4 hours.
$ lettuce schedule list
AGENT  RECONCILED  ON CONFLICT  LAST   NEXT
agent  every 4h    withdraw     never  in 4 hours
$ lettuce schedule set agent
! error: give --every or --cron
! Add --help to see the usage.
[exit 2]
$ lettuce schedule remove .
! keyNotFound: No key is labelled ".".
[exit 1]
$ lettuce schedule remove agent
agent has no schedule now.
$ lettuce schedule list
There are no schedules.`,
  ));

test('a hosted client and a QR code need a public address', async () => {
  for (const args of [
    ['connect', 'claude-ai'],
    ['open', '--qr'],
  ]) {
    const stderr = expect.stringContaining('LETTUCE_PUBLIC_URL');
    expect(await run(env, args)).toEqual({ code: 2, stdout: '', stderr });
  }
});

describe('connect', () => {
  test('prints a working key, and replaces one only when asked', async () => {
    const { stdout } = await run(env, ['connect', 'claude-code']);
    const [, url, key] = /^claude mcp add --transport http lettuce (\S+) .*Bearer (\S+)"/.exec(
      stdout,
    )!;
    expect(url).toBe(`${lettuce.url}/mcp`);
    expect(await run(env, ['connect', 'claude-code'])).toMatchObject({ code: 1, stdout: '' });
    expect((await lettuce.tool(key!, 'list_tags', {})).status).toBe(200);
    expect((await run(env, ['connect', 'claude-code', '--rotate'])).stdout).toMatch(
      /^claude mcp remove --scope user lettuce\nclaude mcp add .* --scope user$/m,
    );
    expect((await lettuce.tool(key!, 'list_tags', {})).status).toBe(401);
  });

  test('--write makes no key for a broken file, and merges into a sound one', async () => {
    const file = path.join(env.HOME, '.cursor/mcp.json');
    const dotfile = path.join(env.HOME, 'dotfile.json');
    const original = '{\n  // mine\n  "mcpServers": {\n    "other": { "url": "x" }\n  }\n}\n';
    fs.mkdirSync(path.dirname(file));
    fs.symlinkSync(dotfile, file);
    fs.writeFileSync(dotfile, original.slice(0, -2));
    await expectTranscript(
      env,
      `
$ lettuce connect cursor --write
! unusableFile: ${file} cannot be changed: line 6 is not valid JSON (CloseBraceExpected).
! It is as it was. Put that right, or leave out --write and edit it yourself.
[exit 1]`,
    );
    fs.writeFileSync(dotfile, original);
    await expectTranscript(
      env,
      `
$ lettuce connect cursor --write
Added Lettuce to ${file}. Restart cursor to pick it up.
Its entry "lettuce" leads to ${lettuce.vault}.
The file as it was is in ${dotfile}.bak.`,
    );
    const written = fs.readFileSync(dotfile, 'utf8');
    expect(written).toMatch(/\/\/ mine.*"other": \{ "url": "x" \}/s);
    expect((await lettuce.tool(/Bearer (\S+)"/.exec(written)![1]!, 'list_tags', {})).status).toBe(
      200,
    );
    expect(fs.readFileSync(`${dotfile}.bak`, 'utf8')).toBe(original);
  });

  test("--write leaves another vault's entry alone, and finds its own again", async () => {
    const file = path.join(env.HOME, '.config/Claude/claude_desktop_config.json');
    const other = { env: { LETTUCE_URL: lettuce.url, LETTUCE_VAULT_ID: 'another' } };
    const bin = path.join(env.HOME, 'bin');
    for (const folder of [bin, path.dirname(file)]) fs.mkdirSync(folder, { recursive: true });
    fs.symlinkSync(process.execPath, `${bin}/node`);
    fs.writeFileSync(file, JSON.stringify({ mcpServers: { lettuce: other } }));
    const own = { ...env, PATH: `${path.dirname(process.execPath)}:${bin}` };
    const connect = async (...flags: string[]) => {
      await run(own, ['connect', 'claude-desktop', '--write', ...flags]);
      return JSON.parse(fs.readFileSync(file, 'utf8')).mcpServers;
    };

    await connect();
    await connect('--rotate');
    const servers = await connect('--label', 'second', '--name', 'garden');

    expect(Object.keys(servers).sort()).toEqual(['garden', 'lettuce', 'lettuce-vault']);
    expect(servers.lettuce).toEqual(other);
    expect(servers['lettuce-vault'].command).toBe(`${bin}/node`);
    const key = servers['lettuce-vault'].env.LETTUCE_KEY;
    expect((await lettuce.tool(key, 'list_tags', {})).status).toBe(200);
  });

  test('under WSL, gives Claude Desktop an entry to paste', async () => {
    const wsl = { ...env, WSL_DISTRO_NAME: 'Debian', XDG_CONFIG_HOME: `${env.HOME}/unused` };
    const { stdout } = await run(wsl, ['connect', 'claude-desktop', '--write', '--label', 'wsl']);
    expect(JSON.parse(stdout).mcpServers.lettuce).toMatchObject({
      command: 'wsl.exe',
      args: expect.arrayContaining(['Debian', 'mcp']),
      env: { WSLENV: 'LETTUCE_URL:LETTUCE_KEY' },
    });
    expect(fs.existsSync(wsl.XDG_CONFIG_HOME)).toBe(false);
  });

  test.each([
    ['gemini', /^gemini mcp add --scope user .* garden http/],
    ['codex', /^\[mcp_servers.garden]\n.*\nhttp_headers = { Authorization = "Bearer \S+" }\n$/],
  ])('sets %s up for every folder and shell, and names the vault', async (client, pattern) => {
    const { stdout, stderr } = await run(env, ['connect', client, '--name', 'garden', '--rotate']);
    expect([stdout, stderr]).toEqual([
      expect.stringMatching(pattern),
      expect.stringContaining(lettuce.vault),
    ]);
  });
});

test('status --json counts the proposals that wait', async () => {
  const { total } = (await lettuce.admin('GET', '/proposals')).body;
  const { stdout } = await run(env, ['status', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ status: 'ok', waiting: total });
});
