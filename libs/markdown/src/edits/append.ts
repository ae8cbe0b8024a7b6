// Appended lines must be visible, and must not change how the text around them is read. To check
// that, the blocks above and below are parsed with the new lines and without them.
import { findFrontmatter } from '../frontmatter/read';
import { refuse, type TextRefused } from '../refusal';
import { parseBlocks, type Blocks } from '../syntax/blocks';
import { definition } from '../syntax/destination';
import { FOOTNOTE, parseLeaves, TABLE_RULE, type Leaf } from '../syntax/leaves';
import {
  afterBom,
  endOfLine,
  isLineBreak,
  isSpace,
  lineEndOf,
  startOfLine,
  startOfNextLine,
  trimmedEnd,
  withLineEnds,
  type Range,
} from '../text';
import { withUniqueLabels } from './unique-labels';
import { sectionUnder } from './headings';

const ENDS_IN_BLOCK_ID = /(?<![^\s\]])\^[a-z\d-]+$/i;
/** A heading that shows, by being one or not, whether the text before it has left a block open. */
const PROBE = '\n\n# probe';

export function appendToNote(
  text: string,
  content: string,
  heading?: string,
): string | TextRefused {
  const frontmatter = findFrontmatter(text);
  const body = { from: frontmatter?.bodyStart ?? afterBom(text), to: text.length };
  const range = heading === undefined ? body : sectionUnder(text, heading);
  if ('error' in range) return range;
  const relabelled = withUniqueLabels(content, text);
  if (relabelled === '') return text;

  const lineEnd = lineEndOf(text);
  const lines = withLineEnds(relabelled.endsWith('\n') ? relabelled : `${relabelled}\n`, lineEnd);
  const source = text.slice(range.from, range.to);
  const blocks = parseBlocks(source);
  const place = placeIn(source, blocks, heading !== undefined);
  const at = range.from + place;
  const opening = at === afterBom(text) || isLineBreak(text[at - 1]) ? '' : lineEnd;
  const above = source.slice(lastBlockStart(source, blocks.leaves, place), place) + opening;
  // Where the note cannot be parsed, a blank line is the safer guess.
  const before = blocks.complete ? separatorAbove(above, lines) : '\n';
  const added = opening + withLineEnds(before, lineEnd) + lines;

  const below = text.slice(at);
  if (/\S/.test(below) && closerFor(lines) !== undefined) {
    return refuse(
      'invalidArguments',
      'content leaves a code block or a comment open, which would take in the rest of the note.',
      'Close it in the same call.',
    );
  }
  const after = needsBlankLineBelow(above + before + lines, below) ? lineEnd : '';
  const result = text.slice(0, at) + added + after + below;
  if (frontmatter || at <= body.from || !findFrontmatter(result)) return result;
  return refuse(
    'invalidArguments',
    'The note starts with "---", so a "---" or "..." line would turn all above it into frontmatter.',
    'Write a rule as "***", or use apply_edits.',
  );
}

/**
 * After a section's last text, but above the comments and rules that close it. At the end of a note
 * only a comment of several lines stays last, which is where plugins keep their data.
 */
function placeIn(source: string, { leaves, comments }: Blocks, isSection: boolean): number {
  const hidden = [...comments, ...leaves.flatMap((leaf) => htmlComment(source, leaf) ?? [])];
  const closing = isSection
    ? [...hidden, ...leaves.filter(({ kind }) => kind === 'rule')]
    : hidden.filter(({ from, to }) => /[\r\n]/.test(source.slice(from, to)));
  // By where each ends. Sorted so that of two with one end, the outer one is kept.
  const starts = new Map(
    closing
      .sort((a, b) => b.from - a.from)
      .map(({ from, to }) => [trimmedEnd(source, from, to), from]),
  );
  const last = trimmedEnd(source, 0, source.length);
  let end = last;
  for (let from; (from = starts.get(end)) !== undefined;) {
    // One that is indented, or follows other text on its line, belongs to the block that it is in.
    if (source.slice(startOfLine(source, from), from).replace(/^ /, '') !== '') break;
    end = trimmedEnd(source, 0, from);
  }
  if (!isSection && end === last) return source.length;
  return end === 0 ? 0 : startOfNextLine(source, end);
}

