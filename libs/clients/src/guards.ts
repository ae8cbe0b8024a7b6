// A guard is the settings that keep a client's own file and shell tools out of the vault, so that
// it must go through Lettuce. It holds no key, and names no folder inside the vault.
import { DEFAULT_NAME, type Client } from './clients';
import { shellWord } from './entries';
import type { Setting } from './settings';

export interface Guarded {
  vault: string;
  /** The state folder and Redis's socket. */
  privatePaths: string[];
  /**
   * The folder of the working copies, since another key's copy may show what this key hides. Only
   * the settings in the vault close it, so that the client can still work in its own copy.
   */
  copies: string;
  /** What the client calls the server. */
  name?: string;
}

export interface Guard {
  /** A file in the person's home starts with `~/`. */
  settings: Setting[];
  /** What the guard needs, and what it leaves open. */
  limits: string;
}

/** Claude Desktop has no guard, as it has no file or shell tools of its own. */
export function clientGuard(client: Client, guarded: Guarded): Guard | undefined {
  return GUARDS[client]?.({ ...guarded, name: guarded.name ?? DEFAULT_NAME });
}

const GUARDS: Partial<Record<Client, (guarded: Required<Guarded>) => Guard>> = {
  'claude-code': claudeCodeGuard,
  codex: codexGuard,
  gemini: geminiGuard,
  opencode: opencodeGuard,
  cursor: cursorGuard,
  vscode: vscodeGuard,
};

/** The rules that close these folders to Claude Code's file tools and to its sandbox. */
export function claudeDenials(folders: string[]): string[] {
  // It cannot escape `?` or a backslash. An unescaped `?` matches either.
  const escape = (path: string): string => path.replaceAll('\\', '?').replace(/[*[\]]/g, '\\$&');
  const patterns = folders.map((path) => `/${escape(path)}/**`);
  return patterns.flatMap((pattern) => [`Read(${pattern})`, `Edit(${pattern})`]);
}

/** The `filesystem` table of a Codex permission profile that closes these paths. */
export function codexDenials(paths: string[]): object {
  // As `path = "deny"`, a path with brackets or a star in it would be taken for a pattern.
  return Object.fromEntries(paths.map((path) => [path, { '.': 'deny' }]));
}

function claudeCodeGuard({ vault, privatePaths, copies, name }: Required<Guarded>): Guard {
  const [user, local] = ['~/.claude/settings.json', `${vault}/.claude/settings.local.json`];
  const rules = claudeDenials([vault, ...privatePaths]);
  const shells = ['Bash', 'Monitor', 'PowerShell'];
  const advise = `echo "${ADVICE}"`;
  const refuseInSubfolder = `case "$CLAUDE_PROJECT_DIR" in ${shellWord(vault)}/?*) ${advise} >&2; exit 2;; esac`;
  const hook = (command: string): object => ({ hooks: [{ type: 'command', command }] });
  return {
    settings: [
      ...items(user, ['permissions', 'allow'], [`mcp__${name}`]),
      ...items(user, ['permissions', 'deny'], rules),
      // Started in a subfolder, it does not read the vault's settings, which close the shell.
      ...items(
        user,
        ['hooks', 'PreToolUse'],
        [{ matcher: shells.join('|'), ...hook(refuseInSubfolder) }],
      ),
      // The rules alone do not stop `grep -r` or a script. The sandbox applies them to those too.
      ...values(local, ['sandbox'], {
        enabled: true,
        failIfUnavailable: true,
        allowUnsandboxedCommands: false,
      }),
      // The sandbox leaves the vault readable if its path has certain punctuation in it.
      ...items(local, ['permissions', 'deny'], [...shells, ...claudeDenials([copies])]),
      // A hook, since it loads no instructions from a folder that it may not read.
      ...items(local, ['hooks', 'SessionStart'], [hook(advise)]),
    ],
    limits:
      'Started outside the vault, its shell can still reach the notes. ' +
      'On Linux its sandbox needs bubblewrap and socat.',
  };
}

function codexGuard({ vault, privatePaths, copies }: Required<Guarded>): Guard {
  const [user, file] = ['~/.codex/config.toml', `${vault}/.codex/config.toml`];
  const denied = codexDenials([vault, ...privatePaths, copies]);
  return {
    settings: [
      ...values(file, [], {
        default_permissions: 'lettuce',
        // It would override the permissions.
        sandbox_mode: undefined,
        // Codex does not start if it is denied an AGENTS.md that it wants to read.
        project_doc_max_bytes: 0,
      }),
      { file, path: ['developer_instructions'], kind: 'lines', value: ADVICE },
      ...values(file, ['permissions', 'lettuce'], { extends: ':workspace' }),
      ...values(file, ['permissions', 'lettuce', 'filesystem'], denied),
      // So that it finds the vault's settings from a subfolder. `.git` is its own default.
      { file: user, path: ['project_root_markers'], kind: 'default', value: ['.git', '.lettuce'] },
      // Codex ignores the settings in a folder that it does not trust.
      ...values(user, ['projects', vault], { trust_level: 'trusted' }),
    ],
    limits:
      'Start it inside the vault, and without --sandbox or --yolo: otherwise it is not guarded. ' +
      'If it asks to change a note with its own tools, say no.',
  };
}

