import { Controller, Get, Res } from '@nestjs/common';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { firstValueFrom, timeout } from 'rxjs';
import type { Health } from '#proposals';
import { STATUS, VaultClient, type WorkerStatus } from '#queue';
import { Vault } from '#vault';
import { Commands } from '../commands/commands';

/** A worker that is connected and stays silent for this long is paused or stuck. */
const WORKER_TIMEOUT_MS = 2000;

@ApiTags('Server')
@Controller('health')
export class HealthController {
  constructor(
    private readonly vault: Vault,
    private readonly commands: Commands,
    private readonly worker: VaultClient,
  ) {}

  @Get()
  @ApiOperation({ summary: 'Say whether a command would be served' })
  @ApiResponse({ status: 200, description: 'status, redis, worker, index, problems' })
  @ApiResponse({ status: 503, description: 'The same, with status "unavailable"' })
  async check(@Res({ passthrough: true }) reply: FastifyReply): Promise<Health> {
    const missing = await this.commands.missing();
    const worker = missing ? undefined : await this.askWorker();
    void reply.code(worker?.serving ? 200 : 503);
    return {
      status: worker?.serving ? 'ok' : 'unavailable',
      redis: missing === 'Redis' ? 'down' : 'up',
      worker: worker ? 'up' : 'down',
      index: worker?.index ?? (this.vault.index.isReady() ? 'ready' : 'building'),
      indexProgress: worker?.indexProgress,
      writeMethod: worker?.writeMethod,
      unreadableProposals: this.vault.proposals.unreadable(),
      problems: worker?.problems ?? [],
    };
  }

  private async askWorker(): Promise<WorkerStatus | undefined> {
    const status = this.worker
      .send<WorkerStatus>(STATUS, { vault: this.vault.layout.root })
      .pipe(timeout(WORKER_TIMEOUT_MS));
    return firstValueFrom(status).catch(() => undefined);
  }
}
