import { endOfLine, outside, shift, startOfNextLine, withoutLoneCr, type Range } from '../text';
import { mayHoldTag, scanInline, type Span, type Tag } from './inline';
import { parseLeaves, TABLE_RULE } from './leaves';
import { shiftLink, type Link } from './link';
import { mathRanges, type Dollar } from './math';

export function isTable(block: string): boolean {
  return block.includes('|') && TABLE_RULE.test(block);
}

/** The tags that `scanBody` finds, from only the blocks that can hold a tag or a formula's mark. */
export function tagsInBody(text: string): Tag[] {
  if (!mayHoldTag(text)) return [];
  const blocks = parseLeaves(text).prose.filter(({ from, to }) => {
    const block = text.slice(from, to);
    return mayHoldTag(block) || block.includes('$');
  });
  return scanBody(text, blocks).tags;
}

/** The formulas of Markdown that has no frontmatter, in order, each with its dollar signs. */
export function formulasIn(text: string): Range[] {
  return text.includes('$') ? scanBody(text, parseLeaves(text).prose).formulas : [];
}

/** The inline syntax of a text's prose blocks. Its spans are added to `spans`. */
export function scanBody(
  body: string,
  prose: readonly Range[],
  spans?: Span[],
): { links: Link[]; tags: Tag[]; formulas: Range[] } {
  const text = withoutLoneCr(body);
  const links: Link[] = [];
  const tags: Tag[] = [];
  const dollars: Dollar[] = [];
  const scan = (block: Range, isRow: boolean): void => {
    const { from, to } = block;
    const known = spans?.length ?? 0;
    const found = scanInline(text.slice(from, to), { isRow, spans });
    for (const span of spans?.slice(known) ?? []) shift(span, from);
    for (const link of found.links) links.push(shiftLink(link, from));
    for (const tag of found.tags) {
      shift(tag, from);
      tags.push(tag);
    }
    for (const at of found.dollars) dollars.push({ at: from + at, block });
  };

  for (const block of prose) {
    const source = text.slice(block.from, block.to);
    if (!spans && !/[[#$<]/.test(source)) continue;
    if (!isTable(source)) scan(block, false);
    else {
      // A stray backtick in one row of a table opens no code in the next.
      for (let from = block.from; from < block.to; from = startOfNextLine(text, from)) {
        scan({ from, to: endOfLine(text, from) }, true);
      }
    }
  }
  const formulas = mathRanges(text, dollars);
  return { links, tags: outside(formulas, tags), formulas };
}
