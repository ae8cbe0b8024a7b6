import { type DynamicModule, Module } from '@nestjs/common';
import { VaultClient } from '#queue';
import { Vault } from '#vault';
import { EventsController } from './admin/events.controller';
import { KeysController } from './admin/keys.controller';
import { LocksController } from './admin/locks.controller';
import { ProposalsController } from './admin/proposals.controller';
import { ServerController } from './admin/server.controller';
import { RateLimit } from './auth/rate-limit';
import { Commands } from './commands/commands';
import { GatewayContext } from './context';
import { HealthController } from './health/health.controller';
import { McpController } from './tools/mcp.controller';
import { ToolCalls } from './tools/tool-calls';
import { ToolsController } from './tools/tools.controller';

@Module({
  controllers: [
    McpController,
    ToolsController,
    ProposalsController,
    KeysController,
    LocksController,
    EventsController,
    ServerController,
    HealthController,
  ],
  providers: [Commands, RateLimit, ToolCalls],
})
export class GatewayModule {
  static with(context: GatewayContext, vault: Vault, worker: VaultClient): DynamicModule {
    return {
      module: GatewayModule,
      providers: [
        { provide: GatewayContext, useValue: context },
        { provide: Vault, useValue: vault },
        { provide: VaultClient, useValue: worker },
      ],
    };
  }
}
