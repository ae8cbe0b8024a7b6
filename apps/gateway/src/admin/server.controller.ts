import { Get } from '@nestjs/common';
import type { ServerInfo } from '#proposals';
import { Vault } from '#vault';
import { CLI_SCRIPT, VERSION } from '../installation';
import { AdminController, Does } from './admin-controller';

@AdminController('Server', 'server')
export class ServerController {
  constructor(private readonly vault: Vault) {}

  @Get()
  @Does('Describe this server', "vault, version, and cli: how to run this installation's command")
  describe(): ServerInfo {
    const cli = { node: process.execPath, script: CLI_SCRIPT };
    return { vault: this.vault.layout.root, version: VERSION, cli };
  }
}