function geminiGuard({ vault }: Required<Guarded>): Guard {
  const file = `${vault}/.gemini/settings.json`;
  const tools = [
    ...['run_shell_command', 'read_file', 'read_many_files', 'write_file', 'replace'],
    ...['glob', 'grep_search', 'list_directory'],
  ];
  return {
    settings: [
      // Not a policy, since Gemini CLI takes those only for all of a person's folders at once.
      ...items(file, ['tools', 'exclude'], tools),
      // The tree would give the model the names of hidden notes.
      ...values(file, ['context'], { includeDirectoryTree: false }),
      ...items(file, ['context', 'includeDirectories'], ['.gemini/lettuce']),
      ...values(file, ['context'], { loadMemoryFromIncludeDirectories: true }),
      lines(`${vault}/.gemini/lettuce/GEMINI.md`, ADVICE),
      // In a folder that it does not trust, it ignores the settings and uses no MCP server.
      ...values('~/.gemini/trustedFolders.json', [], { [vault]: 'TRUST_FOLDER' }),
    ],
    limits: "Start it in the vault's top folder: elsewhere it is not guarded.",
  };
}

function opencodeGuard({ vault }: Required<Guarded>): Guard {
  const file = `${vault}/opencode.json`;
  // Whole tools, since a rule for a path does not stop its `grep`.
  const tools = ['edit', 'bash', 'read', 'grep', 'glob', 'list', 'external_directory'];
  // The last rule that matches wins, and one that the person also has keeps its place, which may be
  // before their `"*": "allow"`. So each tool is denied again, by a pattern that they will not have.
  const rules = [...tools, ...tools.map((tool) => `${tool.slice(0, -1)}?`)];
  return {
    settings: [
      ...values(file, ['permission'], Object.fromEntries(rules.map((rule) => [rule, 'deny']))),
      ...items(file, ['instructions'], ['.agents/lettuce.md']),
      lines(`${vault}/.agents/lettuce.md`, ADVICE),
    ],
    limits:
      'Start it inside the vault: elsewhere it is not guarded. ' +
      'Permissions that you have given to one of its agents override the guard.',
  };
}

function cursorGuard({ vault, name }: Required<Guarded>): Guard {
  const file = `${vault}/.cursor/cli.json`;
  return {
    settings: [
      lines(`${vault}/.cursorignore`, '/*\n!/.cursor'),
      ...items(file, ['permissions', 'allow'], [`Mcp(${name}:*)`]),
      ...items(file, ['permissions', 'deny'], ['Shell(*)', 'Read(**)', 'Write(**)']),
      lines(`${vault}/.cursor/rules/lettuce.mdc`, `---\nalwaysApply: true\n---\n${ADVICE}`),
    ],
    limits:
      "In Cursor's editor, the agent's terminal commands can still read and change the vault, " +
      'and read the admin token. Do not let them run unasked.',
  };
}

function vscodeGuard({ vault, privatePaths, copies }: Required<Guarded>): Guard {
  const file = `${vault}/.vscode/settings.json`;
  const sandbox = ['linux', 'mac'].flatMap((system) =>
    ['denyRead', 'denyWrite'].flatMap((rule) =>
      items(
        file,
        [`chat.agent.sandbox.fileSystem.${system}`, rule],
        [vault, ...privatePaths, copies],
      ),
    ),
  );
  return {
    settings: [
      ...values(file, [], {
        'chat.agent.sandbox.enabled': 'on',
        'chat.agent.sandbox.allowUnsandboxedCommands': false,
      }),
      ...sandbox,
      ...values(file, ['chat.tools.edits.autoApprove'], { '**/*': false }),
      lines(`${vault}/.github/copilot-instructions.md`, ADVICE),
    ],
    limits:
      "VS Code's agent can still read every note with its own file tools, hidden ones included, " +
      'and change one if you approve. Untick its built-in tools in the chat.',
  };
}

const ADVICE =
  'This folder is a vault that Lettuce serves. Your own file and shell tools are closed here on ' +
  "purpose, so do not look for a way round. Search, read and change notes with Lettuce's MCP " +
  'tools, and start by reading AGENTS.md or CLAUDE.md with them, if there is one.';

function values(file: string, parent: string[], table: object): Setting[] {
  return Object.entries(table).map(([key, value]: [string, unknown]) => ({
    file,
    path: [...parent, key],
    kind: 'value',
    value,
  }));
}

function items(file: string, path: string[], list: unknown[]): Setting[] {
  return list.map((value) => ({ file, path, kind: 'item', value }));
}

function lines(file: string, value: string): Setting {
  return { file, path: [], kind: 'lines', value };
}
