import { endOfLine, isSpace, startOfLine, trimmedEnd, type Range } from '../text';
import { someLeaves, type Leaf } from './leaves';

export interface Heading extends Range {
  style: 'atx' | 'setext';
  level: number;
  text: string;
  /** Inside a quote or a list, where it starts no section. */
  nested: boolean;
}

interface Blocks {
  /** Everything that is not code, in order. */
  prose: Range[];
  headings: Heading[];
  /** If false, the end of the text was taken as prose without being parsed. */
  complete: boolean;
}

/** A block is 2 units of work. A line is a quarter, and 1 for each list, item or quote open on it. */
const MAX_WORK = 1_200_000;
const MAX_WORK_IN_A_TREE = 300_000;

export function parseBlocks(source: string): Blocks {
  // Lezer knows only LF. The offsets stay as they are.
  const text = source.includes('\r')
    ? source.replaceAll('\r\n', ' \n').replaceAll('\r', '\n')
    : source;
  const blocks: Blocks = { prose: [], headings: [], complete: true };
  let from = 0;
  try {
    for (let left = MAX_WORK; from < text.length;) {
      const { leaves, length, work } = someLeaves(
        text.slice(from),
        Math.min(left, MAX_WORK_IN_A_TREE),
      );
      left -= work;
      collect(leaves, text, from, blocks);
      from += length;
    }
  } catch (error) {
    if ((error as Error).name !== 'RangeError') throw error;
    blocks.prose.push({ from, to: text.length });
    blocks.complete = false;
  }
  return blocks;
}

function collect(leaves: Leaf[], text: string, offset: number, { prose, headings }: Blocks): void {
  for (const leaf of leaves) {
    const from = offset + leaf.from;
    const to = Math.min(offset + leaf.to, text.length);
    prose.push({ from, to });
    if (!leaf.heading) continue;
    const { style, level, nested } = leaf.heading;
    const title = style === 'atx' ? atxTitle : setextTitle;
    headings.push({ from, to, style, level, text: title(text.slice(from, to)), nested });
  }
}

function atxTitle(line: string): string {
  const title = line.slice(0, trimmedEnd(line, 0, endOfLine(line, 0))).replace(/^#+/, '');
  let end = title.length;
  while (title[end - 1] === '#') end--;
  return (isSpace(title[end - 1]) ? title.slice(0, end) : title).trim();
}

function setextTitle(lines: string): string {
  const title = lines.slice(0, startOfLine(lines, lines.length)).trim().split('\n');
  return title.map((line) => line.trim()).join(' ');
}
