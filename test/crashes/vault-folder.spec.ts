import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { removeFolderInUse, saveFiles } from '../system/files';
import { bodyOf, clientOf, codeOf } from '../system/lettuce';
import { CLI, eventually, freePort, scratchFolder } from '../system/processes';
import { type Rig, startRig } from './rig';

describe('while Lettuce runs', () => {
  let rig: Rig;
  beforeAll(async () => {
    rig = await startRig({ files: { 'Note.md': 'radish\n' } });
  });
  afterAll(() => rig?.close());

  const propose = (content: string) =>
    rig.propose(rig.proposer, 'append_to_note', { path: 'Note.md', content });
  const search = (query: string) => rig.tool(rig.proposer, 'search_notes', { query });

  test.each([
    ['vanishes', false],
    ['gives way to a bare mount point', true],
  ])('a vault that %s is not taken for an empty one, and may come back', async (name, bare) => {
    const id = await propose(`${name}\n`);
    fs.renameSync(rig.vault, `${rig.vault}-away`);
    if (bare) fs.mkdirSync(rig.vault);
    const answers = [
      await rig.admin('POST', '/reconcile', { onConflict: 'withdraw' }),
      await rig.accept(id),
      await rig.tool(rig.writer, 'write_note', { path: 'Never.md', content: 'never' }),
      await rig.tool(rig.proposer, 'read_note', { path: 'Note.md' }),
      await rig.tool(rig.proposer, 'list_my_proposals'),
      await rig.admin('GET', '/proposals'),
      await search('radish'),
    ];
    // Time for the watcher and the tidying to do harm.
    await sleep(700);
    const health = await rig.health();
    const inItsPlace = fs.existsSync(rig.vault) && fs.readdirSync(rig.vault);
    fs.rmSync(rig.vault, { recursive: true, force: true });
    fs.renameSync(`${rig.vault}-away`, rig.vault);

    expect(answers.map(codeOf)).toEqual(answers.map(() => '503 unavailable'));
    expect(health).toMatchObject({ status: 503, body: { worker: 'up' } });
    expect(health.body.problems.join()).toContain('folder is missing');
    expect(inItsPlace).toEqual(bare && []);
    await rig.ready();
    bodyOf(await rig.accept(id));
    expect(rig.read('Note.md')).toContain(name);
    expect(rig.notes()).not.toHaveProperty(['Never.md']);
    expect((await search('radish')).body.total).toBe(1);
    rig.save({ 'Saved.md': `saved${bare}` });
    await eventually(async () => expect((await search(`saved${bare}`)).body.total).toBe(1));
  });

  test('a worker that starts on a bare mount point waits for the vault', async () => {
    await rig.worker.end();
    fs.renameSync(rig.vault, `${rig.vault}-away`);
    fs.mkdirSync(rig.vault);
    rig.worker = rig.start('worker');

    await eventually(() => expect(rig.worker.output()).toContain('folder is missing'));
    expect(codeOf(await rig.append('Note.md', 'never\n'))).toBe('503 unavailable');
    expect(fs.readdirSync(rig.vault)).toEqual([]);
    fs.renameSync(`${rig.vault}-away`, rig.vault);
    await rig.ready();
    expect((await search('radish')).body.total).toBe(1);
  });

  test("another vault's gateway cannot write here through this state folder", async () => {
    const other = `${rig.vault}-other`;
    saveFiles(other, { 'Note.md': 'other\n' });
    const port = await freePort();
    const gateway = rig.start('gateway', { LETTUCE_VAULT: other, LETTUCE_PORT: String(port) });
    const client = clientOf(`http://127.0.0.1:${port}`);

    await eventually(async () => {
      const { status, body } = await client.http('GET', '/health');
      expect([status, body.problems]).toEqual([503, [expect.stringContaining('different vaults')]]);
    });
    const answer = await client.tool(rig.writer, 'write_note', { path: 'Note', content: 'wrong' });
    await gateway.end();

    expect(codeOf(answer)).toBe('503 unavailable');
    expect(rig.read('Note.md')).toContain('radish');
  });

  test('deleting .lettuce drops the proposals, and nothing else', async () => {
    const id = await propose('dropped\n');
    bodyOf(await rig.append('Note.md', 'kept\n'));
    await removeFolderInUse(`${rig.vault}/.lettuce`);

    expect(bodyOf(await rig.admin('GET', '/proposals')).total).toBe(0);
    expect(codeOf(await rig.accept(id))).toBe('404 proposalNotFound');
    bodyOf(await rig.accept(await propose('afterwards\n')));
    expect(rig.read('Note.md')).toMatch(/kept\nafterwards\n$/);
    expect(rig.read('.lettuce/.gitignore')).toBe('*\n');
    expect(await rig.health()).toMatchObject({ status: 200, body: { problems: [] } });
  });
});

describe('at start-up', () => {
  let folder: string;
  beforeEach(() => {
    folder = scratchFolder();
    saveFiles(folder, { 'vault/Note.md': 'text\n' });
  });
  afterEach(() => {
    fs.chmodSync(`${folder}/vault`, 0o755);
    fs.rmSync(folder, { recursive: true });
  });

  function start(role: string, user = {}) {
    const env = {
      XDG_STATE_HOME: `${folder}/home`,
      LETTUCE_VAULT: `${folder}/vault`,
      LETTUCE_STATE_DIR: `${folder}/state`,
      REDIS_URL: `unix://${folder}/none.sock`,
    };
    return spawnSync(process.execPath, [CLI, role], {
      env,
      encoding: 'utf8',
      timeout: 40_000,
      ...user,
    });
  }

  test.each(['worker', 'gateway'])('the %s leaves state from a newer version alone', (role) => {
    const state = '{"format":999,"vaultId":"x"}';
    saveFiles(folder, { 'state/state.json': state });
    const { status, stderr } = start(role);
    expect([status, stderr]).toEqual([78, expect.stringMatching(/newer version.*Upgrade Lettuce/)]);
    expect(fs.readFileSync(`${folder}/state/state.json`, 'utf8')).toBe(state);
  });

  // Root may write anywhere. Another user can stand in only if the checkout is open to others.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
  const canRun = spawnSync(process.execPath, [CLI, '--version'], user).status === 0;
  (canRun ? test : test.skip)('the worker says what to do about a read-only vault', () => {
    fs.chmodSync(folder, 0o777);
    fs.chmodSync(`${folder}/vault`, 0o555);
    const { status, stderr } = start('worker', user);
    expect([status, stderr]).toEqual([
      78,
      expect.stringMatching(/Cannot write in the vault.*run it as/),
    ]);
  });
});
