import { isDeepStrictEqual } from 'node:util';
import { repeatsWordAtJoin } from './checks';
import { applyEdits, editsBetween, findEdits, type Edit, type Match } from './edits';
import { findRegions, isContested, type Region } from './regions';
import { isBlank, isWordy, splitWords } from './tokens';

/** Merges lines that both sides changed, word by word. Undefined is a conflict. */
export function mergeWords(before: string, after: string, current: string): string | undefined {
  const base = splitWords(before);
  const proposed = findWordEdits(base, splitWords(after));
  const saved = findWordEdits(base, splitWords(current));

  const regions = findRegions(base, proposed, saved);
  if (!regions) return undefined;
  const byAgent = new Set(proposed);
  const edits: Edit[] = [];
  for (const region of regions) {
    const edit = isContested(region)
      ? coveringEdit(base, region)
      : (region.proposed[0] ?? region.saved[0]);
    if (!edit) return undefined;
    const previous = edits.at(-1);
    const meets = previous && byAgent.has(previous) !== byAgent.has(edit);
    if (meets && cannotBothApply(base, previous, edit)) return undefined;
    edits.push(edit);
  }
  const alone = regions.filter((region) => !isContested(region));
  if (repeatsPhrase(alone) || repeatsWordAtJoin(base, regions, edits)) return undefined;
  return applyEdits(base, edits);
}

/**
 * Compares the texts without their spaces first. In a rewritten phrase those match by chance, and
 * would offer the other side's words a place in the middle of it.
 */
function findWordEdits(base: string[], side: string[]): Edit[] {
  const [old, fresh] = [base, side].map(nonSpacePositions) as [number[], number[]];
  const withoutSpaces = findEdits(
    old.map((at) => base[at]!),
    fresh.map((at) => side[at]!),
  );
  const matches: Match[] = [];
  let [from, to] = [0, 0];
  for (const { start, end, tokens } of [
    ...withoutSpaces,
    { start: old.length, end: 0, tokens: [] },
  ]) {
    while (from < start) matches.push([old[from++]!, fresh[to++]!]);
    [from, to] = [end, to + tokens.length];
  }
  return editsBetween(base, side, matches);
}

function nonSpacePositions(tokens: string[]): number[] {
  return [...tokens.keys()].filter((at) => !/^[ \t]/.test(tokens[at]!));
}

/** Of two overlapping edits, the one that does all that the other does. */
function coveringEdit(base: string[], region: Region): Edit | undefined {
  const { proposed, saved } = region;
  const spans = ([edit]: Edit[]): boolean =>
    edit!.start === region.start && edit!.end === region.end;
  const onlyRewrap = (edits: Edit[]): boolean => edits.every((edit) => rewraps(base, edit));
  if (spans(saved) && onlyRewrap(proposed)) return saved[0];
  if (spans(proposed) && onlyRewrap(saved)) return proposed[0];
  if (proposed.length > 1 || saved.length > 1) return undefined;
  const [a, b] = [proposed[0]!, saved[0]!];
  return extendsEdit(a, b) ? a : extendsEdit(b, a) ? b : undefined;
}

/** Swaps a space and a line break. Within words that the other side replaced, that has no meaning. */
function rewraps(base: string[], { start, end, tokens }: Edit): boolean {
  return /^(?: \| ?\n *| ?\n *\| )$/.test(`${base.slice(start, end).join('')}|${tokens.join('')}`);
}

function extendsEdit(long: Edit, short: Edit): boolean {
  if (long.start !== short.start || long.end < short.end) return false;
  if (isDeepStrictEqual(long.tokens, short.tokens)) return long.end === short.end;
  const length = short.tokens.length;
  const joint = long.tokens.slice(length - 1, length + 1);
  return (
    short.tokens.some(isWordy) &&
    isDeepStrictEqual(long.tokens.slice(0, length), short.tokens) &&
    joint.some(isBlank)
  );
}

/** Neighbouring edits that cannot both be made, although they do not overlap. */
function cannotBothApply(base: string[], first: Edit, second: Edit): boolean {
  if (base.slice(first.end, second.start).some(isWordy)) return false;
  const words = new Set(first.tokens.filter(isWordy));
  if (second.tokens.some((token) => words.has(token))) return true;
  if (first.end !== second.start) return false;
  return (
    orphansWords(base, first, second.tokens[0]) || orphansWords(base, second, first.tokens.at(-1))
  );
}

/** Words added to a line that the other side took away would end up in another line, or alone. */
function orphansWords(base: string[], { start, end, tokens }: Edit, neighbour?: string): boolean {
  if (start === end || neighbour === undefined || tokens.some(isWordy)) return false;
  const isBreak = (token = '\n'): boolean => token.endsWith('\n');
  const fromLineStart = isBreak(base[start - 1]) || isBreak(base[start]);
  const toLineEnd = isBreak(base[end - 1]) || isBreak(base[end]);
  return fromLineStart && toLineEnd && base.slice(start, end).some(isWordy) && !isBreak(neighbour);
}

/** Both sides put the same few words in, at different places. */
function repeatsPhrase(regions: Region[]): boolean {
  const phrases = (side: 'proposed' | 'saved'): string[] =>
    regions
      .flatMap((region) => region[side].map((edit) => edit.tokens.filter(isWordy)))
      .flatMap((words) => words.slice(2).map((_, at) => words.slice(at, at + 3).join(' ')));
  const theirs = new Set(phrases('saved'));
  return phrases('proposed').some((phrase) => theirs.has(phrase));
}
