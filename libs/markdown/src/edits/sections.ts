import type { TextRefused } from '../refusal';
import {
  afterBom,
  isLineBreak,
  lineEndOf,
  startOfLine,
  startOfNextLine,
  trimmedEnd,
  withLineEnds,
  type Range,
} from '../text';
import { findHeading } from './headings';

/** From the heading's line to the next heading of its level or above. */
export function sectionUnder(text: string, heading: string): Range | TextRefused {
  const found = findHeading(text, heading);
  if ('error' in found) return found;
  const { match, headings } = found;
  const next = headings.find(({ from, level }) => from > match.from && level <= match.level);
  return {
    from: Math.max(startOfLine(text, match.from), afterBom(text)),
    to: next ? startOfLine(text, next.from) : text.length,
  };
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
