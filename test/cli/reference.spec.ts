import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';

const root = path.resolve(__dirname, '../..');
const page = path.join(root, 'docs/cli.md');

function helpOf(command: Command, name: string): string[] {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text), getOutHelpWidth: () => 96 });
  command.configureOutput({ getOutHasColors: () => false }).outputHelp();
  const isGroup = command.parent && command.commands.length > 0;
  return [
    ...(isGroup ? [] : [`### ${name}\n\n\`\`\`text\n${help}\`\`\`\n`]),
    ...command.commands.flatMap((each) => helpOf(each, `${name} ${each.name()}`)),
  ];
}

test('the reference in docs/cli.md is what --help prints', () => {
  const { buildProgram } = jest.requireActual(path.join(root, 'dist/apps/cli/src/program.js'));
  const [manual] = fs.readFileSync(page, 'utf8').split(/^(?=### lettuce$)/m);
  const current = [`${manual!.trimEnd()}\n`, ...helpOf(buildProgram(), 'lettuce')].join('\n');
  if (process.env.UPDATE_DOCS) fs.writeFileSync(page, current);
  expect(fs.readFileSync(page, 'utf8')).toBe(current);
});
