import type { Input, Tree } from '@lezer/common';
import { parser as commonMark, type BlockContext, type LeafBlockParser } from '@lezer/markdown';
import { isSpace, type Range } from '../text';

/** A block that holds no others. A table is a paragraph, and `<pre>` and its like are code. */
export interface Leaf extends Range {
  kind: 'paragraph' | 'heading' | 'html' | 'code' | 'rule';
  heading?: { style: 'atx' | 'setext'; level: number; nested: boolean };
}

export interface Leaves {
  leaves: Leaf[];
  /** The leaves that can hold links and tags, in order. */
  prose: Range[];
  /** If false, the end of the text was taken as prose without being parsed. */
  complete: boolean;
}

export const TOO_COMPLEX =
  'its lists and quotes are nested more than 64 deep, or it has hundreds of thousands of blocks';

/** Lezer counts the document, and a list apart from its item. */
const MAX_DEPTH = 2 * 64 + 1;
/** A block is 2 units of work. A line is a quarter, and 1 for each list, item or quote open on it. */
const MAX_WORK = 1_200_000;
const MAX_WORK_IN_A_TREE = 300_000;
const USUAL_WORK_IN_A_TREE = 4000;
export const FOOTNOTE = /^\[\^[^\s\]]{1,200}\]:/;
export const TABLE_RULE = /^(?=[^|\r\n]*\|)(?=[^-\r\n]*-)[ \t>|:-]+$/m;
const ATX_MARKS = /^#{1,6}(?![^ \t])/;

/** The paragraphs and `#` headings of the running parse. Reading them from its tree is slower. */
const leavesMet: Leaf[] = [];

const paragraph: LeafBlockParser = {
  nextLine: () => false,
  finish(_, { start, content }) {
    leavesMet.push({ kind: 'paragraph', from: start, to: start + content.length });
    return true;
  },
};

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
        if (context.depth > MAX_DEPTH) throw new RangeError(TOO_COMPLEX);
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
    {
      name: 'ATXHeading',
      parse(context, line) {
        const marks = line.next === 35 ? ATX_MARKS.exec(line.text.slice(line.pos)) : null;
        if (!marks) return false;
        leavesMet.push({
          kind: 'heading',
          from: context.lineStart + line.pos,
          to: context.lineStart + line.text.length,
          heading: { style: 'atx', level: marks[0].length, nested: context.depth > 1 },
        });
        context.nextLine();
        return true;
      },
    },
    { name: 'Paragraph', leaf: () => paragraph },
  ],
});
// Lezer's inline pass is quadratic in a paragraph's links and emphasis marks. See inline.ts.
parser.parseInline = () => [];

/** Lezer knows only LF. The offsets stay as they are. */
export function withOnlyLf(text: string): string {
  return text.includes('\r') ? text.replaceAll('\r\n', ' \n').replaceAll('\r', '\n') : text;
}

export function parseLeaves(source: string): Leaves {
  const text = withOnlyLf(source);
  const leaves: Leaf[] = [];
  const prose: Range[] = [];
  let from = 0;
  try {
    for (let left = MAX_WORK; from < text.length;) {
      const part = firstLeaves(text.slice(from), Math.min(left, MAX_WORK_IN_A_TREE));
      for (const leaf of part.leaves) {
        leaf.from += from;
        leaf.to = Math.min(from + leaf.to, text.length);
        leaves.push(leaf);
        if (leaf.kind !== 'code' && leaf.kind !== 'rule') prose.push(leaf);
      }
      left -= part.work;
      from += part.length;
    }
    return { leaves, prose, complete: true };
  } catch (error) {
    if ((error as Error).name !== 'RangeError') throw error;
    return { leaves, prose: [...prose, { from, to: text.length }], complete: false };
  }
}

/**
 * The leaves at the start of a text, in order. Stops early, at a line that no earlier block can
 * continue, so that trees stay small. Throws a RangeError past `maxWork`.
 */
function firstLeaves(
  text: string,
  maxWork: number,
): { leaves: Leaf[]; length: number; work: number } {
  let context: BlockContext | undefined = undefined;
  let work = 0;
  const input: Input = {
    length: text.length,
    lineChunks: false,
    read: (from, to) => text.slice(from, to),
    chunk(from) {
      work += (context?.depth ?? 1) - 0.75;
      if (work > maxWork) throw new RangeError(TOO_COMPLEX);
      return text.slice(from);
    },
  };
  context = parser.startParse(input) as BlockContext;
  leavesMet.length = 0;
  for (let length = text.length; ; work += 2) {
    const tree = context.advance();
    if (tree) {
      const leaves = leavesMet.concat(leavesIn(tree, text)).sort((a, b) => a.from - b.from);
      return { leaves, length, work };
    }
    const at = context.parsedPos;
    if (work >= USUAL_WORK_IN_A_TREE && at < length && !isSpace(text[at]) && text[at] !== '>') {
      context.stopAt(at - 1);
      length = at;
    }
  }
}

function leavesIn(tree: Tree, text: string): Leaf[] {
  const leaves: Leaf[] = [];
  tree.iterate({
    enter(node) {
      const { name, from, to } = node;
      if (name.startsWith('SetextHeading')) {
        const nested = !node.matchContext(['Document']);
        const heading = { style: 'setext', level: Number(name.at(-1)), nested } as const;
        leaves.push({ kind: 'heading', from, to, heading });
      } else if (name === 'HTMLBlock') {
        const isCode = /^<(?:pre|script|style|textarea)\b/i.test(text.slice(from, from + 10));
        leaves.push({ kind: isCode ? 'code' : 'html', from, to });
      } else if (name === 'CommentBlock' || name === 'ProcessingInstructionBlock') {
        leaves.push({ kind: 'html', from, to });
      } else if (name === 'FencedCode' || name === 'CodeBlock') {
        leaves.push({ kind: 'code', from, to });
      } else if (name === 'HorizontalRule') leaves.push({ kind: 'rule', from, to });
      else return true;
      return false;
    },
  });
  return leaves;
}
