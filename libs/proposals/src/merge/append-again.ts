import { appendToNote, isMapping, sectionUnder } from '#markdown';
import { distinctiveLines } from './checks';
import type { ProposedEdit } from './three-way';

interface Append {
  content: string;
  heading?: string;
}

/**
 * Makes an append again at the new end, unless the call does not explain the whole proposal: an
 * amended one also holds earlier changes, which repeating the last call would drop.
 */
export function appendAgain(
  { args, before, after }: ProposedEdit,
  current: string,
): string | undefined {
  if (!isAppend(args)) return undefined;
  const { content, heading } = args;
  if (appendToNote(before, content, heading) !== after) return undefined;

  const [old, saved] = [before, current].map((text) => countLines(text, content));
  const gained = (line: string): boolean => saved!.get(line)! > old!.get(line)!;
  if ([...saved!.keys()].every(gained)) {
    const [was, is] = [before, current].map((text) => countBlocks(section(text, heading), content));
    if (is! > was!) return current;
  }
  if (distinctiveLines(content.split('\n')).some(gained)) return undefined;

  const text = appendToNote(current, content, heading);
  return typeof text === 'string' ? text : undefined;
}

/** A line merge puts an append after whatever replaced the line above it, new headings included. */
export function missesSection(args: unknown, current: string, merged: string): boolean {
  if (!isAppend(args) || args.heading === undefined || merged === current) return false;
  return section(merged, args.heading) === section(current, args.heading);
}

function section(text: string, heading: string | undefined): string {
  if (heading === undefined) return text;
  const range = sectionUnder(text, heading);
  return 'error' in range ? '' : text.slice(range.from, range.to);
}

function nonBlankLines(text: string): string[] {
  return text.match(/\S(?:.*\S)?/g) ?? [];
}

/** How often each line of `content` is in `text`. */
function countLines(text: string, content: string): Map<string, number> {
  const counts = new Map(nonBlankLines(content).map((line) => [line, 0]));
  for (const line of nonBlankLines(text)) {
    if (counts.has(line)) counts.set(line, counts.get(line)! + 1);
  }
  return counts;
}

function countBlocks(text: string, content: string): number {
  const delimited = (lines: string): string => `\n${nonBlankLines(lines).join('\n\n')}\n`;
  return content.trim() === '' ? 0 : delimited(text).split(delimited(content)).length;
}

function isAppend(args: unknown): args is Append {
  return (
    isMapping(args) &&
    typeof args.content === 'string' &&
    (args.heading === undefined || typeof args.heading === 'string')
  );
}
