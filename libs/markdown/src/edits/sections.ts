import type { TextRefused } from '../refusal';
import { afterBom, startOfLine, type Range } from '../text';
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
