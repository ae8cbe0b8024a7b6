import * as v2 from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { type Lettuce, startLettuce } from '../system/lettuce';
import { eventually } from '../system/processes';
import { invalid, refusal, send } from '../system/requests';

const READING = (
  'describe_vault read_note read_notes read_attachment list_notes search_notes find_lines ' +
  'list_tags get_links list_my_proposals list_more_proposals read_proposal'
).split(' ');
const WRITING =
  'write_note apply_edits append_to_note update_frontmatter move_note delete_note ' +
  'write_attachment move_section rename_heading rename_tag rename_property replace_text ' +
  'apply_changes';
const PROPOSING = [...WRITING.split(' '), 'withdraw_proposal', 'reconcile_my_proposals'];
const LISTED = {
  read: READING,
  propose: [...READING, ...PROPOSING],
  write: [...READING, ...PROPOSING, 'lock_note', 'unlock_note'],
};
const MODES = ['read', 'propose', 'write'] as const;

let lettuce: Lettuce;
const keys: Record<string, string> = {};
beforeAll(async () => {
  lettuce = await startLettuce({ files: { 'Oak.md': 'An oak.\n', 'img/leaf.gif': 'GIF89a' } });
  for (const mode of MODES) keys[mode] = await lettuce.key(mode, mode);
});
afterAll(() => lettuce.stop());

describe.each(['sdk 1', 'client 2'])('%s', (kind) => {
  const clients: Record<string, any> = {};
  beforeAll(async () => {
    const [url, info] = [new URL(`${lettuce.url}/mcp`), { name: 'test', version: '1' }];
    for (const mode of MODES) {
      const options = { requestInit: { headers: { authorization: `Bearer ${keys[mode]}` } } };
      const [client, Transport] =
        kind === 'sdk 1'
          ? [new Client(info), StreamableHTTPClientTransport]
          : [
              new v2.Client(info, { versionNegotiation: { mode: 'auto' } }),
              v2.StreamableHTTPClientTransport,
            ];
      clients[mode] = client;
      await clients[mode].connect(new Transport(url, options));
    }
  });
  afterAll(() => Promise.all(Object.values(clients).map((client) => client.close())));

  async function call(name: string, args: object = {}, mode = 'propose') {
    const { content, isError = false } = await clients[mode].callTool({ name, arguments: args });
    expect(content).toEqual([{ type: 'text', text: expect.any(String) }]);
    const result = JSON.parse(content[0].text);
    expect(isError).toBe('error' in result);
    return result;
  }

  if (kind === 'client 2') {
    it('agrees on the 2026 revision', () => {
      expect(clients.read.getNegotiatedProtocolVersion()).toBe('2026-07-28');
    });
  }

  it.each(MODES)('gives a %s key its tools and short instructions', async (mode) => {
    const { tools } = await clients[mode].listTools();
    expect(tools.map((tool: any) => tool.name).sort()).toEqual([...LISTED[mode]].sort());
    const warned = tools.filter((tool: any) => tool.description.includes('files a proposal'));
    expect(warned.map((tool: any) => tool.name).join(' ')).toBe(mode === 'propose' ? WRITING : '');
    expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThan(20_000);
    const instructions = clients[mode].getInstructions();
    expect(instructions).toMatch(/^Change notes only through these tools; .* Vault: "vault"/);
    expect(instructions.length).toBeLessThan(900);
    expect(instructions).toContain('missing from list_my_proposals was resolved');
  });

  it('keeps every schema plain, and hints at what a tool does', async () => {
    const expectPlain = (schema: any) => {
      expect(typeof schema.type).toBe('string');
      expect(Object.keys(schema).join()).not.toMatch(/\$|oneOf|anyOf|allOf/);
      if (schema.type === 'array') expectPlain(schema.items);
      Object.values(schema.properties ?? {}).forEach(expectPlain);
    };
    for (const tool of (await clients.write.listTools()).tools) {
      expect(tool.inputSchema).toMatchObject({ type: 'object', properties: {} });
      expectPlain(tool.inputSchema);
      expect(tool.outputSchema).toBeUndefined();
      expect(tool.annotations).toMatchObject({
        readOnlyHint: READING.includes(tool.name),
        destructiveHint: READING.includes(tool.name) ? false : expect.any(Boolean),
      });
    }
  });

  it('asks that the main tools are always loaded', async () => {
    const { tools } = await clients.read.listTools();
    const loaded = tools.filter((tool) => tool._meta?.['anthropic/alwaysLoad'] === true);
    expect(loaded.map(({ name }) => name)).toEqual(['describe_vault', 'read_note', 'search_notes']);
  });

  it('gets an image as an image block', async () => {
    const request = { name: 'read_attachment', arguments: { path: 'img/leaf.gif' } };
    expect((await clients.read.callTool(request)).content).toEqual([
      { type: 'image', mimeType: 'image/gif', data: btoa('GIF89a') },
      { type: 'text', text: '{"path":"img/leaf.gif","mimeType":"image/gif","size":6}' },
    ]);
  });

  it('calls a tool destructive only for a key that can write live', async () => {
    const destructiveFor = async (mode: string) =>
      (await clients[mode].listTools()).tools
        .filter((tool) => tool.annotations.destructiveHint)
        .map((tool) => tool.name);
    expect(await destructiveFor('propose')).toEqual([]);
    expect(await destructiveFor('write')).toContain('delete_note');
  });

  it('gets refusals as results that a model can read', async () => {
    const deep = JSON.parse(`${'{"a":'.repeat(100)}1${'}'.repeat(100)}`);
    const refused = [
      await call('read_note', { path: 'Elm' }),
      await call('read_note', { path: 'Oak', lines: 3 }),
      await call('update_frontmatter', { path: 'Oak', set: deep }),
      await call('write_note', { path: 'Oak', content: 'x'.repeat(6 << 20) }),
      await call('delete_note', { path: 'Oak' }, 'read'),
    ];
    expect(refused.map(({ error }) => error.code).join(' ')).toBe(
      'noteNotFound invalidArguments invalidArguments tooLarge forbidden',
    );
  });

  it('gets a protocol error for an unknown tool', async () => {
    await expect(call('accept_proposal')).rejects.toMatchObject({
      code: -32602,
      message: expect.stringMatching(/no tool "accept_proposal".*read_note/),
    });
  });

  it('proposes again after a save by hand, and both changes land', async () => {
    const path = `${kind}.md`;
    const edit = { path, edits: [{ oldText: 'Sow', newText: 'Sow thinly' }] };
    lettuce.save({ [path]: 'Sow.\n' });
    const { id } = await call('apply_edits', edit);
    lettuce.save({ [path]: 'Sow.\nWater.\n' });
    expect(await lettuce.accept(id)).toMatchObject(refusal(409, 'contentDrifted', path));

    expect((await call('list_my_proposals')).proposals).toEqual([
      { id, tool: 'apply_edits', path, operation: 'modify', timestamp: expect.any(String) },
    ]);
    const note = await call('read_note', { path });
    expect(note).toMatchObject({ content: 'Sow.\nWater.\n', pending: [id] });
    expect(await call('withdraw_proposal', { id })).toEqual({ id, status: 'withdrawn' });
    const again = await call('apply_edits', { ...edit, ifVersion: note.version });
    expect((await lettuce.accept(again.id)).status).toBe(200);
    expect(lettuce.read(path)).toBe('Sow thinly.\nWater.\n');
    expect(await call('list_my_proposals')).toEqual({ proposals: [] });
  });
});

