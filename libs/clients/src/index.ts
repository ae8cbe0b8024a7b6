// How each MCP client is told about Lettuce. The CLI prints these and the page copies them.

export { contentBlocksOf } from './content-blocks';

/** These call from their makers' servers and sign in with OAuth, so they have no configuration. */
export const HOSTED_CLIENTS = ['claude-ai', 'chatgpt'] as const;

export type HostedClient = (typeof HOSTED_CLIENTS)[number];

export const CLIENTS = [
  'claude-code',
  'claude-desktop',
  'cursor',
  'vscode',
  'codex',
  'gemini',
] as const;

export type Client = (typeof CLIENTS)[number];

export const DEFAULT_NAME = 'lettuce';

/** Where an entry in a JSON file says which vault it is for. The gateway reads neither. */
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
  /** For a client that is set up in a JSON file: `entry` goes at `[section][name]`. */
  json?: { section: string; name: string; entry: object };
}

export function clientConfiguration(client: Client, connection: Connection): ClientConfiguration {
  const { token, name = DEFAULT_NAME, vaultId, isRotated } = connection;
  const url = `${connection.url}/mcp`;
  const headers = { Authorization: `Bearer ${token}`, ...(vaultId && { [VAULT_HEADER]: vaultId }) };
  const header = `--header "Authorization: Bearer ${token}"`;
  const jsonFile = (file: string, section: string, entry: object): ClientConfiguration => ({
    instruction: `Add this to ${file}.`,
    text: JSON.stringify({ [section]: { [name]: entry } }, null, 2),
    json: { section, name, entry },
  });
  // Without `--scope user`, only the folder in which the command is run would get the tools.
  switch (client) {
    case 'claude-code': {
      const add = `claude mcp add --transport http ${name} ${shellWord(url)} ${header} --scope user`;
      // `claude mcp add` refuses a name that is already there.
      return command(isRotated ? `claude mcp remove --scope user ${name}\n${add}` : add);
    }
    case 'gemini':
      return command(
        `gemini mcp add --scope user --transport http ${header} ${name} ${shellWord(url)}`,
      );
    case 'cursor':
      return jsonFile('~/.cursor/mcp.json', 'mcpServers', { url, headers });
    case 'vscode':
      return jsonFile('.vscode/mcp.json', 'servers', { type: 'http', url, headers });
    case 'claude-desktop': {
      const folder = connection.cli.wslDistro ? '%APPDATA%\\Claude\\' : '';
      return jsonFile(`${folder}claude_desktop_config.json`, 'mcpServers', bridgeEntry(connection));
    }
    case 'codex':
      return {
        instruction: 'Add this to ~/.codex/config.toml.',
        text: [
          `[mcp_servers.${name}]`,
          `url = ${JSON.stringify(url)}`,
          `http_headers = { Authorization = "Bearer ${token}" }`,
        ].join('\n'),
      };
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

/** What an entry in a client's JSON file says of the server that it leads to. */
export function targetOf(entry: unknown): { vaultId?: string; url?: string } {
  type Strings = Record<string, string | undefined>;
  const { url, headers, env } = (entry ?? {}) as {
    url?: unknown;
    headers?: Strings;
    env?: Strings;
  };
  return {
    vaultId: headers?.[VAULT_HEADER] ?? env?.[VAULT_VARIABLE],
    url: typeof url === 'string' ? url.replace(/\/mcp$/, '') : env?.LETTUCE_URL,
  };
}

export function shellWord(word: string): string {
  return /^[\w:/.@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
