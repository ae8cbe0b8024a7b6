// The parts into which a changeset can be taken apart.
import { addTo, ancestorsOf, foldName, isWithin } from '#markdown';
import type { Change, Effect } from '../proposal';
import { type Refused, refuse } from '../refusal';

/** The first change cannot be applied without the second. */
export type Tie = [change: Change, needed: Change];

/** The changes that the paths name. Each is a file's old or new path, or a folder above one. */
export function changesAt({ changes }: Effect, paths: readonly string[]): Set<Change> | Refused {
  const exact = byName(changes, (path) => path);
  const folded = byName(changes, foldName);
  const named = new Set<Change>();
  for (const given of new Set(paths)) {
    const names = given.endsWith('/') ? [given] : [given, `${given}.md`, `${given}/`];
    const candidates = [
      ...names.map((name) => exact.get(name)),
      ...names.map((name) => folded.get(foldName(name))),
    ];
    const found = candidates.find(Boolean);
    if (!found) {
      const hint = "Give a file's old or new path as the proposal lists it, or a folder.";
      return refuse('invalidArguments', `This proposal does not change ${given}.`, hint);
    }
    for (const change of found) named.add(change);
  }
  return named;
}

/** The changes by each of their paths, and by each folder above those, with a closing slash. */
function byName(changes: Change[], spell: (path: string) => string): Map<string, Change[]> {
  return byKeys(changes, ({ path, newPath = path }) =>
    [path, newPath].flatMap((each) => withFolders(spell(each))),
  );
}

export function finalPath({ path, newPath }: Change): string {
  return newPath ?? path;
}

function withFolders(path: string): string[] {
  return [path, ...ancestorsOf(path).map((folder) => `${folder}/`)];
}

/** Each change under every one of its keys. */
export function byKeys(
  changes: readonly Change[],
  keysOf: (change: Change) => Iterable<string>,
): Map<string, Change[]> {
  const groups = new Map<string, Change[]>();
  for (const change of changes) {
    for (const key of new Set(keysOf(change))) addTo(groups, key, change);
  }
  return groups;
}

/** What the changes need of each other: a path that is freed, or a file that is to take links. */
export function pathTies({ changes, folders, redirects }: Effect): Tie[] {
  const arriving = changes.filter(({ operation }) => ['create', 'move'].includes(operation));
  const leaving = changes.filter(({ operation }) => ['delete', 'move'].includes(operation));
  const arrivalAt = new Map(arriving.map((change) => [finalPath(change), change]));
  const arrivingAt = byKeys(arriving, (change) => withFolders(foldName(finalPath(change))));
  const leavingFrom = byKeys(leaving, ({ path }) => withFolders(foldName(path)));
  const leavingFolder = (folder: string): Change[] => leavingFrom.get(`${foldName(folder)}/`) ?? [];

  // A file may also take the name of a folder, and a folder that of a file.
  const forPlace = [...arrivalAt].flatMap(([path, change]) => {
    const files = [path, ...ancestorsOf(path)].flatMap(
      (name) => leavingFrom.get(foldName(name)) ?? [],
    );
    return [...files, ...leavingFolder(path)].map((needed): Tie => [change, needed]);
  });
  const forLinks = redirects.flatMap(({ path, redirectTo }): Tie[] => {
    const deletion = leavingFrom.get(foldName(path))?.find((change) => change.path === path);
    const target = arrivalAt.get(redirectTo);
    return deletion && target ? [[deletion, target]] : [];
  });
  // Where one folder takes another's place, half of it would mix the two.
  const forFolders = folders.flatMap(({ path, newPath }) =>
    folders
      .filter((left) => newPath !== null && isWithin(foldName(newPath), foldName(left.path)))
      .flatMap((left) => allTied([...leavingFolder(path), ...leavingFolder(left.path)])),
  );
  // While a folder stands, a file that is to arrive in its name in other letter case would go into it.
  const forSpelling = folders.flatMap(({ path }) => {
    const within = arrivingAt.get(`${foldName(path)}/`) ?? [];
    const arrivals = within.filter((change) => !isWithin(finalPath(change), path));
    return arrivals.length > 0 ? allTied([...arrivals, ...leavingFolder(path)]) : [];
  });
  return [...forPlace, ...forLinks, ...forFolders, ...forSpelling];
}

/** Ties by which each of the changes needs all the others. */
export function allTied(changes: Change[]): Tie[] {
  return changes.map((change, at) => [change, changes.at(at - 1) as Change]);
}

/**
 * The effect of some of the changes. A folder goes with each part that has one of its files, and
 * the links to a section follow it when it leaves its note.
 */
export function partWith(effect: Effect, isIn: (change: Change) => boolean): Effect {
  const changes = effect.changes.filter(isIn);
  const deleted = changes.filter(({ operation }) => operation === 'delete');
  const kept = changes.filter(({ operation }) => operation !== 'delete');
  const leaving = changes.filter(({ operation }) => ['delete', 'move'].includes(operation));
  const deletedPaths = new Set(deleted.map(({ path }) => path));
  const finalPaths = new Set(kept.map(finalPath));
  const leftFolders = new Set(leaving.flatMap(({ path }) => ancestorsOf(path)));
  return {
    changes,
    folders: effect.folders.filter(({ path }) => leftFolders.has(path)),
    redirects: effect.redirects.filter(({ path }) => deletedPaths.has(path)),
    headings: effect.headings.filter(({ path }) => finalPaths.has(path) || deletedPaths.has(path)),
    skipped: effect.skipped.filter((path) => finalPaths.has(path)),
    ...(effect.jobs && { jobs: effect.jobs }),
    isChangeset: effect.isChangeset,
  };
}
