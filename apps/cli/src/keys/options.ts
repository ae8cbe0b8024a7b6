import { Option } from 'commander';

export function folderOption(): Option {
  const help =
    'what the key may do in a folder: hidden, read, propose or write, as in Journal=hidden; ' +
    '/ is the whole vault; repeatable';
  return new Option('--folder <folder=access>', help).argParser(collect);
}

export function removeRuleOption(): Option {
  const help = "remove the key's rule for a folder; repeatable";
  return new Option('--remove-rule <folder>', help).argParser(collect);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
