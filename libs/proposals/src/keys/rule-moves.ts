// What becomes of a key's folder rules, and of the files hidden from it, when Lettuce moves files.
import { ancestorsOf, foldName, isWithin, type Move } from '#markdown';
import { Access, type FolderRule, lowest } from './access';
import type { VaultFacts } from '../facts';
import type { Key } from './key';
import { type Effect, type FolderChange, targetOf } from '../proposal';

type Sources = Pick<VaultFacts, 'files' | 'stillHidden'>;

type Moves = Pick<Effect, 'changes' | 'folders'>;

export interface MoveOutcome {
  /** The rules while the files move. They hide both places, so that no moment shows the key more. */
  rulesDuring: FolderRule[];
  rulesAfter: FolderRule[];
  /** Hidden files that go where the key could see them, and that stay hidden all the same. */
  stillHidden: Move[];
  /** The other such files. The reviewer is warned of these, so an accept shows them to the key. */
  revealed: Move[];
}

export function followMoves(key: Key, { changes, folders }: Moves, vault: Sources): MoveOutcome {
  const { mode, rules = [] } = key;
  const byRules = new Access(key);
  const filled = new Set(
    changes.flatMap((change) => ancestorsOf(foldName(targetOf(change) ?? ''))),
  );
  const copies: FolderRule[] = [];
  const kept: FolderRule[] = [];
  /** Hidden folders that move into one that exists. A rule there would hide its other notes too. */
  const merged: FolderRule[] = [];
  for (const rule of rules) {
    const folder = newPathOf(rule.folder, folders);
    if (!folder || byRules.isRestrictedBy(rule) || filled.has(foldName(rule.folder)))
      kept.push(rule);
    if (!folder || !filled.has(foldName(folder))) continue;
    if (vault.files.existingFolder(folder) === undefined)
      copies.push({ folder, access: rule.access });
    else if (rule.access === 'hidden') merged.push({ folder: rule.folder, access: 'hidden' });
    else copies.push({ folder, access: lowest([rule.access, byRules.inFolder(folder)]) });
  }
  const rulesDuring = combine(
    rules,
    copies.filter(({ access }) => access === 'hidden'),
  );
  const rulesAfter = combine(kept, copies);

  const stillHidden = vault.stillHidden(key);
  const before = new Access({ mode, rules, stillHidden });
  const after = new Access({ mode, rules: rulesAfter, stillHidden });
  const staysHidden = new Access({ mode, rules: merged, stillHidden });
  const leaving = changes.flatMap(({ path: from, newPath: to }) =>
    to && !before.canSee(from) && after.canSee(to) ? { from, to } : [],
  );
  // `inFolder` goes by the path alone, without the name that hides a recovered note.
  const isRevealed = ({ from }: Move): boolean => staysHidden.inFolder(from) !== 'hidden';
  return {
    rulesDuring,
    rulesAfter,
    stillHidden: leaving.filter((move) => !isRevealed(move)),
    revealed: leaving.filter(isRevealed),
  };
}

/** The labels of the keys that would see a moved file which is hidden from them now. */
export function revealedTo(moves: Moves, keys: readonly Key[], vault: Sources): string[] {
  if (!moves.changes.some(({ newPath }) => newPath)) return [];
  const isRevealed = (key: Key): boolean =>
    !!key.rules && followMoves(key, moves, vault).revealed.length > 0;
  return keys.filter(isRevealed).map(({ label }) => label);
}

/** Undefined unless the folder moves, by itself or with one around it. */
function newPathOf(folder: string, changes: readonly FolderChange[]): string | undefined {
  const [change] = changes
    .filter(({ path }) => isWithin(foldName(folder), foldName(path)))
    .sort((a, b) => b.path.length - a.path.length);
  if (!change?.newPath) return undefined;
  return [change.newPath, ...folder.split('/').slice(change.path.split('/').length)].join('/');
}

/** Of two rules for one folder, the stricter holds. */
function combine(rules: readonly FolderRule[], more: readonly FolderRule[]): FolderRule[] {
  const byFolder = new Map<string, FolderRule>();
  for (const { folder, access } of [...rules, ...more]) {
    const other = byFolder.get(foldName(folder))?.access ?? access;
    byFolder.set(foldName(folder), { folder, access: lowest([access, other]) });
  }
  return [...byFolder.values()];
}
