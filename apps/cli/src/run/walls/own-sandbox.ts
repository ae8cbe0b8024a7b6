// Gives a client's own sandbox the denials of the walls. It only ever adds to what the client denies.
import path from 'node:path';
import { claudeDenials, clientOfCommand, codexDenials, tomlValue } from '#clients';
import { settingsPath } from '../../connect/places';
import { SettingsFile } from '../../connect/settings/file';
import { failure, type Failure } from '../../exit-codes';

const CODEX_PROFILES: Record<string, string> = {
  'read-only': ':read-only',
  'workspace-write': ':workspace',
  'danger-full-access': ':danger-full-access',
};

/** The command with the denials among its arguments. Undefined if it has no sandbox on. */
export function withOwnSandbox(
  argv: string[],
  copy: string,
  denied: string[],
): string[] | undefined {
  const client = clientOfCommand(argv.slice(0, 1));
  if (client === 'claude-code') return claudeCode(argv, copy, denied);
  return client === 'codex' ? codex(argv, copy, denied) : undefined;
}

function claudeCode(argv: string[], copy: string, denied: string[]): string[] | undefined {
  const files = [
    '/Library/Application Support/ClaudeCode/managed-settings.json',
    path.join(copy, '.claude/settings.local.json'),
    path.join(copy, '.claude/settings.json'),
    settingsPath('~/.claude/settings.json'),
  ];
  if (firstValue(files, ['sandbox', 'enabled']) !== true) return undefined;
  if (argv.some((word) => /^--settings(=|$)/.test(word))) throw overridden('--settings');
  const excluding = files.find((file) => {
    const commands = new SettingsFile(file).get(['sandbox', 'excludedCommands']);
    return Array.isArray(commands) && commands.length > 0;
  });
  if (excluding) {
    throw failure(
      'noSandbox',
      `On macOS the client's own sandbox is the walls, and ${excluding} lets commands run outside it.`,
      'Empty sandbox.excludedCommands there.',
    );
  }
  const settings = {
    permissions: { deny: claudeDenials(denied) },
    sandbox: { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false },
  };
  return argv.toSpliced(1, 0, '--settings', JSON.stringify(settings));
}

function codex(argv: string[], copy: string, denied: string[]): string[] | undefined {
  const line = argv.join('\n');
  const bypass = /^(--yolo|--dangerously-bypass-approvals-and-sandbox|(.*=)?danger-full-access)$/m;
  if (bypass.test(line)) return undefined;
  const flag = /^(-s|--sandbox|--full-auto|-p|--profile)(?==|$)|sandbox_mode|default_permissions/m;
  const overriding = flag.exec(line)?.[0];
  if (overriding) throw overridden(overriding);

  const files = [path.join(copy, '.codex/config.toml'), settingsPath('~/.codex/config.toml')];
  const chosen = firstValue(files, ['default_permissions']) ?? firstValue(files, ['sandbox_mode']);
  const usual = argv.includes('exec') ? 'read-only' : 'workspace-write';
  const name = typeof chosen === 'string' ? chosen : usual;
  const base = CODEX_PROFILES[name] ?? name;
  if (base === ':danger-full-access') return undefined;
  const profile = tomlValue({ extends: base, filesystem: codexDenials(denied) });
  const settings = ['default_permissions="lettuce-run"', `permissions.lettuce-run=${profile}`];
  // A -c after a subcommand replaces all those before it, so these go beside the last one.
  const options = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  const last = options.findLastIndex((word) => /^(-c|--config(=|$))/.test(word));
  return argv.toSpliced(Math.max(last, 1), 0, ...settings.flatMap((setting) => ['-c', setting]));
}

function firstValue(files: string[], at: string[]): unknown {
  return files.map((file) => new SettingsFile(file).get(at)).find((value) => value !== undefined);
}

function overridden(flag: string): Failure {
  return failure(
    'noSandbox',
    `On macOS the client's own sandbox is the walls, and ${flag} would override them.`,
    "Put that setting into the client's settings file instead.",
  );
}
