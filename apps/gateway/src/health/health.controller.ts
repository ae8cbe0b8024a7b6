import { Controller, Get, Req, Res } from '@nestjs/common';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Health } from '#proposals';
import { STATUS, VaultClient, type WorkerStatus } from '#queue';
import { Vault } from '#vault';
import { Allow, AuthGuard } from '../auth/auth.guard';
import { Commands } from '../commands/commands';

@ApiTags('Server')
@Controller('health')
export class HealthController {
  constructor(
    private readonly vault: Vault,
    private readonly commands: Commands,
    private readonly worker: VaultClient,
    private readonly guard: AuthGuard,
  ) {}

  @Get()
  @Allow('anyone')
  @ApiOperation({
    summary:
      'Say whether a command would be served. Only the admin token is told the names of files',
  })
  @ApiResponse({ status: 200, description: 'status, redis, worker, index, problems' })
  @ApiResponse({ status: 503, description: 'The same, with status "unavailable"' })
  async check(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Health> {
    const missing = await this.commands.missing();
    const withNames = this.guard.isFromPerson(request);
    const asker = { vault: this.vault.layout.root, withNames };
    const worker = missing ? undefined : await this.worker.ask<WorkerStatus>(STATUS, asker);
    void reply.code(worker?.serving ? 200 : 503);
    return {
      status: worker?.serving ? 'ok' : 'unavailable',
      redis: missing === 'Redis' ? 'down' : 'up',
      worker: worker ? 'up' : 'down',
      index: worker?.index ?? (this.vault.index.isReady() ? 'ready' : 'building'),
      indexProgress: worker?.indexProgress,
      writeMethod: worker?.writeMethod,
      unreadableProposals: this.vault.proposals
        .unreadable()
        .map((name) => (withNames ? name : '(name withheld)')),
      problems: [...(worker?.problems ?? []), ...this.suspensions(withNames)],
    };
  }

  private suspensions(withNames: boolean): string[] {
    const { state, folders } = this.vault;
    if (!this.vault.isPresent()) return [];
    return state.keys().flatMap((key) => {
      const missing = folders.missingFor(key);
      if (missing.length === 0) return [];
      if (!withNames) return 'A key is suspended. See `lettuce status`.';
      return (
        `The key ${key.label} is suspended, since its rules name a folder that was renamed, ` +
        `moved or deleted: ${missing.join(', ')}. Put it back, or save the key's rules again: \`lettuce keys list\` says how.`
      );
    });
  }
}
