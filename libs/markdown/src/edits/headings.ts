import { bodyStartOf } from '../frontmatter/read';
import { foldName } from '../names';
import { quote, refuse, type TextRefused } from '../refusal';
import { parseBlocks, type Heading } from '../syntax/blocks';
import { TOO_COMPLEX } from '../syntax/leaves';
import { afterBom, lineCounter, shift, startOfLine, type Range } from '../text';

export interface OutlineEntry {
  level: number;
  heading: string;
  /** From 1. */
  line: number;
}

const MAX_NAMED = 20;
/** How many of the `#`s in `Parent#Child` are tried as the one that ends the parent's name. */
const MAX_SPLITS = 6;
const UNKNOWN_HEADINGS = refuse(
  'tooLarge',
  `Headings cannot be found: ${TOO_COMPLEX}.`,
  'Use apply_edits.',
);

/** The one heading that `heading` names, and all the headings that start a section. */
export function findHeading(
  text: string,
  heading: string,
): { match: Heading; headings: Heading[] } | TextRefused {
  const headings = sectionHeadings(text);
  if (!headings) return UNKNOWN_HEADINGS;
  const matches = matchingPath(headings, heading.trim());
  const [match] = matches;
  if (!match) {
    const names = headings.slice(0, MAX_NAMED).map((each) => quote(each.text));
    const more = headings.length > MAX_NAMED ? ' and more' : '';
    const hint = names.length ? `Its headings: ${names.join(', ')}${more}.` : 'It has no headings.';
    return refuse('headingNotFound', `The note has no heading ${quote(heading)}.`, hint);
  }
  if (matches.length > 1) {
    const starts = matches.slice(0, MAX_NAMED).map(({ from }) => from);
    return refuse(
      'headingAmbiguous',
      `${matches.length} headings match ${quote(heading)}, at lines ${starts.map(lineCounter(text)).join(', ')}.`,
      'Put a heading above it first, as in "Parent#Child". If their levels differ, give the heading with its #s. Otherwise use apply_edits.',
    );
  }
  return { match, headings };
}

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

/** The headings that start a section within the range. */
export function outlineOf(text: string, { from, to }: Range): OutlineEntry[] | TextRefused {
  const headings = sectionHeadings(text)?.filter((each) => each.from >= from && each.from < to);
  if (!headings) return UNKNOWN_HEADINGS;
  const lineAt = lineCounter(text);
  return headings.map((each) => ({
    level: each.level,
    heading: each.text,
    line: lineAt(each.from),
  }));
}

/** The headings that start a section. Null if the note is too complex to parse. */
export function sectionHeadings(text: string): Heading[] | null {
  const bodyStart = bodyStartOf(text);
  const { headings, complete } = parseBlocks(text.slice(bodyStart));
  for (const heading of headings) shift(heading, bodyStart);
  return complete ? headings.filter(({ nested }) => !nested) : null;
}

/** `wanted` as one name, or else as `Parent#Child`. A name may hold a `#` of its own, as "C#" does. */
function matchingPath(headings: Heading[], wanted: string): Heading[] {
  const whole = matching(headings, wanted);
  if (whole.length > 0 || headings.length === 0) return whole;
  const firstLetter = wanted.search(/[^#]/);
  for (let tries = 0, at = firstLetter; tries < MAX_SPLITS; tries++) {
    at = wanted.indexOf('#', at + 1);
    if (at < 0) break;
    const parents = new Set(matching(headings, wanted.slice(0, at).trim()));
    const matches = matchingPath(headingsUnder(parents, headings), wanted.slice(at + 1).trim());
    if (matches.length > 0) return matches;
  }
  return [];
}

function headingsUnder(parents: ReadonlySet<Heading>, headings: Heading[]): Heading[] {
  let openLevel = Infinity;
  return headings.filter((heading) => {
    if (heading.level > openLevel) return true;
    openLevel = parents.has(heading) ? heading.level : Infinity;
    return false;
  });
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
