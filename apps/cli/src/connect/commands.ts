import { Argument, type Command } from 'commander';
import { CLIENTS, type Client, HOSTED_CLIENTS } from '#clients';
import { folderOption, modeOption, vaultOption } from '../options';
import { adminCommand } from '../rest/admin-command';
import type { ConnectFlags } from './connect';

export function addConnectCommands(program: Command): void {
  adminCommand(
    program
      .command('connect')
      .summary('connect an MCP client')
      .description(
        "Make a key for an MCP client, and print that client's configuration. For claude-ai and " +
          'chatgpt, which sign in with OAuth, print the steps instead.',
      )
      .addArgument(new Argument('<client>', 'the client').choices([...CLIENTS, ...HOSTED_CLIENTS]))
      .option('--label <label>', "the key's label (default: the client's name)")
      .option('--name <name>', "the server's name in the client (default: lettuce)")
      .addOption(modeOption())
      .addOption(folderOption())
      .option('--rotate', 'if a key has that label, replace it')
      .option(
        '--write',
        "merge it into the client's JSON file, keeping a backup (claude-desktop, cursor, vscode)",
      ),
    async (admin, flags: ConnectFlags, client) => {
      const hosted = HOSTED_CLIENTS.find((name) => name === client);
      if (hosted) return (await import('./hosted.js')).connectHosted(admin, hosted, flags);
      return (await import('./connect.js')).connect(admin, client as Client, flags);
    },
  );

  program
    .command('mcp')
    .summary('bridge a stdio MCP client to the gateway')
    .description(
      'Serve MCP on standard input and output, for clients that cannot use HTTP. Calls go to ' +
        'the gateway at LETTUCE_URL, or the one on this machine, with the key in LETTUCE_KEY. ' +
        'The gateway need not be up yet.',
    )
    .addOption(vaultOption())
    .action(async ({ vault }: { vault?: string }) =>
      (await import('../bridge/bridge.js')).bridge(vault),
    );
}
