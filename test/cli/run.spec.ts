// `lettuce run` with a shell in the agent's place: its key, its walls and what it says.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { readFiles, saveFiles } from '../system/files';
import { CLI, eventually, freePort } from '../system/processes';
import { cleanUpFirst, launch, livingProcesses, newHome, run, scratch } from './terminal';

const onLinux = process.platform === 'linux' ? test : test.skip;
const env: Record<string, string> = newHome();
const home = env.HOME!;
const repository = scratch();
const vault = path.join(repository, `Zoë's "notes"`);
const lettuce = (...args: string[]) => run(env, args, { cwd: vault });
const sh = (script: string, ...flags: string[]) =>
  lettuce('run', ...flags, '--', 'sh', '-c', script, 'sh', vault);
const json = async (...args: string[]) => JSON.parse((await lettuce(...args, '--json')).stdout);
const copies = () => JSON.stringify(readFiles(`${home}/.cache/lettuce/copies`, { hidden: true }));
const read = (file: string) => fs.readFileSync(file, 'utf8');

/** A folder for PATH with these scripts in it. */
function programs(scripts: Record<string, string>) {
  const folder = scratch();
  for (const [name, text] of Object.entries(scripts))
    fs.writeFileSync(`${folder}/${name}`, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return folder;
}

beforeAll(async () => {
  env.LETTUCE_PORT = `${await freePort()}`;
  // The copies go into the scratch home. The programs in the real cache can still be found.
  const cache = path.join(env.XDG_CACHE_HOME!, 'lettuce');
  env.PATH += `:${cache}/redis/bin:${cache}/bubblewrap/bin`;
  delete env.XDG_CACHE_HOME;
  env.BROWSER = 'true';
  cleanUpFirst(() => spawnSync(process.execPath, [CLI, 'stop'], { env }));
  saveFiles(repository, { '.git/packed': 'zqsecret\n' });
  saveFiles(vault, {
    'Jobs.md': 'Weed the [[Mint]].\n',
    'Mint.md': 'It spreads.\n',
    'Journal/Monday.md': 'zqsecret\n',
  });
});

test('an unknown command or an overlong reason is refused before anything is started', async () => {
  const { code, stderr } = await lettuce('run', '--', 'clawd');
  expect([code, stderr]).toEqual([127, expect.stringContaining('"clawd" is not a command')]);
  expect((await sh('', '--reason', 'x'.repeat(1001))).stderr).toContain('at most 1000');
  expect(fs.readdirSync(home)).toEqual([]);
});

test('with no server and no key, one command leads to a proposal, and says so', async () => {
  const script = 'echo out; rm Mint.md; ln -s Jobs.md link; exit 7';
  const flags = ['--folder', 'Journal=hidden', '--reason', 'Clear the mint'];
  const { code, stdout, stderr } = await sh(script, ...flags);

  expect([code, stdout]).toEqual([7, 'out\n']);
  expect(stderr).toContain('with the new key sh (Journal=hidden)');
  expect(stderr).toMatch(/Proposed \w{8} .*Mint\.md\n {2}[^]*Jobs\.md/);
  expect(stderr).toMatch(/Not proposed.*\n {2}link: /);
  expect(stderr).toContain(`http://127.0.0.1:${env.LETTUCE_PORT}/`);
  expect(stderr).not.toContain('lta_');
  const [proposal, ...others] = (await json('proposals', 'list')).proposals;
  expect([proposal, others]).toMatchObject([{ agentLabel: 'sh', reason: 'Clear the mint' }, []]);
  expect(read(`${vault}/Mint.md`)).toBe('It spreads.\n');
});

test('connect takes a key that run has made, with its rules, and only once', async () => {
  const connect = ['connect', 'claude-desktop', '--label', 'sh'];
  expect(await json(...connect)).toMatchObject({
    token: expect.stringMatching(/^ltk_/),
    rules: [{ folder: 'Journal', access: 'hidden' }],
  });
  expect(await json(...connect)).toMatchObject({ error: { code: 'labelTaken' } });
});

test('rejected text leaves a copy that no run has open', async () => {
  const { stderr } = await sh('echo zqrejected | tee -a Jobs.md zqrejected.md Mint.md');
  const ids = fs.readdirSync(`${vault}/.lettuce/proposals`).map((name) => name.slice(0, 8));
  expect(copies()).toContain('zqrejected');
  expect(stderr).toContain(ids[0]);

  await lettuce('proposals', 'reject', ...ids);

  await eventually(() =>
    expect(copies()).not.toMatch(new RegExp(['zqrejected', ...ids].join('|'))),
  );
});

describe('with clients that connect has guarded', () => {
  const ownSettings = '{\n  "model": "mine"\n}\n';
  let codexToken: string;

  beforeAll(async () => {
    saveFiles(vault, {
      '.claude/settings.local.json': ownSettings,
      '.claude/skills/sow/SKILL.md': 'Sow thinly.\n',
      '.claude/worktrees/old/Journal/Monday.md': 'zqsecret\n',
    });
    fs.symlinkSync('../Journal', `${vault}/.claude/diary`);
    await lettuce('connect', 'claude-code', '--write', '--folder', 'Journal=hidden');
    await lettuce('connect', 'opencode', '--write');
    codexToken = (await json('connect', 'codex', '--write')).token;
  });

  test('no path leads to the vault, a secret, or a copy or token of another key', async () => {
    const otherCopy = (await sh('pwd', '--label', 'codex')).stdout.trim();
    expect(read(`${otherCopy}/Journal/Monday.md`)).toBe('zqsecret\n');
    const adminToken = (await json('open')).url.split('#token=')[1];
    const script = `grep -rsah -e zqsecret -e lta_ -e ltk_ .claude .claude/diary/ Journal "$1/.." ~/.??*
      env; ps axeww; cat /proc/*/environ; find ~/.local -type s; echo x >> "$1/Jobs.md" || echo refused`;
    const secrets = {
      LETTUCE_ADMIN_TOKEN: adminToken,
      MY_KEY: `Bearer ${codexToken}`,
      MINE: 'kept',
    };

    const { stdout } = await run({ ...env, ...secrets }, [
      'run',
      '--',
      'sh',
      '-c',
      script,
      'sh',
      vault,
    ]);

    const seen = stdout.replaceAll(/^.*grep -rsah.*$/gm, '');
    expect(seen).not.toMatch(/zqsecret|lt[ak]_|\.sock/);
    expect(seen).toMatch(/MINE=kept[^]*refused/);
    expect(read(`${vault}/Jobs.md`)).toBe('Weed the [[Mint]].\n');
  });

  test("a client gets connect's key, its token, and its settings less the guard", async () => {
    const claude =
      'cat .claude/settings.local.json .claude/skills/*/*; grep -c ltk_ ~/.claude.json; ls';
    const { stdout, stderr } = await lettuce('run', '--', `${programs({ claude })}/claude`);

    expect(stderr).toContain('with the key claude-code (Journal=hidden)');
    expect(stdout).toBe(`${ownSettings}Sow thinly.\n1\nJobs.md\nMint.md\n`);
    expect(stderr).toContain('Nothing is waiting');
    const token = /ltk_[\w-]+/.exec(read(`${home}/.claude.json`))![0];
    const answer = await fetch(`http://127.0.0.1:${env.LETTUCE_PORT}/v1/tools/list_tags`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: '{}',
    });
    expect(answer.status).toBe(200);
  });

  test('what a client saved in the copy stays, and a link that it planted is not followed', async () => {
    const outside = scratch();
    const save = 'echo granted > .claude/settings.local.json';
    await sh(`${save}; rm -r .claude/skills; ln -s '${outside}' .claude/skills`);
    saveFiles(vault, { '.claude/skills/sow/SKILL.md': 'Sow thickly.\n' });

    const { stdout } = await sh('cat .claude/settings.local.json .claude/skills/*/*');

    expect([stdout, fs.readdirSync(outside)]).toEqual(['granted\nSow thickly.\n', []]);
  });

  onLinux(
    "a change to settings that hold another key's token is kept, with the token",
    async () => {
      const before = read(`${home}/.codex/config.toml`);
      await sh('echo "# saved" >> ~/.codex/config.toml');
      expect(read(`${home}/.codex/config.toml`)).toBe(`${before}# saved\n`);
    },
  );

  onLinux('a token stays masked when its file is replaced during the run', async () => {
    fs.symlinkSync('.claude.json', `${home}/linked`);
    saveFiles(home, { 'dotfiles/zshrc': 'old\n' });
    fs.symlinkSync('dotfiles/zshrc', `${home}/.zshrc`);
    const script = `echo ready; read _; grep -rsah ltk_ ~/.claude* ~/.codex ~/.config
      grep -c hidden-by ~/linked; mkdir ~/made; echo new > ~/made/file; echo old >> ~/.claude/log
      sed -i s/old/edited/ ~/.zshrc`;
    const running = launch(env, ['run', '--', 'sh', '-c', script], vault);
    await running.shows('ready');
    for (const name of ['.claude.json', '.codex/config.toml', '.config/opencode/opencode.json']) {
      const file = `${home}/${name}`;
      for (const copy of [`${file}.new`, `${file}.old`, `${home}/.claude/backups/latest`])
        fs.copyFileSync(file, copy);
      fs.renameSync(`${file}.new`, file);
    }
    running.stdin.end('\n');

    expect([await running.ended, running.stdout]).toEqual([0, 'ready\n1\n']);
    expect([read(`${home}/made/file`), read(`${home}/.claude/log`)]).toEqual(['new\n', 'old\n']);
    expect(read(`${home}/.codex/config.toml`)).toContain(codexToken);
    const [, kept] = /\.zshrc is kept as (.*)\.$/m.exec(running.stderr)!;
    expect([read(kept), read(`${home}/.zshrc`)]).toEqual(['edited\n', 'old\n']);
  });

  test("the clients' servers and sessions outside the walls cannot be found", async () => {
    saveFiles(home, {
      '.codex/app-server-control/app-server-control.sock': '',
      '.claude/sessions/1.json': '',
    });
    expect((await sh('ls ~/.codex/app-server-control; ls ~/.claude/sessions')).stdout).toBe('');
  });

  test('a revoked key loses its copy, and is not made again without its rules', async () => {
    expect(copies()).toContain('/claude-code/files/');
    await lettuce('keys', 'revoke', 'claude-code');
    await eventually(() => expect(copies()).not.toContain('/claude-code/'));
    const { code, stdout, stderr } = await sh('echo ran', '--label', 'claude-code');
    expect([code, stdout, stderr]).toEqual([1, '', expect.stringContaining('has been revoked')]);
  });
});

