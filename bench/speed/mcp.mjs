// Lettuce and its peer, each behind the same official MCP client.
import { execFileSync } from 'node:child_process';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const PEER = '@bitbonsai/mcpvault@0.16.0';

export function connectLettuce(url, token) {
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  return connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
}

/** Into `folder`, for this run only. */
export function installPeer(folder) {
  execFileSync('npm', ['install', '--prefix', folder, '--ignore-scripts', '--silent', PEER]);
}

export function connectPeer(vault, folder) {
  const args = [`${folder}/node_modules/.bin/mcpvault`, vault];
  return connect(new StdioClientTransport({ command: process.execPath, args }));
}

async function connect(transport) {
  const options = { versionNegotiation: { mode: 'auto' } };
  const client = new Client({ name: 'benchmark', version: '1' }, options);
  await client.connect(transport);
  return {
    async call(name, args) {
      const { isError, content } = await client.callTool({ name, arguments: args });
      if (isError) throw new Error(`${name}: ${content[0].text}`);
      return content;
    },
    listTools: () => client.listTools(),
    close: () => client.close(),
  };
}
