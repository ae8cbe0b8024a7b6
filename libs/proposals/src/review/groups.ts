// Files with the same change, which the person needs to read only once.
import { groupBy, lastPart } from '#markdown';
import { type Change, type Effect, isAttachment, isUnread, textIn } from '../proposal';
import type { ChangeGroup, ListedChange } from './answers';
import type { Edit, Replacement } from './edits';
import { capitalized, describeFiles, quoted } from './wording';

export interface Group {
  changes: Change[];
  edit?: Edit;
  /** What is done to each file, as in "#a to #b". */
  what: string;
}

/** A changeset with no more files than this is shown in the agent's own order. */
const MAX_UNSORTED = 20;

/** The groups of two files or more. */
export function groupsOf({ changes, folders }: Effect, edits: Map<Change, Edit>): Group[] {
  const deleted = folders.filter(({ newPath }) => newPath === null).map(({ path }) => `${path}/`);
  const keyOf = (change: Change): string | undefined => {
    const { operation, path, before, after, linksOnly } = change;
    if (operation === 'delete')
      return isUnread(change) ? deleted.find((each) => path.startsWith(each)) : undefined;
    const [route, edit] = [routeOf(change), edits.get(change)];
    const isSame = isUnread(change) || (!isAttachment(change) && textIn(before) === textIn(after));
    if (route === undefined || !(isSame || linksOnly || edit)) return undefined;
    return JSON.stringify([operation, route, isSame, edit?.digest]);
  };
  return [...groupBy(changes, keyOf)].flatMap(([key, alike]) => {
    const first = alike[0] as Change;
    if (key === undefined || alike.length < 2) return [];
    const edit = edits.get(first);
    return {
      changes: alike,
      edit,
      what: first.after ? describe(first, edit) : `deleted with ${key}`,
    };
  });
}

/** From which folder to which a file moves, such as "Trip/ to Travel/". Undefined if it is renamed. */
function routeOf({ path, newPath }: Change): string | undefined {
  if (newPath === undefined) return '';
  if (lastPart(path) !== lastPart(newPath)) return undefined;
  const [from, to] = [path.split('/'), newPath.split('/')];
  while (from.length > 0 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  return `${from.join('/')}/ to ${to.join('/')}/`;
}

function describe(change: Change, edit?: Edit): string {
  const route = routeOf(change);
  if (change.operation === 'create') return 'created with the same text';
  const isRelinked = !edit && textIn(change.before) !== textIn(change.after);
  const parts = [
    route && `moved from ${route}`,
    isRelinked && 'links rewritten',
    edit && describeEdit(edit),
  ];
  return parts.filter(Boolean).join(', ') || 'no change';
}

function describeEdit({ replacements }: Edit): string {
  const describeOne = ({ old, now }: Replacement): string => {
    if (old && now) return `${quoted(old)} to ${quoted(now)}`;
    if (old || now) return `${quoted(old || now)} ${old ? 'removed' : 'added'}`;
    return 'white space changed';
  };
  return replacements.map(describeOne).join(', ');
}

/**
 * Every change in a group, in reading order: first the files that differ, so that one real edit
 * cannot hide among thousands of routine ones, and then the groups from the smallest up.
 */
export function inReadingOrder(
  changes: Change[],
  groups: Group[],
  listed: ListedChange[],
  warnedOf: ReadonlySet<string>,
): ChangeGroup[] {
  const positions = new Map(changes.map((change, at) => [change, at]));
  const positionOf = (change: Change): number => positions.get(change) as number;
  const shared = groups.flatMap(({ changes: all, edit, what }) => {
    const fresh = all.filter((change) => !listed[positionOf(change)]?.staleReason);
    const names =
      edit && all[0]?.before ? ` in ${describeFiles(fresh)}` : `: ${describeFiles(fresh)}`;
    const text = capitalized(what) + names;
    return fresh.length < 2 ? [] : { text, changes: fresh.map(positionOf) };
  });
  const grouped = new Set(shared.flatMap((group) => group.changes));
  const alone = [...changes.keys()].filter((at) => !grouped.has(at));
  const rankOf = (at: number): number => {
    const {
      operation,
      path,
      newPath = path,
      staleReason,
      lines,
      linksOnly,
      newSize,
    } = listed[at] as ListedChange;
    if (staleReason || warnedOf.has(path) || warnedOf.has(newPath)) return 0;
    const isEdited = lines ? lines.added + lines.removed > 0 && !linksOnly : newSize !== undefined;
    return isEdited || operation === 'create' || operation === 'delete' ? 1 : 2;
  };
  if (changes.length > MAX_UNSORTED) alone.sort((a, b) => rankOf(a) - rankOf(b));
  return [
    ...alone.map((at) => ({ changes: [at] })),
    ...shared.sort((a, b) => a.changes.length - b.changes.length),
  ];
}
