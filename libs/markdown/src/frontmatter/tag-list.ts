import { isSeq, type ParsedNode, type YAMLSeq } from 'yaml';
import { distinctTags, foldTag, maskTemplateCode, splitTags, tagItems, withoutHash } from '../tags';
import { endOfLine, startOfLine, startOfNextLine, type Splice } from '../text';
import type { Entries } from './entries';
import { printString } from './scalars';

interface TagChange {
  kept: boolean[];
  added: string[];
  /** The list as it should read afterwards. */
  result: unknown[];
}

/** Null if the list is as asked already. */
export function planTags(value: unknown, add: string[], remove: string[]): TagChange | null {
  const items: unknown[] =
    typeof value === 'string' ? splitTags(value).map(withoutHash) : [value ?? []].flat();
  const folded = tagItems(value).map(foldTag);
  const unwanted = new Set(remove.map(foldTag));
  const present = new Set(folded);
  const kept = folded.map((tag) => !unwanted.has(tag));
  const added = distinctTags(add).filter((tag) => !present.has(foldTag(tag)));
  if (added.length === 0 && kept.every(Boolean)) return null;
  return { kept, added, result: items.filter((_, index) => kept[index]).concat(added) };
}

/** Whether `tags` has template code in a string, or over several items: a change would cut it up. */
export function hasLooseTemplateCode(value: unknown): boolean {
  if (typeof value === 'string') return maskTemplateCode(value) !== value;
  // Code that is not closed within its item would take in whatever is put after it.
  return [value]
    .flat()
    .some((item) => typeof item === 'string' && maskTemplateCode(`${item},`).endsWith('{'));
}

export function spliceTags(entries: Entries, key: string, change: TagChange): Splice[] {
  const entry = entries.get(key);
  const list = entry?.value;
  if (!entry || !isSeq(list)) return entries.set(key, change.result);
  if (list.flow) return spliceFlowList(entries.source, list, change);

  const { source, lineEnd } = entries;
  const splices: Splice[] = list.items
    .filter((_, index) => !change.kept[index])
    .map((item) => ({
      from: startOfLine(source, item.range[0]),
      to: startOfNextLine(source, entries.endOf(item)),
      text: '',
    }));
  const end = startOfNextLine(source, entries.endOf(list));
  const indent = entries.indentAt(list.range[0]);
  const lines = change.added.map((tag) => `${indent}- ${printString(tag)}${lineEnd}`);
  splices.push({ from: end, to: end, text: lines.join('') });
  const colon = entries.afterColon(entry);
  if (change.result.length === 0) splices.push({ from: colon, to: colon, text: ' []' });
  return splices;
}

function spliceFlowList(source: string, list: YAMLSeq.Parsed, change: TagChange): Splice[] {
  const from = list.range[0] + 1;
  const to = list.range[1] - 1;
  const { items } = list;
  const kept = items.filter((_, index) => change.kept[index]);
  const added = change.added.map((tag) => printString(tag, true));

  if (endOfLine(source, from) > to) {
    const written = kept.map(({ range }) => source.slice(range[0], range[1]));
    const text = written.concat(added).join(', ');
    const padding = text !== '' && items.length > 0 && source[from] === ' ' ? ' ' : '';
    return [{ from, to, text: padding + text + padding }];
  }

  // A list over several lines may hold comments, so only its items are touched.
  const splices = items
    .filter((_, index) => !change.kept[index])
    .map((item) => removeFlowItem(source, item));
  const at = kept.at(-1)?.range[1] ?? from;
  const text = kept.length > 0 ? ['', ...added].join(', ') : added.join(', ');
  return [...splices, { from: at, to: at, text }];
}

export function removeFlowItem(source: string, { range: [from, end] }: ParsedNode): Splice {
  const comma = /\s*,[ \t]*/y;
  comma.lastIndex = end;
  const to = comma.test(source) ? comma.lastIndex : end;
  const lineStart = source[to] === '\r' || source[to] === '\n' ? startOfLine(source, from) : -1;
  return lineStart >= 0 && source.slice(lineStart, from).trim() === ''
    ? { from: lineStart, to: startOfNextLine(source, to), text: '' }
    : { from, to, text: '' };
}
