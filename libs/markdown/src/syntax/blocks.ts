import { endOfLine, isSpace, outside, startOfLine, trimmedEnd, type Range } from '../text';
import { commentsIn, type Comment } from './comments';
import { someLeaves, type Leaf } from './leaves';

export interface Heading extends Range {
  style: 'atx' | 'setext';
  level: number;
  text: string;
  /** Inside a quote or a list, where it starts no section. */
  nested: boolean;
}

export interface Blocks {
  leaves: Leaf[];
  /** The leaves that can hold links and tags, in order. */
  prose: Range[];
  /** The headings outside comments. */
  headings: Heading[];
  comments: Comment[];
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
  const blocks: Blocks = { leaves: [], prose: [], headings: [], comments: [], complete: true };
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
  blocks.comments = commentsIn(text, blocks.prose);
  blocks.headings = outside(blocks.comments, blocks.headings);
  return blocks;
}

function collect(leaves: Leaf[], text: string, offset: number, blocks: Blocks): void {
  for (const leaf of leaves) {
    const from = (leaf.from += offset);
    const to = (leaf.to = Math.min(offset + leaf.to, text.length));
    blocks.leaves.push(leaf);
    if (leaf.kind !== 'code' && leaf.kind !== 'rule') blocks.prose.push(leaf);
    if (!leaf.heading) continue;
    const { style, level, nested } = leaf.heading;
    const title = style === 'atx' ? atxTitle : setextTitle;
    blocks.headings.push({ from, to, style, level, text: title(text.slice(from, to)), nested });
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
