import fs from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as Client2025 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as Transport2025 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { connectClient } from '../system/mcp-client';
import { eventually } from '../system/processes';
import { serving, vaultWith } from './serving';
import { launch, newHome, run } from './terminal';

const env = newHome();
const vault = vaultWith({ 'a.md': 'one\n', 'leaf.gif': 'GIF89a' });
const info = { name: 'test', version: '1' };
const clients: { close(): Promise<void> }[] = [];
let server: Awaited<ReturnType<typeof serving>>;
let configured: { command: string; args: string[]; env: Record<string, string> };

beforeAll(async () => {
  server = await serving(['serve', vault], env);
  configured = JSON.parse((await run(env, ['connect', 'claude-desktop'])).stdout).mcpServers
    .lettuce;
});
afterAll(() => Promise.all(clients.map((client) => client.close())));

async function connect(year: 2025 | 2026, settings: object = env) {
  const bridge = {
    ...configured,
    env: { ...configured.env, ...settings },
    stderr: 'pipe' as const,
  };
  const seen = { stderr: '', tools: [] as unknown[] };
  const onChanged = (_error: unknown, tools: unknown[] | null) => void (seen.tools = tools ?? []);
  const listChanged = { tools: { onChanged } };
  const client: any =
    year === 2026
      ? new Client(info, { listChanged, versionNegotiation: { mode: 'auto' } })
      : new Client2025(info, { listChanged });
  const transport = year === 2026 ? new StdioClientTransport(bridge) : new Transport2025(bridge);
  transport.stderr!.on('data', (text) => (seen.stderr += text));
  clients.push(client);
  await client.connect(transport);
  async function call(name: string, args: object) {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return { ...JSON.parse(content[0].text), ...(isError && { isError }) };
  }
  return { client, seen, call };
}

test.each([2025, 2026] as const)('a client of %d proposes through the bridge', async (year) => {
  const { client, call } = await connect(year);
  if (year === 2026) expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
  expect(client.getInstructions()).toContain('list_my_proposals');
  expect((await client.listTools()).tools).toHaveLength(27);
  expect(await call('read_note', { path: 'none' })).toMatchObject({
    isError: true,
    error: { code: 'noteNotFound' },
  });
  await expect(call('accept_proposal', {})).rejects.toMatchObject({ code: -32602 });
  const image = await client.callTool({ name: 'read_attachment', arguments: { path: 'leaf.gif' } });
  expect(image.content[0]).toEqual({ type: 'image', mimeType: 'image/gif', data: btoa('GIF89a') });
  const { id } = await call('write_note', { path: `${year}`, content: 'Grüße 🥬\n' });
  await server.admin(`/proposals/${id}/accept`);
  expect(fs.readFileSync(path.join(vault, `${year}.md`), 'utf8')).toBe('Grüße 🥬\n');
});

test.each([2025, 2026] as const)("a client of %d gets the gateway's tools whole", async (year) => {
  const direct = await connectClient(server.url, configured.env.LETTUCE_KEY!);
  clients.push(direct);
  const { client } = await connect(year);
  const { tools } = await client.listTools();
  expect(tools).toEqual((await direct.listTools()).tools);
  expect(tools.find(({ name }: any) => name === 'read_note')._meta).toEqual({
    'anthropic/alwaysLoad': true,
  });
});

test('a wrong key is named as the cause', async () => {
  const { call, seen } = await connect(2025, { ...env, LETTUCE_KEY: 'wrong' });
  expect(await call('list_tags', {})).toMatchObject({ error: { code: 'unauthorized' } });
  expect(seen.stderr).toContain('unauthorized');
});

test('the bridge outlives the gateway, starts without one, and carries on once it is up', async () => {
  const before = await connect(2026);
  await server.stop();
  const [returning, ...newcomers] = await Promise.all([
    connect(2025),
    connect(2025, newHome()),
    connect(2026, newHome()),
  ]);
  const all = [before, returning, ...newcomers];
  expect((await returning.client.listTools()).tools).toHaveLength(27);
  expect(newcomers[0].client.getInstructions()).toContain('lettuce serve');
  expect(newcomers[0].seen.stderr).toContain('lettuce serve');
  for (const { call } of all) {
    expect(await call('read_note', { path: 'a' })).toMatchObject({
      error: { code: 'unavailable', hint: expect.stringContaining('lettuce serve') },
    });
  }

  const again = launch(env, ['serve', vault, '--port', new URL(server.url).port]);
  await again.shows('Ctrl-C stops it.');
  for (const { seen } of newcomers) await eventually(() => expect(seen.tools).toHaveLength(27));
  for (const { call } of all)
    expect((await call('read_note', { path: 'a' })).content).toBe('one\n');
  process.kill(again.pid, 'SIGTERM');
  await again.ended;
});
