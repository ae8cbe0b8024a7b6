import { upgradeLines } from './upgrade';

test("a move that format 3 left unfinished rewrites links under its key's folder rules", () => {
  const rules = { mode: 'write', rules: [{ folder: 'Private', access: 'hidden' }] };
  const plan = {
    type: 'relinkingPlanned',
    map: { moves: [{ from: 'A.md', to: 'B.md' }] },
    paths: ['C.md'],
    actor: { kind: 'key', label: 'writer' },
  };
  const [line] = upgradeLines([{ command: 'c', deadline: 1, events: [{ ...plan, grant: rules }] }]);
  expect(line.events).toEqual([{ ...plan, folderRules: rules }]);
});
