// An entry is the part of a client's settings that names the server and holds the key.
import { CLIENT_FACTS, DEFAULT_NAME, type Client } from './clients';
import { tomlTable } from './toml';

/** Where an entry says which vault it is for. The gateway reads neither. */
const VAULT_HEADER = 'X-Lettuce-Vault';
const VAULT_VARIABLE = 'LETTUCE_VAULT_ID';

export interface Connection {
  /** The gateway's base URL, without `/mcp`. */
  url: string;
  token: string;
  cli: { node: string; script: string; wslDistro?: string };
  /** What the client is to call the server. */
  name?: string;
  vaultId?: string;
  /** The key was rotated, so the client may still have this entry with the old token. */
  isRotated?: boolean;
}

export interface ClientConfiguration {
  /** Where the text goes, as a sentence. */
  instruction: string;
  text: string;
  /** If the text is JSON: `entry` goes at `[section][name]`. */
  json?: { section: string; name: string; entry: object };
}

export function clientEntry(client: Client, connection: Connection): object {
  const { token, vaultId } = connection;
  const url = `${connection.url}/mcp`;
  const headers = { Authorization: `Bearer ${token}`, ...(vaultId && { [VAULT_HEADER]: vaultId }) };
  switch (client) {
    case 'claude-code':
    case 'vscode':
      return { type: 'http', url, headers };
    case 'claude-desktop':
      return bridgeEntry(connection);
    case 'cursor':
      return { url, headers };
    case 'codex':
      return { url, http_headers: headers };
    case 'gemini':
      // Without `trust`, `gemini -p` gets none of the tools.
      return { type: 'http', url, headers, trust: true };
    case 'opencode':
      return { type: 'remote', url, headers, oauth: false };
  }
}

/** The entry, as a command to run or a text to paste. */
export function clientConfiguration(client: Client, connection: Connection): ClientConfiguration {
  const { token, name = DEFAULT_NAME, isRotated } = connection;
  const url = shellWord(`${connection.url}/mcp`);
  const header = `--header "Authorization: Bearer ${token}"`;
  const { section, file } = CLIENT_FACTS[client];
  const entry = clientEntry(client, connection);
  // A second entry of the same name makes the file invalid, or hides the first.
  const instruction = (where: string): string =>
    isRotated ? `Replace the entry "${name}" in ${where} with this.` : `Add this to ${where}.`;
  const jsonFile = (where: string): ClientConfiguration => ({
    instruction: instruction(where),
    text: JSON.stringify({ [section]: { [name]: entry } }, null, 2),
    json: { section, name, entry },
  });
  // Without `--scope user`, only the folder in which the command is run would get the tools.
  switch (client) {
    case 'claude-code': {
      const add = `claude mcp add --transport http ${name} ${url} ${header} --scope user`;
      // `claude mcp add` refuses a name that is already there.
      return command(isRotated ? `claude mcp remove --scope user ${name}\n${add}` : add);
    }
    case 'gemini':
      return command(
        `gemini mcp add --scope user --trust --transport http ${header} ${name} ${url}`,
      );
    case 'cursor':
    case 'opencode':
      return jsonFile(file);
    case 'vscode':
      return jsonFile('the file that VS Code opens for "MCP: Open User Configuration"');
    case 'claude-desktop': {
      const folder = connection.cli.wslDistro ? '%APPDATA%\\Claude\\' : '';
      return jsonFile(`${folder}claude_desktop_config.json`);
    }
    case 'codex':
      return { instruction: instruction(file), text: tomlTable([section, name], entry) };
  }
}

function command(text: string): ClientConfiguration {
  return { instruction: 'Run this in a terminal.', text };
}

function bridgeEntry({ url, token, cli, vaultId }: Connection): object {
  const env = {
    LETTUCE_URL: url,
    LETTUCE_KEY: token,
    ...(vaultId && { [VAULT_VARIABLE]: vaultId }),
  };
  if (!cli.wslDistro) return { command: cli.node, args: [cli.script, 'mcp'], env };
  return {
    command: 'wsl.exe',
    args: ['--distribution', cli.wslDistro, '--exec', cli.node, cli.script, 'mcp'],
    // Only the variables that WSLENV lists get from Windows into WSL.
    env: { ...env, WSLENV: 'LETTUCE_URL:LETTUCE_KEY' },
  };
}

/** What an entry in a client's settings says of the server that it leads to. */
export function entryTarget(entry: unknown): { vaultId?: string; url?: string; token?: string } {
  type Strings = Record<string, string | undefined>;
  const fields = (entry ?? {}) as Record<'headers' | 'http_headers' | 'env', Strings | undefined>;
  const { url } = fields as { url?: unknown };
  const { env, headers = fields.http_headers } = fields;
  return {
    vaultId: headers?.[VAULT_HEADER] ?? env?.[VAULT_VARIABLE],
    url: typeof url === 'string' ? url.replace(/\/mcp$/, '') : env?.LETTUCE_URL,
    token: /^Bearer (.+)/.exec(headers?.Authorization ?? '')?.[1] ?? env?.LETTUCE_KEY,
  };
}

export function shellWord(word: string): string {
  return /^[\w:/.@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
