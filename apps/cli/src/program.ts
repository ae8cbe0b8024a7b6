import { Command } from 'commander';
import { version } from './installation';
import { addServerCommands } from './serve/commands';

/** Only describes the commands. Each loads its code when it runs, to keep the servers small. */
export function buildProgram(): Command {
  const program = new Command('lettuce')
    .description('Agents propose changes to your Markdown vault. You accept or reject them.')
    .version(version())
    .exitOverride()
    .showHelpAfterError('Add --help to see the usage.');
  addServerCommands(program);
  return program;
}
