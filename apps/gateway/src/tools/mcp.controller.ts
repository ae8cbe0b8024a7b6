import { toNodeHandler } from '@modelcontextprotocol/node';
import { type AuthInfo, createMcpHandler, Server, type Tool } from '@modelcontextprotocol/server';
import { All, Controller, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { isRefused, KEY_MODES, type KeyMode } from '#proposals';
import { schemaOf } from '../arguments/fields';
import { type Agent, Caller } from '../auth/gate';
import { VERSION } from '../installation';
import { INSTRUCTIONS } from './instructions';
import { ToolCalls } from './tool-calls';
import { mayUse, TOOLS } from './tools';

/** Built once: the SDK makes a new server for every request. */
const LISTS = new Map(KEY_MODES.map((mode) => [mode, listFor(mode)]));

/** Streamable HTTP, for the 2025 revisions and 2026-07-28. No session is kept. */
@ApiExcludeController()
@Controller('mcp')
export class McpController {
  private readonly handle = toNodeHandler(
    createMcpHandler(({ authInfo }) => this.serverFor(authInfo?.extra?.agent as Agent)),
  );

  constructor(private readonly calls: ToolCalls) {}

  @All()
  async serve(
    @Caller() agent: Agent,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const auth: AuthInfo = { token: '', clientId: agent.label, scopes: [], extra: { agent } };
    reply.hijack();
    await this.handle(Object.assign(request.raw, { auth }), reply.raw, request.body ?? null);
  }

  private serverFor(agent: Agent): Server {
    const server = new Server(
      { name: 'lettuce', title: 'Lettuce', version: VERSION },
      { capabilities: { tools: {} }, instructions: INSTRUCTIONS[agent.mode] },
    );
    server.setRequestHandler('tools/list', () => ({ tools: LISTS.get(agent.mode) ?? [] }));
    server.setRequestHandler('tools/call', async ({ params }) => {
      const result = await this.calls.call(agent, params.name, params.arguments);
      const content = [{ type: 'text' as const, text: JSON.stringify(result) }];
      return isRefused(result) ? { content, isError: true } : { content };
    });
    return server;
  }
}

function listFor(mode: KeyMode): Tool[] {
  return TOOLS.filter((tool) => mayUse(mode, tool)).map((tool) => ({
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: schemaOf(tool.Arguments),
    annotations: {
      readOnlyHint: tool.needs === 'read',
      destructiveHint: tool.destructive ?? false,
      openWorldHint: false,
    },
  }));
}
