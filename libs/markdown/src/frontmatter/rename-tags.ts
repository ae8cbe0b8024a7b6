import { isScalar, isSeq, type ParsedNode, type YAMLSeq } from 'yaml';
import { refuse, type TextRefused } from '../refusal';
import { ESCAPERS, locator } from '../syntax/written-string';
import { foldTag, frontmatterTags, isTag, maskTemplateCode, withoutHash } from '../tags';
import { applySplices, endOfLine, startOfLine, startOfNextLine, trimmedEnd } from '../text';
import type { Range, Splice } from '../text';
import { Entries } from './entries';
import { parseFrontmatter } from './read';
import { printString } from './scalars';
import { removeFlowItem } from './tag-list';
import { EDIT_AS_TEXT } from './update';
import { keyFor, sameValue } from './values';
import { parseYaml, writtenString, YamlFault } from './yaml';

/** A tag's new name, or undefined if it stays. */
type Rename = (name: string) => string | undefined;

/** The range takes in the tag's `#`, if it has one. */
interface WrittenTag extends Range {
  name: string;
  spell: (name: string) => string;
}

/** Renames tags where they stand, and keeps the result only if it reads back as planned. */
export function renameInFrontmatter(
  path: string,
  text: string,
  rename: Rename,
): string | TextRefused {
  const block = parseFrontmatter(text);
  if (!block) return text;
  const { from, to, source, yaml: before } = block;
  if (before instanceof YamlFault) {
    const message = `The frontmatter of ${path} cannot be changed: ${before.message}.`;
    return refuse(before.code, message, EDIT_AS_TEXT);
  }
  const key = keyFor(before.values, 'tags');
  const node = new Entries(source, before, '\n').get(key)?.value;
  const revised = applySplices(source, node ? renamingSplices(source, node, rename) : []);

  const names = frontmatterTags(before.values);
  const planned = newNames(names, rename).filter((name) => name !== null);
  const after = parseYaml(revised);
  const readsBack =
    !(after instanceof YamlFault) &&
    sameValue(
      { ...after.values, [key]: frontmatterTags(after.values) },
      { ...before.values, [key]: planned },
    );
  if (readsBack) return text.slice(0, from) + revised + text.slice(to);
  const message = `The way the tags of ${path} are written does not allow this change.`;
  return refuse('invalidFrontmatter', message, EDIT_AS_TEXT);
}

/** The name that each tag gets. Null for a renamed one that the list would then hold twice. */
function newNames(names: string[], rename: Rename): (string | null)[] {
  const held = new Set(names.filter((name) => rename(name) === undefined).map(foldTag));
  return names.map((name) => {
    const renamed = rename(name);
    if (renamed === undefined) return name;
    if (held.has(foldTag(renamed))) return null;
    held.add(foldTag(renamed));
    return renamed;
  });
}

function renamingSplices(source: string, node: ParsedNode, rename: Rename): Splice[] {
  const tags = isSeq(node)
    ? node.items.map((item) => tagsIn(source, item, /\S(?:.*\S)?/gs)[0])
    : tagsIn(source, node, /[^\s,]+/g);
  const names = newNames(
    tags.map((tag) => tag?.name ?? ''),
    (name) => (isTag(name) ? rename(name) : undefined),
  );
  const kept = names.map((name) => name !== null);
  const renames = tags.flatMap((tag, index) => {
    const name = names[index];
    return tag && name && name !== tag.name ? { ...tag, text: tag.spell(name) } : [];
  });
  const removals = isSeq(node)
    ? removeItems(source, node, kept)
    : removeInRow(tags as WrittenTag[], kept);
  return [...renames, ...removals];
}

function tagsIn(source: string, node: ParsedNode, pattern: RegExp): WrittenTag[] {
  if (!isScalar(node)) return [];
  const string = writtenString(source, node);
  const locate = locator(source, string);
  return [...maskTemplateCode(string.value).matchAll(pattern)].map(({ 0: word, index }) => ({
    from: locate(index, 'start'),
    to: locate(index + word.length, 'end'),
    name: withoutHash(word),
    spell(name) {
      // On its own, a tag such as "null" needs quotes to stay text.
      if (node.type === 'PLAIN' && word === string.value) return printString(name);
      return ESCAPERS[string.quoting](word.startsWith('#') ? `#${name}` : name);
    },
  }));
}

function removeItems(source: string, list: YAMLSeq.Parsed, kept: boolean[]): Splice[] {
  const { items, flow, range } = list;
  if (flow && endOfLine(source, range[0]) >= range[1]) {
    return removeInRow(
      items.map(({ range: [from, to] }) => ({ from, to })),
      kept,
    );
  }
  const remove = flow ? removeFlowItem : removeBlockItem;
  return items.filter((_, index) => !kept[index]).map((item) => remove(source, item));
}

/** Each item goes with the separator after it, or at the end of the row with the one before it. */
function removeInRow(items: Range[], kept: boolean[]): Splice[] {
  const lastKept = kept.lastIndexOf(true);
  return items.flatMap(({ from, to }, index) => {
    if (kept[index]) return [];
    return index < lastKept
      ? { from, to: items[index + 1]?.from ?? to, text: '' }
      : { from: items[index - 1]?.to ?? from, to, text: '' };
  });
}

/** A comment after the item stays, on a line of its own. */
function removeBlockItem(source: string, { range: [start, end] }: ParsedNode): Splice {
  const from = startOfLine(source, start);
  const last = trimmedEnd(source, start, end);
  const comment = source.slice(last, endOfLine(source, last)).indexOf('#');
  if (comment < 0) return { from, to: startOfNextLine(source, last), text: '' };
  return { from: from + source.slice(from).search(/\S/), to: last + comment, text: '' };
}
