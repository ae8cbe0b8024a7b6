// What is handed to sandbox-exec or to a client on macOS. There, run.spec.ts tries the result.
import path from 'node:path';
import { saveFiles } from '../system/files';
import { execFileSync } from 'node:child_process';
import { scratch } from './terminal';

const SEATBELT = path.resolve(__dirname, '../../dist/apps/cli/src/run/walls/seatbelt.js');

/** In a process of its own, for a home of its own. */
function confine(line: string, files: Record<string, string> = {}) {
  const home = scratch();
  saveFiles(home, { 'copies/mine/a.md': '', 'copies/other/a.md': '', ...files });
  const plan = {
    copy: `${home}/copies/mine`,
    hidden: ['/my "vault"', `${home}/copies`],
    unshared: [],
    standIns: [],
    snapshots: [],
  };
  const call = `require(${JSON.stringify(SEATBELT)}).seatbelt(...${JSON.stringify([plan, line.split(' ')])})`;
  const options = { env: { HOME: home }, encoding: 'utf8', stdio: 'pipe' } as const;
  const answer = execFileSync(process.execPath, ['-p', `JSON.stringify(${call})`], options);
  return JSON.parse(answer.replaceAll(home, '~'));
}

test.each(['claude', 'codex --no-daemon --yolo'])(
  '`%s` has no sandbox on, and is wrapped',
  (line) => {
    const { wrapper, argv } = confine(line);
    expect([wrapper[0], argv]).toEqual(['/usr/bin/sandbox-exec', line.split(' ')]);
    expect(wrapper[2]).toContain(
      String.raw`file-write* (subpath "/my \"vault\"") (subpath "~/copies"))`,
    );
    expect(wrapper[2]).toContain('(allow file-read* file-write* (subpath "~/copies/mine"))');
  },
);

test("Claude Code's sandbox is denied the vault and the other copies, and cannot be left", () => {
  const { wrapper, argv } = confine('claude', {
    '.claude/settings.json': '{"sandbox": {"enabled": true}}',
  });
  expect([wrapper, argv[1]]).toEqual([[], '--settings']);
  expect(JSON.parse(argv[2])).toEqual({
    permissions: {
      deny: ['/my "vault"', '~/copies/other'].flatMap((each) => [
        `Read(/${each}/**)`,
        `Edit(/${each}/**)`,
      ]),
    },
    sandbox: { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false },
  });
});

test("Codex's sandbox stays read-only if it was, and a flag that would override it is refused", () => {
  const { wrapper, argv } = confine('codex', {
    '.codex/config.toml': 'sandbox_mode = "read-only"',
  });
  expect(wrapper).toEqual([]);
  expect(argv).toContain('--no-daemon');
  expect(argv[4]).toMatch(/extends = ":read-only".*"~\/copies\/other" = \{ "\." = "deny" \}/);
  expect(() => confine('codex --sandbox workspace-write')).toThrow('--sandbox would override');
});

test('the denials are not lost to a later -c, or to commands that Claude Code excludes', () => {
  expect(confine('codex exec -c model=x').argv.slice(1, 5)).toEqual([
    '--no-daemon',
    'exec',
    '-c',
    'default_permissions="lettuce-run"',
  ]);
  const sandbox = { enabled: true, excludedCommands: ['git'] };
  expect(() => confine('claude', { '.claude/settings.json': JSON.stringify({ sandbox }) })).toThrow(
    'run outside it',
  );
});
