import { anchorsIn, type Anchors } from '../links/anchors';
import { endOfLine, shift, startOfNextLine, type Range } from '../text';
import { parseBlocks } from './blocks';
import { scanInline, type Tag } from './inline';
import { shifted, type Link } from './link';
import { mathRanges, type Dollar } from './math';

export interface Scanned {
  links: Link[];
  tags: Tag[];
  headings: string[];
  /** Only Markdown has them. */
  anchors?: Anchors;
  /** If false, some links may be missing or may be code. */
  complete: boolean;
}

const TABLE_RULE = /^(?=[^|\r\n]*\|)(?=[^-\r\n]*-)[ \t>|:-]+$/m;

/** The links, tags and headings of Markdown that has no frontmatter. */
export function scanMarkdown(text: string): Scanned {
  const { prose, headings, complete } = parseBlocks(text);
  const links: Link[] = [];
  const tags: Tag[] = [];
  const dollars: Dollar[] = [];
  const scan = ({ from, to }: Range): void => {
    const found = scanInline(text.slice(from, to));
    for (const link of found.links) links.push(shifted(link, from));
    for (const tag of found.tags) {
      shift(tag, from);
      tags.push(tag);
    }
    for (const at of found.dollars) dollars.push({ at: from + at, blockEnd: to });
  };

  for (const block of prose) {
    const source = text.slice(block.from, block.to);
    if (!/[[#$<]/.test(source)) continue;
    if (!source.includes('|') || !TABLE_RULE.test(source)) scan(block);
    else {
      // A stray backtick in one row of a table opens no code in the next.
      for (let from = block.from; from < block.to; from = startOfNextLine(text, from)) {
        scan({ from, to: endOfLine(text, from) });
      }
    }
  }
  return {
    links,
    tags: tags.length > 0 ? outside(mathRanges(text, dollars), tags) : [],
    headings: headings.map((heading) => heading.text),
    anchors: anchorsIn(text, prose, headings),
    complete,
  };
}

function outside(ranges: Range[], tags: Tag[]): Tag[] {
  let index = 0;
  return tags.filter(({ from }) => {
    while ((ranges[index]?.to ?? Infinity) < from) index++;
    return from < (ranges[index]?.from ?? Infinity);
  });
}
