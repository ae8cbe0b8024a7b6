import { Server, type CallToolResult } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { contentBlocksOf } from '#clients';
import { LIMITS } from '#proposals';
import { describeProblem, failure, Failure } from '../exit-codes';
import { version } from '../installation';
import { Gateway, isDown, type Offer } from './gateway';
import { recall, remember } from './last-offer';

const RETRY_MS = 1000;

export function bridge(vault: string | undefined): void {
  const key = process.env.LETTUCE_KEY?.trim();
  if (!key) {
    const hint = 'Get one from `lettuce connect claude-desktop` or `lettuce keys create LABEL`.';
    throw failure('wrongUsage', "LETTUCE_KEY is not set. It must hold the agent's key.", hint);
  }
  const gateway = new Gateway(key, vault);
  // Roomier than the gateway's limit, so that too large a call is refused and not hung up on.
  const maxBufferSize = 4 * LIMITS.requestBytes;
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize });
  serveStdio(() => openSession(gateway, key), {
    transport,
    onerror: (error) => console.error(`lettuce mcp: ${error.message}`),
  });
}

async function openSession(gateway: Gateway, key: string): Promise<Server> {
  let retry: NodeJS.Timeout | undefined;

  /** While the gateway is away, what it offered last time: many clients ask only once. */
  async function offer(): Promise<Offer> {
    try {
      return remember(key, await gateway.offer());
    } catch (fault) {
      if (!(fault instanceof Failure)) throw fault;
      const notice = describeProblem(fault.problem);
      if (!retry) console.error(`lettuce mcp: ${notice}`);
      if (isDown(fault)) retry ??= setTimeout(() => void announceOnceUp(), RETRY_MS).unref();
      return recall(key) ?? { tools: [], instructions: `Tell the person this. ${notice}` };
    }
  }

  async function announceOnceUp(): Promise<void> {
    try {
      remember(key, await gateway.offer());
      retry = undefined;
      await server.sendToolListChanged();
    } catch {
      retry?.refresh();
    }
  }

  const { instructions } = await offer();
  const server = new Server(
    { name: 'lettuce', version: version() },
    { capabilities: { tools: { listChanged: true } }, instructions },
  );
  server.setRequestHandler('tools/list', async () => ({ tools: (await offer()).tools }));
  server.setRequestHandler('tools/call', ({ params }) =>
    gateway.callTool(params.name, params.arguments ?? {}).then(asResult, asRefusal),
  );
  return server;
}

function asResult(answer: unknown): CallToolResult {
  return { content: contentBlocksOf(answer as object) };
}

function asRefusal(fault: unknown): CallToolResult {
  if (!(fault instanceof Failure)) throw fault;
  const error = isDown(fault) ? { ...fault.problem, code: 'unavailable' } : fault.problem;
  return { ...asResult({ error }), isError: true };
}
