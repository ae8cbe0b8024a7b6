import { endOfLine, isSpace, outside, startOfLine, trimmedEnd, type Range } from '../text';
import { commentsIn, type Comment } from './comments';
import { parseLeaves, withOnlyLf, type Leaves } from './leaves';

export interface Heading extends Range {
  style: 'atx' | 'setext';
  level: number;
  text: string;
  /** Inside a quote or a list, where it starts no section. */
  nested: boolean;
}

export interface Blocks extends Leaves {
  /** The headings outside comments. */
  headings: Heading[];
  comments: Comment[];
}

export function parseBlocks(source: string): Blocks {
  const text = withOnlyLf(source);
  const { leaves, prose, complete } = parseLeaves(text);
  const headings: Heading[] = [];
  for (const { from, to, heading } of leaves) {
    if (!heading) continue;
    const { style, level, nested } = heading;
    const title = style === 'atx' ? atxTitle : setextTitle;
    headings.push({ from, to, style, level, text: title(text.slice(from, to)), nested });
  }
  const comments = commentsIn(text, prose);
  return { leaves, prose, complete, headings: outside(comments, headings), comments };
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
