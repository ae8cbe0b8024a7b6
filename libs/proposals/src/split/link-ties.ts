// A changeset's texts have the links that are right once all of it is accepted. Taken apart, one
// part's accept rewrites links in the other's files, and in the end each must be as the whole has it.
import { isDeepStrictEqual } from 'node:util';
import {
  type FilesNamed,
  groupBy,
  isWithin,
  linksIn,
  nameKey,
  type Relocation,
  relocationOf,
  renameFolderInBases,
} from '#markdown';
import type { VaultFacts } from '../facts';
import { mergeRelinked, relinked } from '../merge/relinked';
import { type Change, type Effect, pathMapOf, pathsOf, textIn } from '../proposal';
import { allTied, byKeys, finalPath, type Tie } from './parts';

/** The changes of `part` whose links would end up differently, in either order, without those of `other`. */
export function linkTies(part: Effect, other: Effect, onDisk: FilesNamed): Tie[] {
  const [ownMap, otherMap] = [pathMapOf(part), pathMapOf(other)];
  const otherFirst = relocationOf(otherMap, onDisk);
  if (otherFirst.keys.size === 0) return [];
  const ownSecond = relocationOf(ownMap, otherFirst.filesNamed);
  const otherSecond = relocationOf(otherMap, relocationOf(ownMap, onDisk).filesNamed);
  const named = byNameKey(other.changes);

  return part.changes.flatMap((change) => {
    const after = textIn(change.after);
    if (after === null) return [];
    const path = finalPath(change);
    const outcomes = [
      relinked(path, after, otherSecond),
      refreshedAfter(otherFirst, change, ownSecond),
    ];
    if (outcomes.every((text) => text === after)) return [];
    const links = [after, textIn(change.before) ?? ''].flatMap((text) => linksIn(path, text));
    return [...new Set(links.map(({ target }) => nameKey(target)))]
      .filter((key) => otherFirst.keys.has(key))
      .flatMap((key) => named.get(key) ?? [])
      .map((needed): Tie => [change, needed]);
  });
}

/**
 * The changes that have to stay together for the links in the vault's other files. While a file has a
 * namesake that the other part removes, a link to it gets a longer spelling, which it would then keep.
 */
export function spellingTies(whole: Effect, parts: [Effect, Effect], vault: VaultFacts): Tie[] {
  const [names, otherNames] = parts.map(namesIn) as [Set<string>, Set<string>];
  if (![...names].some((name) => otherNames.has(name))) return [];
  const onDisk = (key: string): readonly string[] => vault.index.filesNamed(key);
  const atOnce = relocationOf(pathMapOf(whole), onDisk);
  const orders = [parts, parts.toReversed()].map(([one, other]) => {
    const first = relocationOf(pathMapOf(one as Effect), onDisk);
    return { first, second: relocationOf(pathMapOf(other as Effect), first.filesNamed) };
  });
  const own = new Set(pathsOf(whole));
  const named = byNameKey(whole.changes);
  const keys = new Set<string>();
  for (const path of vault.index.filesLinkingTo(atOnce.keys)) {
    const note = own.has(path) ? undefined : vault.files.note(path, { exact: true });
    if (note?.kind !== 'present') continue;
    const wanted = relinked(path, note.text, atOnce);
    for (const { first, second } of orders) {
      const midway = relinked(path, note.text, first);
      const result = relinked(path, midway, second);
      if (result === wanted) continue;
      // Rewriting neither adds nor removes a link, so the lists match one to one.
      const lists = [wanted, result, midway, note.text].map((text) => linksIn(path, text));
      lists[0]?.forEach((link, at) => {
        if (isDeepStrictEqual(link, lists[1]?.[at])) return;
        for (const links of lists) keys.add(nameKey(links[at]?.target ?? ''));
      });
    }
  }
  return allTied([...keys].flatMap((key) => named.get(key) ?? []));
}

function byNameKey(changes: Change[]): Map<string, Change[]> {
  return byKeys(changes, ({ path, newPath = path }) => [path, newPath].map(nameKey));
}

/** The `nameKey`s that links may have before or after the part is accepted. */
function namesIn({ changes, redirects, headings }: Effect): Set<string> {
  const paths = [
    ...pathsOf({ changes: changes.filter(({ operation }) => operation !== 'modify') }),
    ...redirects.map(({ redirectTo }) => redirectTo),
    ...headings.flatMap(({ path, newPath = path }) => [path, newPath]),
  ];
  return new Set(paths.map(nameKey));
}

/** The bases of `part` that follow a folder which only `other` moves. Alone, they would show nothing. */
export function baseTies(part: Effect, other: Effect): Tie[] {
  return other.folders.flatMap((folder) => {
    const { path, newPath } = folder;
    const needed = other.changes.find((change) => isWithin(change.path, path));
    if (newPath === null || !needed || part.folders.includes(folder)) return [];
    const follows = (change: Change): boolean => {
      const [before, after] = [textIn(change.before), textIn(change.after)];
      const names = (text: string): boolean =>
        renameFolderInBases(change.path, text, path, newPath) !== text;
      return before !== null && after !== null && names(before) && !names(after);
    };
    return part.changes.filter(follows).map((change): Tie => [change, needed]);
  });
}

/**
 * Links follow a section when it leaves its note, which may be before it arrives in the other. So the
 * two stay together where such a link could meanwhile be taken for one to another note or heading.
 */
export function sectionTies({ changes, headings }: Effect, onDisk: FilesNamed): Tie[] {
  const at = groupBy(changes, finalPath);
  const named = byNameKey(changes);
  const sources = new Set(headings.map(({ path }) => path));
  return headings.flatMap(({ path, newPath, newNth }) => {
    if (newPath === undefined) return [];
    const [from = [], to = []] = [at.get(path), at.get(newPath)];
    const key = nameKey(newPath);
    const isInPlace = to.every(({ operation }) => operation === 'modify');
    const namesakes = (named.get(key) ?? []).filter((change) => !to.includes(change));
    const isUnique = namesakes.length === 0 && (isInPlace || onDisk(key).length === 0);
    if (isUnique && !newNth && !sources.has(newPath)) return [];
    return from.flatMap((change) => [...to, ...namesakes].map((needed): Tie => [change, needed]));
  });
}

/** The change's new text once the other part has been accepted. Undefined if it would conflict. */
function refreshedAfter(other: Relocation, change: Change, own: Relocation): string | undefined {
  const [before, after] = [textIn(change.before), textIn(change.after) as string];
  const current = before && relinked(change.path, before, other);
  if (!before || !current || current === before) return after;
  const path = finalPath(change);
  return mergeRelinked({ before, after, args: change.args }, current, (text) =>
    relinked(path, text, own),
  );
}
