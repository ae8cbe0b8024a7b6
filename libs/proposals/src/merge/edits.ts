// The diff: the edits that turn the base's tokens into one side's.
import { diffArrays } from 'diff';
import { spend } from './budget';

/** Replaces the base's tokens from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  tokens: string[];
}

/** The positions of one token that both lists have. */
export type Match = [inBase: number, inSide: number];

/** A diff costs the square of its length, so a longer one is first cut at the tokens that occur once. */
const SHORT_DIFF = 300;

/** The edits, in order and never touching, that turn `base` into `side`. */
export function findEdits(base: string[], side: string[]): Edit[] {
  const whole = trim(base, side, [-1, -1], [base.length, side.length]);
  const edits =
    refine(base, whole, SHORT_DIFF) ??
    gapsBetween(base, side, uniqueMatches(base, side)).flatMap((gap) => refine(base, gap)!);
  return slideDown(base, edits);
}

/** One edit for each stretch between matched tokens in which the two lists differ. */
export function editsBetween(base: string[], side: string[], matches: Match[]): Edit[] {
  return slideDown(base, gapsBetween(base, side, matches));
}

/** The base's tokens from `start` up to `end`, with the edits made. */
export function applyEdits(base: string[], edits: Edit[], start = 0, end = base.length): string {
  let [text, at] = ['', start];
  for (const edit of edits) {
    text += base.slice(at, edit.start).join('') + edit.tokens.join('');
    at = edit.end;
  }
  return text + base.slice(at, end).join('');
}

function gapsBetween(base: string[], side: string[], matches: Match[]): Edit[] {
  const ends: Match[] = [...matches, [base.length, side.length]];
  return ends
    .map((end, at) => trim(base, side, ends[at - 1] ?? [-1, -1], end))
    .filter(({ start, end, tokens }) => start < end || tokens.length > 0);
}

/** What lies between two matches, less the tokens that are equal at either end. */
function trim(base: string[], side: string[], [start, from]: Match, [end, to]: Match): Edit {
  do [start, from] = [start + 1, from + 1];
  while (start < end && from < to && base[start] === side[from]);
  while (start < end && from < to && base[end - 1] === side[to - 1]) [end, to] = [end - 1, to - 1];
  return { start, end, tokens: side.slice(from, to) };
}

/** Splits an edit around the tokens that it keeps. Undefined if that takes a longer diff. */
function refine(base: string[], edit: Edit, maxEditLength = Infinity): Edit[] | undefined {
  const old = base.slice(edit.start, edit.end);
  if (old.length + edit.tokens.length === 0) return [];
  if (old.length * edit.tokens.length <= 1) return [edit];

  const comparator = (a: string, b: string): boolean => {
    const equal = a === b;
    spend((equal ? 1 : 4) + (a.length === b.length ? a.length >> 8 : 0));
    return equal;
  };
  spend(50);
  const parts = diffArrays(old, edit.tokens, { comparator, maxEditLength });
  if (!parts) return undefined;

  let at = edit.start;
  const edits: Edit[] = [];
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      if (edits.at(-1)?.end !== at) edits.push({ start: at, end: at, tokens: [] });
      if (added) edits.at(-1)!.tokens = value;
      else edits.at(-1)!.end += value.length;
    }
    if (!added) at += value.length;
  }
  return edits;
}

/**
 * Among repeated tokens an insertion or a deletion fits in several places. Taking the last makes
 * the same change by both sides the same edit, so that it is made once.
 */
function slideDown(base: string[], edits: Edit[]): Edit[] {
  const slid: Edit[] = [];
  for (const { start, end, tokens } of edits.toReversed()) {
    const next = slid.at(-1);
    const room = (next?.start ?? base.length) - end;
    const moving = start === end ? tokens : tokens.length === 0 ? base.slice(start, end) : [];
    let by = 0;
    while (moving.length && by < room && base[end + by] === moving[by % moving.length]) by++;
    const turn = by % (tokens.length || 1);
    const edit = {
      start: start + by,
      end: end + by,
      tokens: tokens.slice(turn).concat(tokens.slice(0, turn)),
    };
    if (next && by === room) {
      spend(next.tokens.length);
      Object.assign(next, { start: edit.start, tokens: edit.tokens.concat(next.tokens) });
    } else slid.push(edit);
  }
  return slid.reverse();
}

/** The longest series of tokens that occur once in each list, in the same order in both. */
function uniqueMatches(base: string[], side: string[]): Match[] {
  spend((base.length + side.length) * 12);
  const inSide = uniquePositions(side);
  const tails: Chain[] = [];
  for (const [token, from] of uniquePositions(base)) {
    const to = inSide.get(token) ?? -1;
    if (from < 0 || to < 0) continue;
    const length = countBelow(tails, to);
    tails[length] = { match: [from, to], previous: tails[length - 1] };
  }
  const matches: Match[] = [];
  for (let chain = tails.at(-1); chain; chain = chain.previous) matches.push(chain.match);
  return matches.reverse();
}

interface Chain {
  match: Match;
  previous: Chain | undefined;
}

/** Each token's index, or -1 if it repeats. */
function uniquePositions(tokens: string[]): Map<string, number> {
  const places = new Map<string, number>();
  tokens.forEach((token, at) => places.set(token, places.has(token) ? -1 : at));
  return places;
}

function countBelow(tails: Chain[], to: number): number {
  let [low, high] = [0, tails.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tails[middle]!.match[1] < to) low = middle + 1;
    else high = middle;
  }
  return low;
}
