import type { Command } from 'commander';
import { Failure } from '../exit-codes';
import { vaultOption } from '../options';
import { visibleJson } from '../terminal/visible';
import type { Admin, AdminFlags } from './admin';

/** Gives `command` the flags `--vault` and `--json`, and runs it against the gateway's admin API. */
export function adminCommand<Flags>(
  command: Command,
  run: (admin: Admin, flags: Flags, ...args: string[]) => Promise<void>,
): void {
  command
    .addOption(vaultOption())
    .option('--json', "print the server's answer as JSON")
    .action(async () => {
      const flags = command.opts<Flags & AdminFlags>();
      try {
        const { Admin } = await import('./admin.js');
        await run(new Admin(flags), flags, ...command.args);
      } catch (fault) {
        if (flags.json && fault instanceof Failure)
          console.log(visibleJson({ error: fault.problem }));
        throw fault;
      }
    });
}
