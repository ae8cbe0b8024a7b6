import type { Input, Tree } from '@lezer/common';
import { parser as commonMark, type BlockContext } from '@lezer/markdown';
import { endOfLine, isSpace, startOfLine, trimmedEnd, type Range } from '../text';

export interface Heading {
  from: number;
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

export const TOO_INTRICATE =
  'its lists and quotes are nested more than 64 deep, or it has hundreds of thousands of blocks';

/** Lezer counts the document, and a list apart from its item. */
const MOST_DEPTH = 2 * 64 + 1;
/** A block is 2 units of work. A line is a quarter, and 1 for each list, item or quote open on it. */
const MOST_WORK = 1_200_000;
const MOST_WORK_IN_A_TREE = 300_000;
const USUAL_WORK_IN_A_TREE = 4000;
const FOOTNOTE = /^\[\^[^\s\]]{1,200}\]:/;

const parser = commonMark.configure({
  // Definitions are read with the inline syntax: Lezer takes footnotes for them, in quadratic time.
  remove: ['LinkReference'],
  defineNodes: [
    {
      name: 'Footnote',
      block: true,
      composite(_, line) {
        if (line.next >= 0 && line.indent < line.baseIndent + 4) return false;
        line.moveBaseColumn(line.baseIndent + 4);
        return true;
      },
    },
  ],
  parseBlock: [
    {
      name: 'DepthLimit',
      before: 'IndentedCode',
      parse(context) {
        if (context.depth > MOST_DEPTH) throw new RangeError(TOO_INTRICATE);
        return false;
      },
    },
    {
      name: 'Footnote',
      parse(context, line) {
        const label = line.next === 91 ? FOOTNOTE.exec(line.text.slice(line.pos)) : null;
        if (!label) return false;
        context.startComposite('Footnote', line.pos);
        line.moveBase(line.skipSpace(line.pos + label[0].length));
        return null;
      },
    },
  ],
});
// Lezer's inline pass is quadratic in a paragraph's links and emphasis marks. See inline.ts.
parser.parseInline = () => [];

export function parseBlocks(source: string): Blocks {
  // Lezer knows only LF. The offsets stay as they are.
  const text = source.includes('\r')
    ? source.replaceAll('\r\n', ' \n').replaceAll('\r', '\n')
    : source;
  const blocks: Blocks = { prose: [], headings: [], complete: true };
  let from = 0;
  try {
    for (let left = MOST_WORK; from < text.length;) {
      const { tree, length, work } = parseSome(
        text.slice(from),
        Math.min(left, MOST_WORK_IN_A_TREE),
      );
      left -= work;
      collect(tree, text, from, blocks);
      from += length;
    }
  } catch (error) {
    if ((error as Error).name !== 'RangeError') throw error;
    blocks.prose.push({ from, to: text.length });
    blocks.complete = false;
  }
  return blocks;
}

/** Stops early, at a line that no earlier block can continue, so that trees stay small. */
function parseSome(text: string, mostWork: number): { tree: Tree; length: number; work: number } {
  let context: BlockContext | undefined = undefined;
  let work = 0;
  const input: Input = {
    length: text.length,
    lineChunks: false,
    read: (from, to) => text.slice(from, to),
    chunk(from) {
      work += (context?.depth ?? 1) - 0.75;
      if (work > mostWork) throw new RangeError(TOO_INTRICATE);
      return text.slice(from);
    },
  };
  context = parser.startParse(input) as BlockContext;
  for (let length = text.length; ; work += 2) {
    const tree = context.advance();
    if (tree) return { tree, length, work };
    const at = context.parsedPos;
    if (work >= USUAL_WORK_IN_A_TREE && at < length && !isSpace(text[at]) && text[at] !== '>') {
      context.stopAt(at - 1);
      length = at;
    }
  }
}

function collect(tree: Tree, text: string, offset: number, { prose, headings }: Blocks): void {
  tree.iterate({
    enter(node) {
      const { name } = node;
      const from = offset + node.from;
      const to = Math.min(offset + node.to, text.length);
      if (name.includes('Heading')) {
        const title = name.startsWith('ATX') ? atxTitle : setextTitle;
        const nested = !node.matchContext(['Document']);
        headings.push({
          from,
          level: Number(name.at(-1)),
          text: title(text.slice(from, to)),
          nested,
        });
      } else if (name === 'HTMLBlock') {
        if (/^<(?:pre|script|style|textarea)\b/i.test(text.slice(from, from + 10))) return false;
      } else if (!/^(?:Paragraph|CommentBlock|ProcessingInstructionBlock)$/.test(name)) {
        return name !== 'FencedCode' && name !== 'CodeBlock';
      }
      prose.push({ from, to });
      return false;
    },
  });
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
