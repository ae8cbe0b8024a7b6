// How each MCP client is told about Lettuce. The CLI prints these and the page copies them.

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

export interface Connection {
  /** The gateway's base URL, without `/mcp`. */
  url: string;
  token: string;
  cli: { node: string; script: string };
}

export interface ClientConfiguration {
  /** Where the text goes, as a sentence. */
  instruction: string;
  text: string;
  /** For a client that is set up in a JSON file: `entry` goes at `[section].lettuce`. */
  json?: { section: string; entry: object };
}

export function clientConfiguration(client: Client, connection: Connection): ClientConfiguration {
  const { token, cli } = connection;
  const url = `${connection.url}/mcp`;
  const headers = { Authorization: `Bearer ${token}` };
  const header = `--header "Authorization: Bearer ${token}"`;
  switch (client) {
    case 'claude-code':
      return command(`claude mcp add --transport http lettuce ${shellWord(url)} ${header}`);
    case 'gemini':
      return command(`gemini mcp add --transport http ${header} lettuce ${shellWord(url)}`);
    case 'cursor':
      return jsonFile('~/.cursor/mcp.json', 'mcpServers', { url, headers });
    case 'vscode':
      return jsonFile('.vscode/mcp.json', 'servers', { type: 'http', url, headers });
    case 'claude-desktop':
      return jsonFile('claude_desktop_config.json', 'mcpServers', {
        command: cli.node,
        args: [cli.script, 'mcp'],
        env: { LETTUCE_URL: connection.url, LETTUCE_KEY: token },
      });
    case 'codex':
      return {
        instruction: 'Add this to ~/.codex/config.toml, and set the variable that it names.',
        text: [
          '[mcp_servers.lettuce]',
          `url = ${JSON.stringify(url)}`,
          'bearer_token_env_var = "LETTUCE_KEY"',
          `# In the shell that starts Codex: export LETTUCE_KEY=${token}`,
        ].join('\n'),
      };
  }
}

function command(text: string): ClientConfiguration {
  return { instruction: 'Run this in a terminal.', text };
}

function jsonFile(file: string, section: string, entry: object): ClientConfiguration {
  return {
    instruction: `Add this to ${file}.`,
    text: JSON.stringify({ [section]: { lettuce: entry } }, null, 2),
    json: { section, entry },
  };
}

export function shellWord(word: string): string {
  return /^[\w:/.@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
