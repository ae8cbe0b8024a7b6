import { isMarkdown } from '#markdown';
import { type Change, textIn } from '../proposal';
import { lineEnd, spanOf } from './changed-lines';

/** Everything that makes a link, a heading or a block id, or that can hide one. */
const STRUCTURE = new RegExp(
  [
    String.raw`^.*#[ \t].*`,
    String.raw`^(?:.+(?:\r\n?|\n))?[ \t>]*(?:=+|-+|\.\.\.)[ \t]*$`,
    String.raw`\[\[[^[\]\n]*\]\]`,
    String.raw`\]\([^()\n]*\)`,
    String.raw`(?:\[\[|\][(:]|[<^]).*`,
    String.raw`[[\]${'`'}~$%\\]`,
  ].join('|'),
  'gm',
);
const MAX_CHARACTERS = 100_000;

/** Whether an edit leaves a note's links, headings and blocks alone. Most do, and this is quicker than parsing. */
export function isPlainEdit(change: Change): boolean {
  const { path, before, after } = change;
  const [old, now] = [textIn(before), textIn(after)];
  if (old === null || now === null || !isMarkdown(path)) return false;
  const span = spanOf(change);
  if (span.old.length + span.now.length > MAX_CHARACTERS) return false;
  // The next line may be a heading's underline.
  const end = span.start + span.old.length;
  const next = old.slice(end, Math.min(lineEnd(old, end), end + 100));
  const structureOf = (lines: string): string | undefined =>
    (lines + next).match(STRUCTURE)?.join('\n');
  return structureOf(span.old) === structureOf(span.now);
}
