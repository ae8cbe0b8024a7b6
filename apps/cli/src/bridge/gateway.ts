import {
  Client,
  type FetchLike,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import type { Tool } from '@modelcontextprotocol/server';
import { locateServer } from '../discovery/locate';
import { Failure } from '../exit-codes';
import { version } from '../installation';
import { bearer, call, requestFailure } from '../rest/call';
import { send } from '../rest/http';

/** Short enough for a client's handshake to succeed when the gateway hangs. */
const CATALOG_TIMEOUT_MS = 3000;

/** What the gateway tells an MCP client when it connects. */
export interface Catalog {
  instructions?: string;
  tools: Tool[];
}

/** True if a request certainly did not reach a gateway. */
export function isDown({ problem }: Failure): boolean {
  return problem.code === 'noServer';
}

/** The gateway as an agent's key sees it. It keeps no session, so a restart costs nothing. */
export class Gateway {
  constructor(
    private readonly key: string,
    private readonly vault: string | undefined,
  ) {}

  async fetchCatalog(): Promise<Catalog> {
    const { url } = locateServer(this.vault);
    const client = new Client({ name: 'lettuce mcp', version: version() });
    const options = { fetch: this.fetchFrom(url) };
    const patience = { timeout: CATALOG_TIMEOUT_MS };
    try {
      await client.connect(
        new StreamableHTTPClientTransport(new URL(`${url}/mcp`), options),
        patience,
      );
      const { tools } = await client.listTools(undefined, patience);
      return { instructions: client.getInstructions(), tools };
    } catch (fault) {
      if (fault instanceof Failure) throw fault;
      const why = (fault as Error).message;
      throw requestFailure(url, { answered: false, sent: true, why }, { changes: false });
    } finally {
      await client.close();
    }
  }

  /** Over plain HTTP, which tells a call that was never sent from one whose answer was lost. */
  async callTool(name: string, body: object): Promise<unknown> {
    const route = `/v1/tools/${encodeURIComponent(name)}`;
    const headers = { 'lettuce-paged': 'true' };
    const { url } = locateServer(this.vault);
    return call(url, { method: 'POST', route, token: this.key, headers, body });
  }

  /** Throws the gateway's refusal, where the client would give only its status. */
  private fetchFrom(url: string): FetchLike {
    return async (target, { method, headers, body } = {}) => {
      const outcome = await send(target.toString(), {
        method,
        headers: { ...Object.fromEntries(new Headers(headers)), ...bearer(this.key) },
        body: body as string | undefined,
        timeoutMs: CATALOG_TIMEOUT_MS,
      });
      if (!outcome.answered || outcome.status >= 300)
        throw requestFailure(url, outcome, { changes: false });
      const { text, status, type } = outcome;
      return new Response(text, { status, headers: { 'content-type': type } });
    };
  }
}
