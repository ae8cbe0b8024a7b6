// How folder rules follow the folders that Lettuce moves. Before the transaction each rule is put on
// both paths, so that no moment of the move shows a key more. Afterwards the one that holds is kept.
import { foldName } from '#markdown';
import { Access, lowest } from './access';
import type { VaultFacts } from './decide/facts';
import type { Key, KeyRule } from './key';
import { changesOf, type Effect, type FolderChange } from './proposal';

type Folders = Pick<VaultFacts, 'existingFolder'>;

/** The key's rules for the time of the transaction. Undefined if none of them is affected. */
export function rulesDuring(
  key: Key,
  changes: readonly FolderChange[],
  vault: Folders,
): KeyRule[] | undefined {
  const access = new Access(key);
  const deepestFirst = changes.toSorted((a, b) => b.path.length - a.path.length);
  const rules = (key.rules ?? []).flatMap((rule): KeyRule[] => {
    const change = deepestFirst.find(({ path }) => isAtOrBelow(rule.folder, path));
    // A folder that is missing already must go on locking the key out.
    if (!change || !vault.existingFolder(rule.folder, rule.identity)) return [rule];
    if (change.newPath === null) return [{ ...rule, changing: 'deleting' }];
    const below = rule.folder.split('/').slice(change.path.split('/').length);
    const folder = [change.newPath, ...below].join('/');
    // Merging into a folder must not open up the notes that are in it already.
    const there = vault.existingFolder(change.newPath) ? access.inFolder(folder) : rule.access;
    return [
      { ...rule, changing: 'leaving' },
      { folder, access: lowest([rule.access, there]), changing: 'arriving' },
    ];
  });
  return rules.some(({ changing }) => changing) ? rules : undefined;
}

/** The rules once the transaction has ended. Undefined if none of them was affected. */
export function rulesAfter(key: Key, isCommitted: boolean, vault: Folders): KeyRule[] | undefined {
  const { rules = [] } = key;
  if (!rules.some(({ changing }) => changing)) return undefined;
  const staying = rules.filter(({ changing }) => !changing);
  const before = new Access({ ...key, rules: rules.filter((r) => r.changing !== 'arriving') });
  const byFolder = new Map(staying.map((rule) => [foldName(rule.folder), rule]));
  for (const { changing, ...rule } of rules.filter((each) => each.changing)) {
    const found = vault.existingFolder(rule.folder);
    if (changing === 'arriving' && !(isCommitted && found)) continue;
    if (changing === 'leaving' && isCommitted && !found) continue;
    const other = byFolder.get(foldName(rule.folder));
    // A folder that arrives under the name of a missing one must not end the key's suspension.
    const keepsIdentity = other && staying.includes(other) && before.isRestrictedBy(other);
    byFolder.set(foldName(rule.folder), {
      ...rule,
      ...found,
      ...(keepsIdentity && { identity: other.identity }),
      access: lowest([rule.access, other?.access ?? rule.access]),
    });
  }
  return [...byFolder.values()];
}

/** The labels of the keys that would see a moved file which is hidden from them now. */
export function revealedTo(effect: Effect, keys: readonly Key[], vault: Folders): string[] {
  const folders = (effect.operation === 'changeset' && effect.folders) || [];
  const moves = changesOf(effect).filter((change) => change.operation === 'move');
  const isRevealed = (key: Key): boolean => {
    const before = new Access(key);
    if (!before.hidesAny) return false;
    const after = new Access({ ...key, rules: rulesDuring(key, folders, vault) ?? key.rules });
    return moves.some(({ path, newPath }) => !before.canSee(path) && after.canSee(newPath));
  };
  return moves.length === 0 ? [] : keys.filter(isRevealed).map(({ label }) => label);
}

function isAtOrBelow(folder: string, top: string): boolean {
  return `${foldName(folder)}/`.startsWith(`${foldName(top)}/`);
}
