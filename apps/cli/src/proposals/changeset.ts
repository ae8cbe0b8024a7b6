import { changedLines, count, listNames, number } from '#clients';
import type { ChangeDetail, ChangeGroup, ChangesetDetail, ListedChange, Passage } from '#proposals';
import type { Admin } from '../rest/admin';
import { paint } from '../terminal/colour';
import { table } from '../terminal/layout';
import { visibleLine } from '../terminal/visible';
import { describeChange } from './describe';
import { describeDiff } from './diff';

/** How many files that differ, or groups of files that do not, are shown at a time. */
export const GROUPS_AT_ONCE = 20;
const MAX_PASSAGES = 10;

export function fetchChange(admin: Admin, id: string, position: number): Promise<ChangeDetail> {
  return admin.call<ChangeDetail>('GET', `/proposals/${id}/changes/${position}`);
}

/**
 * Prints a list of these groups, and then one diff for each as it arrives. With `all`, it prints
 * every file of a group.
 */
export async function printGroups(
  admin: Admin,
  { id, changes }: ChangesetDetail,
  groups: ChangeGroup[],
  all = false,
): Promise<void> {
  const fileAt = (position: number): ListedChange => changes[position] as ListedChange;
  const shownOf = (group: ChangeGroup): number[] => group.changes.slice(0, all ? Infinity : 1);
  const rows = groups.flatMap((group) => {
    const indent = group.text ? '  ' : '';
    const files = shownOf(group)
      .map(fileAt)
      .map((file) => [indent + describeChange(file), remarksOn(file)]);
    if (!group.text) return files;
    const rest = group.changes.length - files.length;
    return [
      [visibleLine(group.text), ''],
      ...files,
      ...(rest > 0 ? [[`  and ${number(rest)} more like it`, '']] : []),
    ];
  });
  console.log(table(['FILE', 'CHANGE'], rows));
  for (const position of groups.flatMap(shownOf)) {
    if (changedLines(fileAt(position)) === 0) continue;
    console.log(`\n${describeFile(await fetchChange(admin, id, position))}`);
  }
}

export function describeFile(change: ChangeDetail): string {
  const { leaving = [], arriving = [] } = change;
  const passages = [
    ...leaving.map((passage) =>
      passage.path === null
        ? paint('red', `Lost: text in old ${describeLines(passage)}`)
        : paint('blue', `Moved to ${visibleLine(passage.path)}: old ${describeLines(passage)}`),
    ),
    ...arriving.map((passage) =>
      paint('blue', `Moved from ${visibleLine(passage.path ?? '')}: new ${describeLines(passage)}`),
    ),
  ];
  const rest = passages.length - MAX_PASSAGES;
  return [
    paint('bold', describeChange(change)),
    describeDiff(change),
    ...passages.slice(0, MAX_PASSAGES),
    rest > 0 && `and ${count(rest, 'more passage')}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function describeLines({ first, last, differs = [] }: Passage): string {
  const lines = first === last ? `line ${first}` : `lines ${first}-${last}`;
  const differing = [...new Set(differs.map(({ line }) => String(line)))];
  return differing.length > 0
    ? `${lines}, with a difference in line ${listNames(differing, MAX_PASSAGES)}`
    : lines;
}

function remarksOn({ lines, size, newSize, linksOnly, staleReason }: ListedChange): string {
  const { added = 0, removed = 0, lost = 0 } = lines ?? {};
  const amounts = [added && paint('green', `+${added}`), removed && paint('red', `-${removed}`)];
  const sizes = [size, newSize].flatMap((bytes) =>
    bytes === undefined ? [] : count(bytes, 'byte'),
  );
  return [
    lines ? amounts.filter(Boolean).join(' ') || 'same text' : `attachment, ${sizes.join(' -> ')}`,
    linksOnly && added + removed > 0 && 'links only',
    lost > 0 && paint('yellow', 'loses text'),
    staleReason && paint('red', `stale: ${staleReason}`),
  ]
    .filter(Boolean)
    .join(', ');
}
