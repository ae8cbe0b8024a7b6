// Takes a section out of one note and adds it to another. Their links are not rewritten here.
import { bodyOf, bodyStartOf, readFrontmatter } from '../frontmatter/read';
import { anchorChange, type AnchorChange } from '../links/anchor-changes';
import { parseAnchors } from '../links/anchors';
import { type HeadingName, namesOf, OutlineIndex } from '../links/outline';
import { addTo } from '../maps';
import { quote, refuse, type TextRefused } from '../refusal';
import { parseBlocks } from '../syntax/blocks';
import { type Definition, labelsIn, type Labels } from '../links/labels';
import { applySplices, lineEndOf, startOfLine, startOfNextLine, trimmedEnd } from '../text';
import type { Range } from '../text';
import { appendToNote } from './append';
import { sectionUnder } from './headings';

export interface CutSection {
  /** The note without it. */
  rest: string;
  /** With the footnotes and reference definitions that it needs. */
  section: string;
  /** Its headings, as the note named them, and its block ids. */
  headings: HeadingName[];
  blockIds: string[];
}

const BY_HAND = 'Move its text with apply_changes instead.';

export function cutSection(text: string, heading: string): CutSection | TextRefused {
  const whole = sectionUnder(text, heading);
  if ('error' in whole) return whole;
  const range = { from: whole.from, to: Math.min(whole.to, pluginDataAfter(text, whole.from)) };
  const isInside = ({ from }: Range): boolean => from >= range.from && from < range.to;
  const labels = labelsIn(text);
  const needed = {
    inside: labelsNeeded(labels, isInside),
    outside: labelsNeeded(labels, (each) => !isInside(each)),
  };
  /** For the section or the rest: the definitions that it no longer needs, and those that it lacks. */
  const definitionChanges = (
    isHere: typeof isInside,
    here: Set<string>,
    there: Set<string>,
  ): DefinitionChanges => ({
    dropped: labels.definitions
      .filter((each) => isHere(each) && there.has(each.label) && !here.has(each.label))
      .map(({ lines }) => lines)
      .filter(({ from }) => text.slice(startOfLine(text, from), from).trim() === ''),
    added: labels.definitions.filter((each) => !isHere(each) && here.has(each.label)),
  });
  const going = definitionChanges(isInside, needed.inside, needed.outside);
  const staying = definitionChanges((each) => !isInside(each), needed.outside, needed.inside);

  const around = [
    { from: 0, to: range.from },
    { from: range.to, to: text.length },
  ];
  const section = withDefinitions(without(text, [...around, ...going.dropped]), going.added, text);
  // Without a blank line, the paragraph above would become part of an underlined heading below.
  const isUnderlinedNext = /^ {0,3}[^\s#]/.test(text.slice(range.to, range.to + 4));
  const gap =
    isUnderlinedNext && !endsInBlankLine(text.slice(0, range.from)) ? lineEndOf(text) : '';
  const rest = withDefinitions(
    without(text, [{ ...range, text: gap }, ...staying.dropped]),
    staying.added,
    text,
  );
  if (typeof section !== 'string') return section;
  if (typeof rest !== 'string') return rest;

  const [all, left, moved] = [parseAnchors(text), parseAnchors(rest), parseAnchors(section)];
  if (left.headings.length + moved.headings.length !== all.headings.length) {
    return refuse(
      'invalidArguments',
      'The note would be read differently without that section.',
      BY_HAND,
    );
  }
  const first = parseAnchors(text.slice(0, range.from)).headings.length;
  const kept = new Set(left.blockIds);
  return {
    rest,
    section: section.replace(/\r\n?/g, '\n'),
    headings: namesOf(all.headings).slice(first, first + moved.headings.length),
    blockIds: [...new Set(moved.blockIds)].filter((id) => !kept.has(id)),
  };
}

/** Adds a section at the end of a note, after a blank line. */
export function addSection(text: string, section: string): string | TextRefused {
  return appendToNote(text, endsInBlankLine(text) ? section : `\n${section}`);
}

/**
 * What the section's headings and blocks are called in `text`, to which it has been added.
 * `shadowed` are the headings that no wikilink can tell from one that the note had already.
 */
export function arrivedAnchors(
  { headings, blockIds }: CutSection,
  text: string,
): { changes: AnchorChange[]; shadowed: HeadingName[] } | TextRefused {
  const anchors = parseAnchors(text);
  const lastUse = new Map(anchors.blockIds.map((id, at) => [id, at]));
  const repeated = new Set(anchors.blockIds.filter((id, at) => lastUse.get(id) !== at));
  const duplicate = blockIds.find((id) => repeated.has(id));
  if (duplicate !== undefined) {
    const message = `The note would have the block id ${quote(duplicate)} twice, and links could not tell the two apart.`;
    return refuse('invalidArguments', message, 'Change one of them first.');
  }
  const names = namesOf(anchors.headings).slice(-headings.length);
  if (headings.some(({ text }, at) => names[at]?.text !== text)) {
    return refuse('invalidArguments', 'The end of the note would hide the section.', BY_HAND);
  }
  const index = OutlineIndex.of(anchors.headings);
  const blocks = blockIds.map((id) => ({ heading: id, newHeading: id }));
  return {
    changes: [...headings.map((old, at) => anchorChange(old, names[at] as HeadingName)), ...blocks],
    shadowed: headings.filter((_, at) => {
      const entry = index.named(names[at] as HeadingName);
      return entry && index.fragmentFor(entry) === undefined;
    }),
  };
}

/** Gives the text of the section under each of a note's headings, or undefined if it has no such heading. */
export function sectionFinder(text: string): (name: HeadingName) => string | undefined {
  const body = bodyOf(text);
  const { headings } = parseBlocks(body);
  const positions = new Map(namesOf(headings).map(({ text, nth }, at) => [`${nth} ${text}`, at]));
  return (name) => {
    const at = positions.get(`${name.nth} ${name.text}`) ?? -1;
    const heading = headings[at];
    if (!heading) return undefined;
    let next = at + 1;
    while (headings[next]?.nested || (headings[next]?.level ?? 0) > heading.level) next++;
    return body.slice(heading.from, headings[next]?.from);
  };
}

interface DefinitionChanges {
  dropped: Range[];
  added: Definition[];
}

/** Where the closing comment starts in which a plugin, such as Kanban, keeps its data. */
function pluginDataAfter(text: string, from: number): number {
  const keys = Object.keys(readFrontmatter(text).values ?? {});
  if (!keys.some((key) => key.endsWith('-plugin'))) return Infinity;
  const last = parseBlocks(text.slice(from)).comments.at(-1);
  return last && text.slice(from + last.to).trim() === '' ? from + last.from : Infinity;
}

/** The labels that a part of the note uses, and those that their definitions use in turn. */
function labelsNeeded(
  { uses, definitions }: Labels,
  isInPart: (use: Range) => boolean,
): Set<string> {
  const used = new Set(uses.map(({ label }) => label));
  const needed = new Set<string>();
  const usedBy = new Map<string, string[]>();
  let next = 0;
  for (const use of uses) {
    while ((definitions[next]?.lines.to ?? Infinity) <= use.from) next++;
    const holder = definitions[next];
    if (holder && holder.lines.from <= use.from && used.has(holder.label)) {
      addTo(usedBy, holder.label, use.label);
    } else if (isInPart(use)) needed.add(use.label);
  }
  // A set's loop also visits what is added to it meanwhile.
  for (const label of needed) for (const inner of usedBy.get(label) ?? []) needed.add(inner);
  return needed;
}

/** Removes or replaces the ranges. If one ends the text, the blank lines above it are removed too. */
function without(text: string, ranges: (Range & { text?: string })[]): string {
  const result = applySplices(
    text,
    ranges.map((range) => ({ text: '', ...range })),
  );
  const end = trimmedEnd(text, 0, text.length);
  if (!ranges.some(({ to }) => to >= end)) return result;
  const last = trimmedEnd(result, bodyStartOf(result), result.length);
  return result.slice(0, last === bodyStartOf(result) ? last : startOfNextLine(result, last));
}

/** A reference that follows a footnote would be read as more of its text, so references go first. */
function withDefinitions(
  text: string,
  definitions: Definition[],
  source: string,
): string | TextRefused {
  if (definitions.length === 0) return text;
  const block = (isFootnote: boolean): string =>
    definitions
      .filter(({ label }) => label.startsWith('^') === isFootnote)
      .map(({ from, lines }) => `${source.slice(from - 1, lines.to).trimEnd()}\n`)
      .join('');
  return addSection(text, [block(false), block(true)].filter(Boolean).join('\n'));
}

function endsInBlankLine(text: string): boolean {
  const end = trimmedEnd(text, 0, text.length);
  return end <= bodyStartOf(text) || /[\r\n]/.test(text.slice(startOfNextLine(text, end)));
}
