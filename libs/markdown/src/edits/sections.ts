import { findBlock } from '../frontmatter/read';
import { foldName } from '../names';
import { quote, refuse, type TextRefused } from '../refusal';
import { parseBlocks, type Heading } from '../syntax/blocks';
import { TOO_INTRICATE } from '../syntax/leaves';
import {
  afterBom,
  isLineBreak,
  lineEndOf,
  lineNumbers,
  startOfLine,
  startOfNextLine,
  trimmedEnd,
  withLineEnds,
  type Range,
} from '../text';

const MAX_NAMED = 20;

/** From the heading's line to the next heading of its level or above. */
export function sectionUnder(text: string, heading: string): Range | TextRefused {
  const bodyStart = findBlock(text)?.bodyStart ?? afterBom(text);
  const body = text.slice(bodyStart);
  const blocks = parseBlocks(body);
  if (!blocks.complete) {
    return refuse('tooLarge', `Headings cannot be found: ${TOO_INTRICATE}.`, 'Use apply_edits.');
  }
  const headings = blocks.headings.filter(({ nested }) => !nested);
  const lineOf = ({ from }: Heading): number => bodyStart + startOfLine(body, from);

  const matches = matching(headings, heading.trim());
  const [match] = matches;
  if (!match) {
    const names = headings.slice(0, MAX_NAMED).map((each) => quote(each.text));
    const more = headings.length > MAX_NAMED ? ' and more' : '';
    const hint = names.length ? `Its headings: ${names.join(', ')}${more}.` : 'It has no headings.';
    return refuse('headingNotFound', `The note has no heading ${quote(heading)}.`, hint);
  }
  if (matches.length > 1) {
    const lines = lineNumbers(text, matches.slice(0, MAX_NAMED).map(lineOf)).join(', ');
    return refuse(
      'headingAmbiguous',
      `${matches.length} headings match ${quote(heading)}, at lines ${lines}.`,
      'If their levels differ, give the heading with its #s. Otherwise use apply_edits.',
    );
  }
  const next = headings.find(({ from, level }) => from > match.from && level <= match.level);
  return { from: lineOf(match), to: next ? lineOf(next) : text.length };
}

/** The strictest reading of `wanted` that matches anything decides. */
function matching(headings: Heading[], wanted: string): Heading[] {
  const level = /^#{0,6}/.exec(wanted)?.[0].length ?? 0;
  const name = wanted.slice(level).trim();
  const folded = foldName(name);
  const readings: ((heading: Heading) => boolean)[] = [
    ({ text }) => text === wanted,
    (heading) => heading.level === level && heading.text === name,
    ({ text }) => text === name,
    (heading) => heading.level === level && foldName(heading.text) === folded,
    ({ text }) => foldName(text) === folded,
  ];
  return headings.filter(readings.find((reading) => headings.some(reading)) ?? (() => false));
}

export function appendToNote(
  text: string,
  content: string,
  heading?: string,
): string | TextRefused {
  let at = text.length;
  if (heading !== undefined) {
    const section = sectionUnder(text, heading);
    if ('error' in section) return section;
    at = startOfNextLine(text, trimmedEnd(text, section.from, section.to));
  }
  if (content === '') return text;
  const lineEnd = lineEndOf(text);
  const opening = at === afterBom(text) || isLineBreak(text[at - 1]) ? '' : lineEnd;
  const lines = withLineEnds(content.endsWith('\n') ? content : `${content}\n`, lineEnd);
  return text.slice(0, at) + opening + lines + text.slice(at);
}
