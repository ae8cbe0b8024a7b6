// Where each client keeps its settings on this machine.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { CLIENT_FACTS, clientGuard, type Client, type Guard } from '#clients';
import type { ServerInfo } from '#proposals';
import { copiesFolder, isInside, outermost, realPath } from '#vault/settings';

/** The vault's folder on this machine. A server in a container knows it by another path. */
export function localVault({ vault }: ServerInfo): string | undefined {
  const found = [vault, process.env.LETTUCE_VAULT].find((each) => each && fs.existsSync(each));
  return found && realPath(found);
}

/** The file for the client's entry, which holds the key. */
export function entryFile(client: Client, vault: string | undefined): string {
  if (client === 'vscode') {
    const here = path.resolve('.vscode/mcp.json');
    if (!isInVault(here, vault)) return here;
    if (process.env.WSL_DISTRO_NAME) return settingsPath('~/.vscode-server/data/User/mcp.json');
  }
  const { file } = CLIENT_FACTS[client];
  const applications =
    process.platform === 'darwin' ? '~/Library/Application Support' : '~/.config';
  return settingsPath(file.startsWith('~/') ? file : `${applications}/${file}`);
}

export function isInVault(file: string, vault: string | undefined): boolean {
  return vault !== undefined && isInside(realPath(file), vault);
}

/** The client's guard, with each file where it is on this machine. */
export function localGuard(
  client: Client,
  server: ServerInfo,
  name: string,
  copies = copiesFolder(),
): Guard | undefined {
  const vault = localVault(server);
  if (!vault) return undefined;
  const privatePaths = outermost(server.privatePaths.filter(fs.existsSync).map(realPath)).filter(
    (each) => !isInside(each, vault),
  );
  const guard = clientGuard(client, { vault, privatePaths, copies, name });
  const settings = guard?.settings.map((setting) => ({
    ...setting,
    file: settingsPath(setting.file),
  }));
  return guard && { ...guard, settings: settings! };
}

/** The file's absolute path, after the variables by which a client's settings can be moved. */
export function settingsPath(file: string): string {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, GEMINI_CLI_HOME, XDG_CONFIG_HOME } = process.env;
  const moves = {
    '~/.claude.json': CLAUDE_CONFIG_DIR && path.join(CLAUDE_CONFIG_DIR, '.claude.json'),
    '~/.claude/': CLAUDE_CONFIG_DIR,
    '~/.codex/': CODEX_HOME,
    '~/.gemini/': GEMINI_CLI_HOME && path.join(GEMINI_CLI_HOME, '.gemini'),
    '~/.config/': XDG_CONFIG_HOME,
    '~/': os.homedir(),
  };
  const move = Object.entries(moves).find(([from, to]) => to && file.startsWith(from));
  const found = move ? path.resolve(move[1]!, file.slice(move[0].length)) : file;
  // Where opencode has both, this one overrides the other.
  return path.basename(found) === 'opencode.json' && fs.existsSync(`${found}c`)
    ? `${found}c`
    : found;
}
