import { Controller, Get, Res } from '@nestjs/common';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Health, Key, StillHidden } from '#proposals';
import { STATUS, VaultClient, type WorkerStatus } from '#queue';
import { Vault } from '#vault';
import { checkVaultOwnsState, StartupFault } from '#vault/settings';
import { Allow, AuthGuard } from '../auth/auth.guard';
import { Commands } from '../commands/commands';

const MAX_NAMED = 5;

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
  async check(@Res({ passthrough: true }) reply: FastifyReply): Promise<Health> {
    const missing = await this.commands.missing();
    const withNames = this.guard.isFromPerson(reply.request);
    const asker = { vault: this.vault.layout.root, withNames };
    const worker = missing ? undefined : await this.worker.ask<WorkerStatus>(STATUS, asker);
    void reply.code(worker?.serving ? 200 : 503);
    const problems = worker?.problems ?? [];
    // A worker that is up reports a missing or replaced folder itself. The person gets advice too.
    const workerExplains = problems.length > 0 && !withNames;
    const absence = workerExplains ? undefined : this.vault.absence()?.error.message;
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
      problems: [
        ...(absence ? [(withNames && this.startupAdvice()) || absence] : []),
        ...problems.filter((problem) => problem !== absence),
        ...this.keyProblems(withNames),
      ],
    };
  }

  /** What a start would say of a folder that has taken the vault's place. It names paths. */
  private startupAdvice(): string | undefined {
    const { root, stateDir } = this.vault.layout;
    try {
      checkVaultOwnsState({ vault: root, stateDir });
    } catch (fault) {
      // Any other fault is from a folder that is not there at all.
      if (fault instanceof StartupFault) return `${fault.message}\nStop Lettuce first.`;
    }
    return undefined;
  }

  private keyProblems(withNames: boolean): string[] {
    if (!this.vault.isPresent()) return [];
    const problems = this.vault.state.keys().flatMap((key) => this.problemsWith(key));
    if (withNames || problems.length === 0) return problems;
    return ["A key's folders have changed. See `lettuce status`."];
  }

  private problemsWith(key: Key): string[] {
    const { hidden, folders } = this.vault;
    const undecided = hidden.stillHidden(key).filter(({ kept }) => !kept);
    const problems = undecided.slice(0, MAX_NAMED).map((each) => describeStillHidden(each, key));
    if (undecided.length > MAX_NAMED) {
      problems.push(
        `${undecided.length - MAX_NAMED} more paths are still hidden from ${key.label}.`,
      );
    }
    if (undecided.length > 0) {
      problems.push(
        `${problems.pop()} Choose "Keep hidden" or "Show" in the page, or run ` +
          '`lettuce keys edit` with --keep-hidden PATH or --show PATH.',
      );
    }
    // A hidden folder that is gone takes nothing from the key, and its files are reported above.
    const dormant = folders.dormantRules(key).filter(({ access }) => access !== 'hidden');
    return problems.concat(
      dormant.map(
        ({ folder, access }) =>
          `The key ${key.label} has a ${access} rule for ${folder}, which was renamed, moved or deleted.`,
      ),
    );
  }
}

function describeStillHidden({ path, from, access }: StillHidden, { label }: Key): string {
  if (path === '/') {
    return `The whole vault (/) is still hidden from ${label}, since nobody has said what became of ${from}.`;
  }
  const state = access === 'hidden' ? 'hidden from' : `limited to ${access} for`;
  return `${path} is still ${state} ${label}, since it came from ${from}.`;
}
