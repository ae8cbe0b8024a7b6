import {
  filesNamedAmong,
  groupBy,
  parentOf,
  relocationOf,
  renameHeading,
  rewriteLinks,
} from '#markdown';
import { type Change, dataIn, type Effect, type FolderChange, pathsOf, textIn } from '../proposal';
import { isRefused } from '../refusal';
import type { Group } from './groups';
import { capitalized, count, describeFiles, quoted } from './wording';

/** A changeset at a glance. */
export interface ChangesetSummary {
  summary: string;
  inFolders: string[];
  inRoot?: true;
  deletes: number;
}

/** More folders, groups, headings or redirects than this are counted and not named. */
const MAX_NAMED = 2;
const MAX_FOLDERS = 1000;

export function summarizeChangeset(changeset: Effect, groups: Group[]): ChangesetSummary {
  const folders = new Set(pathsOf(changeset).map(parentOf));
  const inRoot = folders.delete('') || undefined;
  return {
    summary: sentenceFor(changeset, groups),
    inFolders: [...folders].slice(0, MAX_FOLDERS),
    inRoot,
    deletes: changeset.changes.filter(({ operation }) => operation === 'delete').length,
  };
}

/** Such as "Moves Trip/ to Travel/ (14 files), edits 2 notes". Every change is in some clause. */
function sentenceFor(changeset: Effect, groups: Group[]): string {
  const { changes, folders, redirects } = changeset;
  const headings = changeset.headings.filter(({ newPath }) => newPath === undefined);
  const unlisted = new Set(changes);
  const take = (fits: (change: Change) => boolean): Change[] => {
    const taken = [...unlisted].filter(fits);
    for (const change of taken) unlisted.delete(change);
    return taken;
  };
  const takeAll = (kind: Change['operation']): Change[] =>
    take(({ operation }) => operation === kind);
  const clauses: string[] = [];
  const addClause = (verb: string, some: Change[]): void => {
    if (some.length > 0) clauses.push(`${verb} ${describeFiles(some)}`);
  };

  for (const folder of folders.length > MAX_NAMED ? [] : folders) {
    const { length } = take((change) => goesWith(folder, change));
    if (length === 0) continue;
    const files = count(length, 'file');
    const { path, newPath } = folder;
    clauses.push(
      newPath === null ? `deletes ${path}/ (${files})` : `moves ${path}/ to ${newPath}/ (${files})`,
    );
  }
  const largest = groups.filter(verbFor).sort((a, b) => b.changes.length - a.changes.length);
  const alike = new Set(largest.slice(0, MAX_NAMED).flatMap((group) => group.changes));
  take((change) => alike.has(change));
  for (const group of largest.slice(0, MAX_NAMED))
    addClause(verbFor(group) as string, group.changes);
  addClause('creates', takeAll('create'));
  // A note that goes with its folder is named again if its text is edited too.
  const isEdited = (change: Change): boolean =>
    !!change.before && !!change.after && dataIn(change.before) !== dataIn(change.after);
  const edited = changes.filter((change) => isEdited(change) && !alike.has(change));
  const isLinksOnly = (change: Change): boolean => !!change.linksOnly;
  const hasOwnClause = (change: Change): boolean =>
    isLinksOnly(change) || (headings.length <= MAX_NAMED && onlyRenamesHeading(changeset, change));
  addClause(
    'edits',
    edited.filter((change) => !hasOwnClause(change)),
  );
  if (headings.length > MAX_NAMED) clauses.push(`renames ${count(headings.length, 'heading')}`);
  for (const { path, heading, newHeading } of headings.length > MAX_NAMED ? [] : headings) {
    clauses.push(`renames the heading ${quoted(heading)} to ${quoted(newHeading)} in ${path}`);
  }
  clauses.push(...sectionClauses(changeset));
  const moves = takeAll('move');
  if (moves.length === 1) clauses.push(`moves ${describeFiles(moves)} to ${moves[0]?.newPath}`);
  else addClause('moves', moves);
  addClause('updates links in', take(isLinksOnly));
  for (const { path, redirectTo } of redirects.length > MAX_NAMED ? [] : redirects) {
    // Reconciling keeps the redirect of a note that has been deleted by hand.
    const [deleted] = take((change) => change.operation === 'delete' && change.path === path);
    clauses.push(
      deleted
        ? `deletes ${path} (its links go to ${redirectTo})`
        : `points the links to ${path} at ${redirectTo}`,
    );
  }
  addClause('deletes', takeAll('delete'));

  return capitalized(clauses.join(', ') || `changes ${describeFiles(changes)}`);
}

/** A section that moves is listed with each heading and block in it, its own heading first. */
function sectionClauses({ headings }: Effect): string[] {
  const moved = headings.filter(({ newPath }) => newPath !== undefined);
  const routes = [...groupBy(moved, ({ path, newPath }) => `from ${path} to ${newPath}`)];
  if (routes.length > MAX_NAMED)
    return [`moves ${count(moved.filter(isHeading).length, 'heading')} between notes`];
  return routes.map(([route, entries]) => {
    const [first, ...others] = entries.filter(isHeading);
    const more = others.length > 0 ? ` and ${count(others.length, 'more heading')}` : '';
    return `moves ${first ? quoted(first.heading) : 'text'}${more} ${route}`;
  });
}

function isHeading({ heading }: { heading: string }): boolean {
  return !heading.startsWith('^');
}

function onlyRenamesHeading({ headings }: Effect, change: Change): boolean {
  const path = change.newPath ?? change.path;
  const rename = headings.find((each) => each.path === path);
  const result =
    rename && renameHeading(textIn(change.before) ?? '', rename.heading, rename.newHeading);
  if (!result || isRefused(result)) return false;
  const relocation = relocationOf({ moves: [], headings }, filesNamedAmong([path]));
  return rewriteLinks({ path, text: result.text }, relocation) === textIn(change.after);
}

function goesWith(folder: FolderChange, { operation, path, newPath }: Change): boolean {
  if (!path.startsWith(`${folder.path}/`)) return false;
  return folder.newPath === null
    ? operation === 'delete'
    : newPath === folder.newPath + path.slice(folder.path.length);
}

/** Such as "renames #a to #b in". Undefined for a group whose edit is too long to tell. */
function verbFor({ edit, changes: [first] }: Group): string | undefined {
  const [{ old = '', now = '' } = {}, ...others] = edit?.replacements ?? [];
  if (others.length > 0 || first?.operation !== 'modify' || `${old}${now}`.includes('\n'))
    return undefined;
  if (old && now)
    return `${old[0] === '#' && now[0] === '#' ? 'renames' : 'changes'} ${quoted(old)} to ${quoted(now)} in`;
  if (old) return `removes ${quoted(old)} from`;
  return now ? `adds ${quoted(now)} to` : undefined;
}
