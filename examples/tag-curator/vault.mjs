import { setTimeout as sleep } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

export async function connect(url, key) {
  const client = new Client(
    { name: 'tag-curator', version: '1.0.0' },
    { versionNegotiation: { mode: 'auto' } },
  );
  const requestInit = { headers: { Authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));

  /** A tool's result. A refusal throws, unless its code is `expected`: that gives null. */
  async function call(name, args, expected = []) {
    const answer = await client.callTool({ name, arguments: args });
    const result = JSON.parse(answer.content[0].text);
    if (result.incomplete || result.error?.code === 'rateLimited') {
      await sleep(1000);
      return call(name, args, expected);
    }
    if (!answer.isError) return result;
    if (expected.includes(result.error.code)) return null;
    throw new Error(`${name}: ${result.error.code}: ${result.error.message}`);
  }

  /** The items under `field` from all of a tool's pages. */
  async function all(name, args, field) {
    const items = [];
    let cursor;
    do {
      const page = await call(name, { ...args, cursor });
      items.push(...page[field]);
      cursor = page.nextCursor;
    } while (cursor);
    return items;
  }

  const read = (path) =>
    call('read_note', { path }, ['noteNotFound', 'invalidPath', 'unsupportedFile', 'tooLarge']);

  return { call, all, read, close: () => client.close() };
}