function htmlComment(source: string, { kind, from, to }: Leaf): Range | undefined {
  if (kind !== 'html' || !source.startsWith('<!--', from)) return undefined;
  const closer = source.slice(from, to).indexOf('-->');
  return { from, to: closer < 0 ? to : from + closer + 3 };
}

/** The last line before `end` from which the text parses as it does in the whole note. */
function lastBlockStart(source: string, leaves: readonly Leaf[], end: number): number {
  const last = leaves.findLast(
    ({ from }) => from < end && !isSpace(source[startOfLine(source, from)]),
  );
  return last ? startOfLine(source, last.from) : 0;
}

/** Nothing, a blank line, or the line that closes a code block which the note has left open. */
function separatorAbove(above: string, lines: string): string {
  const old = parseLeaves(above).leaves.at(-1);
  const closer = canStayOpen(old) ? blockCloserFor(above) : undefined;
  // Lines that would themselves be left open by the same mark are meant to close the block.
  if (closer !== undefined) return closer === blockCloserFor(lines) ? '' : `${closer}\n`;
  if (!old || old.kind === 'code') return '';
  const joined = above + lines;
  const now = parseLeaves(joined).leaves.find(({ from }) => from === old.from);
  if (now?.kind !== old.kind) return '\n';
  if (now.to < above.length) return '';
  const [last, added] = [above.slice(old.from), joined.slice(above.length, now.to)];
  if (FOOTNOTE.test(above)) return FOOTNOTE.test(added) ? '' : '\n';
  return old.kind === 'paragraph' && canContinue(last, added) ? '' : '\n';
}

/** Whether more lines leave a paragraph's block id, table and link definitions as they are. */
function canContinue(paragraph: string, added: string): boolean {
  const firstLine = added.slice(0, endOfLine(added, 0));
  if (ENDS_IN_BLOCK_ID.test(paragraph.trimEnd())) return false;
  if (TABLE_RULE.test(paragraph)) return firstLine.includes('|');
  if (TABLE_RULE.test(firstLine)) return false;
  const [old, now] = [endOfDefinitions(paragraph), endOfDefinitions(paragraph + added)];
  return old === now || (old === paragraph.length && definition(added, 0) !== null);
}

function endOfDefinitions(paragraph: string): number {
  let end = 0;
  for (let next; (next = definition(paragraph, end));) end = next.end;
  return end;
}

/** True if the block below would become part of the last one above, or turn that into a heading. */
function needsBlankLineBelow(above: string, below: string): boolean {
  if (below.slice(0, endOfLine(below, 0)).trim() === '') return false;
  const [next] = parseLeaves(below).leaves;
  if (!next) return false;
  const joined = parseLeaves(above + below.slice(0, next.to)).leaves;
  const isKept = joined.some(
    ({ kind, from }) => kind === next.kind && from === above.length + next.from,
  );
  // A comment works within a paragraph too.
  return !isKept && !(next.kind === 'paragraph' && joined.at(-1)?.kind === 'paragraph');
}

function closerFor(text: string): string | undefined {
  const isHiding = parseBlocks(text).comments.at(-1)?.isClosed === false;
  return isHiding ? '%%' : blockCloserFor(text);
}

/** What would end the fence or HTML block that the text leaves open, if no blank line can. */
function blockCloserFor(text: string): string | undefined {
  const last = parseLeaves(text + PROBE).leaves.at(-1);
  if (!last || !canStayOpen(last)) return undefined;
  const start = text.slice(last.from, endOfLine(text, last.from));
  const fence = /^(?:`+|~+)/.exec(start)?.[0];
  const element = /^<(\w+)/.exec(start)?.[1];
  if (fence ?? element) return fence ?? `</${element}>`;
  if (start.startsWith('<!--')) return '-->';
  return start.startsWith('<?') ? '?>' : ']]>';
}

function canStayOpen(leaf: Leaf | undefined): boolean {
  return leaf?.kind === 'code' || leaf?.kind === 'html';
}