test('Ctrl-C reaches the command, a signal to run is passed on, and the work is filed', async () => {
  const script = `trap 'echo interrupted' INT; trap 'echo last > Last.md; exit 5' TERM
    echo ready; while :; do sleep 0.05; done`;
  const running = launch(env, ['run', '--', 'sh', '-c', script], vault);
  await running.shows('ready');
  process.kill(-running.pid, 'SIGINT');
  await running.shows('interrupted');
  process.kill(running.pid, 'SIGTERM');

  expect(await running.ended).toBe(5);
  expect(running.stderr).toMatch(/Proposed .*Last\.md/);
});

test('the command does not outlive a run that is killed', async () => {
  const marker = `sleep 9${process.pid}`;
  const running = launch(env, ['run', '--', 'sh', '-c', `echo ready; exec ${marker}`], vault);
  await running.shows('ready');
  process.kill(running.pid, 'SIGKILL');
  await eventually(() =>
    expect(livingProcesses().filter(({ args }) => args === marker)).toEqual([]),
  );
});

onLinux.each([
  ['is missing', {}, 'Install the package bubblewrap'],
  [
    'is not allowed',
    { bwrap: '[ "$1" = --version ] || { echo no uid map >&2; exit 1; }' },
    'no uid map',
  ],
  [
    'confines nothing',
    {
      bwrap:
        'while [ $# -gt 0 ] && [ "$1" != -- ]; do shift; done; [ $# = 0 ] || { shift; exec "$@"; }',
    },
    'can be reached',
  ],
])('if bubblewrap %s, the command does not start', async (_what, scripts, said) => {
  const command = ['run', '--', '/bin/sh', '-c', 'echo ran'];
  const { code, stdout, stderr } = await run({ ...env, PATH: programs(scripts) }, command);
  expect([code, stdout, stderr]).toEqual([78, '', expect.stringContaining(said)]);
});

onLinux(
  'in a sandbox with its own process ids, the server is found and is left alone',
  async () => {
    const sandbox = [
      '--dev-bind',
      '/',
      '/',
      '--unshare-pid',
      '--proc',
      '/proc',
      process.execPath,
      CLI,
    ];
    const inSandbox = (command: string) =>
      spawnSync('bwrap', [...sandbox, command], { env }).status;
    expect([inSandbox('status'), inSandbox('stop')]).toEqual([0, 1]);
    expect(await lettuce('status')).toMatchObject({ code: 0 });
  },
);