describe('the transport', () => {
  const headers = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const post = (body: string) =>
    send(lettuce.url, { method: 'POST', path: '/mcp', token: keys.propose, headers, body });
  const callOf = (name: string, args: unknown, id = 1) => {
    return { jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } };
  };
  async function resultsOf(message: object) {
    const { body } = await post(JSON.stringify(message));
    const answers = [...body.matchAll(/^data: (.+)$/gm)].map(([, data]) => JSON.parse(data));
    return answers.sort((a, b) => a.id - b.id).map((one) => JSON.parse(one.result.content[0].text));
  }

  it.each(['GET', 'DELETE'])('keeps no session to %s', async (method) => {
    const answer = await send(lettuce.url, { method, path: '/mcp', token: keys.read, headers });
    expect(answer.status).toBe(405);
  });

  it('reads arguments as the HTTP routes do, in a batch too', async () => {
    const results = await resultsOf([
      callOf('read_note', '{"path": "Oak"}', 1),
      callOf('list_tags', null, 2),
      callOf('list_tags', undefined, 3),
      callOf('list_tags', [], 4),
      callOf('list_tags', JSON.parse('{"__proto__": 1}'), 5),
    ]);
    expect(results).toMatchObject([
      { content: 'An oak.\n' },
      { tags: [] },
      { tags: [] },
      invalid('must be a JSON object').body,
      invalid('__proto__').body,
    ]);
  });

  it.each([
    ['propose', 'write', false],
    ['write', 'propose', false],
    ['read', 'write', true],
    ['write', 'hidden', true],
  ])('a %s key with one %s folder has destructive tools: %s', async (mode, access, expected) => {
    const key = { label: `${mode} ${access}`, mode, rules: [{ folder: 'img', access }] };
    const { token } = (await lettuce.admin('POST', '/keys', key)).body;
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
    const answer = await send(lettuce.url, { method: 'POST', path: '/mcp', token, headers, body });
    expect(answer.body).toContain('delete_note');
    expect(answer.body.includes('"destructiveHint":true')).toBe(expected);
  });

  it('refuses a body that is no message', async () => {
    const error = { code: -32700, message: expect.stringContaining('not valid JSON') };
    expect(await post('{"jsonrpc":')).toMatchObject({ status: 400, body: { id: null, error } });
    expect(await post(' '.repeat(17 << 20))).toMatchObject(refusal(413, 'tooLarge', '16 MiB'));
    for (const body of ['', 'null', '7', '[]', '[null]', '{"method":"tools/call","params":1}']) {
      expect(await post(body)).toMatchObject({ status: 400, body: { jsonrpc: '2.0', error: {} } });
    }
  });

  it('finishes the call of a client that leaves, and serves the next', async () => {
    const call = callOf('write_note', { path: 'Left', content: 'x' });
    const leaving = new AbortController();
    lettuce.worker.child.kill('SIGSTOP');
    const request = fetch(`${lettuce.url}/mcp`, {
      method: 'POST',
      headers: { ...headers, authorization: `Bearer ${keys.propose}` },
      body: JSON.stringify(call),
      signal: leaving.signal,
    }).then((response) => response.text());
    await resultsOf(callOf('list_tags', {}));
    await resultsOf(callOf('list_tags', {}));
    leaving.abort();
    await expect(request).rejects.toThrow('aborted');
    lettuce.worker.child.kill('SIGCONT');
    await eventually(async () => {
      const [{ proposals }] = await resultsOf(callOf('list_my_proposals', {}));
      expect(proposals).toMatchObject([{ path: 'Left.md' }]);
    });
    expect(lettuce.gateway.output()).not.toMatch(/error/i);
  });
});
