import { Option, type Command } from 'commander';
import type { KeyMode, OnConflict } from '#proposals';
import { Failure } from '../exit-codes';
import { visibleJson } from '../terminal/visible';
import type { Admin, AdminFlags } from './admin';

/** Makes `command` one that talks to a gateway: `run` gets it, the flags and the arguments. */
export function adminCommand<Flags>(
  command: Command,
  run: (admin: Admin, flags: Flags, ...args: string[]) => Promise<void>,
): void {
  command
    .option('--vault <dir>', 'the vault, if several are being served')
    .option('--json', "print the server's answer as JSON")
    .action(async () => {
      const flags = command.opts<Flags & AdminFlags>();
      try {
        const { Admin } = await import('./admin.js');
        await run(new Admin(flags), flags, ...command.args);
      } catch (fault) {
        const asked = flags.json && fault instanceof Failure;
        if (asked) console.log(visibleJson({ error: fault.problem }));
        throw fault;
      }
    });
}

export function modeOption(
  help = 'read only, propose changes (the default), or write without review',
): Option {
  return new Option('--mode <mode>', help).choices([
    'read',
    'propose',
    'write',
  ] satisfies KeyMode[]);
}

export function onConflictOption(): Option {
  const help = 'what becomes of a proposal that cannot be carried over; keep is the default';
  const choices: OnConflict[] = ['keep', 'withdraw'];
  return new Option('--on-conflict <action>', help).choices(choices);
}
