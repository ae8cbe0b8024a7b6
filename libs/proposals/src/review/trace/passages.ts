// How traced text is shown: as passages with their differing characters, and as quotations.
import { diffWordsWithSpace } from 'diff';
import { groupBy } from '#markdown';
import type { Mark, Passage } from '../answers';
import { withoutLineEnd } from '../changed-lines';
import { clipped } from '../wording';
import { commonEnds, composed, hasMoved, type Piece } from './pieces';

export interface Quotation {
  line: number;
  text: string;
}

export interface Alteration extends Quotation {
  becomes: Quotation & { path: string };
}

const MAX_PASSAGES = 1000;
export const MAX_QUOTED = 2000;
/** A longer difference is marked as a whole. */
const MAX_COMPARED = 2000;
const MAX_EDITS = 40;
/** How much of a long line is quoted before the first character that differs. */
const LEAD = 60;

export function byLine(pieces: Piece[]): Piece[][] {
  return [...groupBy(pieces, ({ line }) => line).values()];
}

/** The note that a line goes to or comes from, null if it loses text, and else undefined. */
export function otherNoteOf(line: Piece[], named: Map<Piece, string>): string | null | undefined {
  if (line.some(({ side, fate }) => side === 'before' && !fate)) return null;
  const other = line.find(hasMoved)?.match;
  if (!other) return named.get(line[0] as Piece);
  return other.side === 'before' ? other.note.change.path : other.note.path;
}

/** Joins the lines that have the same other note, if only blank lines are between them. */
export function passagesOf(pieces: Piece[], named: Map<Piece, string>): Passage[] {
  const passages: Passage[] = [];
  let open: { passage: Passage; end: Piece } | undefined;
  for (const line of byLine(pieces)) {
    const [path, start] = [otherNoteOf(line, named), line[0] as Piece];
    const { number, hunk, inFrontmatter } = start.line;
    const goesOn = open?.end.line.hunk === hunk && open.end.line.inFrontmatter === inFrontmatter;
    if (!goesOn || open?.passage.path !== path) open = undefined;
    if (path === undefined) continue;
    if (!open && passages.length === MAX_PASSAGES) break;
    const passage = open?.passage ?? { first: number, last: number, path };
    if (!open) passages.push(passage);
    open = { passage, end: start };
    passage.last = number;
    for (const mark of path === null ? [] : marksIn(line)) (passage.differs ??= []).push(mark);
  }
  return passages;
}

/** Marks the parts of a moved line that the other note does not have. */
function marksIn(line: Piece[]): Mark[] {
  const [start, arrived] = [line[0] as Piece, line.find(hasMoved)?.match];
  const isAltered = line.some(({ fate, match }) => (fate ?? match?.fate) === 'altered');
  // An alteration may have cut the line into other sentences, so the whole lines are compared.
  if (arrived && isAltered && line.every(({ match }) => !match || match.line === arrived.line)) {
    return differences(wholeLineOf(start), wholeLineOf(arrived)).map(([from, to]) => {
      return { line: start.line.number, from: start.from + from, to: start.from + to };
    });
  }
  const other = arrived?.note;
  const marks: Mark[] = [];
  const mark = ({ line: { number } }: Piece, from: number, to: number): void => {
    const last = marks.at(-1);
    if (last?.to === from) last.to = to;
    else marks.push({ line: number, from, to });
  };
  for (const [at, piece] of other ? line.entries() : []) {
    const [{ from, text, match }, previous] = [piece, line[at - 1]];
    if (previous && !(match?.note === other && staysAdjacent(previous, piece))) {
      mark(piece, endOf(previous), from);
    }
    const ranges =
      match && match.note === other ? differences(text, match.text) : [[0, text.length] as const];
    for (const [start, end] of ranges) mark(piece, from + start, from + end);
  }
  return marks;
}

/** Whether the matches of two neighbours in a line are neighbours too, and as far apart. */
function staysAdjacent(previous: Piece, piece: Piece): boolean {
  const [a, b] = [previous.match, piece.match];
  return !!a && a.line === b?.line && b.from - endOf(a) === piece.from - endOf(previous);
}

function endOf({ from, text }: Piece): number {
  return from + text.length;
}

/** The ranges of `text` that `other` lacks. One is empty where `other` has more. */
function differences(text: string, other: string): (readonly [number, number])[] {
  if (composed(text) === composed(other)) return [];
  const { head, tail } = commonEnds(text, other);
  const [own, theirs] = [text, other].map((each) => each.slice(head, each.length - tail)) as [
    string,
    string,
  ];
  const parts =
    own.length + theirs.length <= MAX_COMPARED &&
    diffWordsWithSpace(own, theirs, { maxEditLength: MAX_EDITS });
  if (!parts) return [[head, text.length - tail]];
  let at = head;
  return parts.flatMap(({ value, added, removed }) => {
    const from = at;
    if (!added) at += value.length;
    return added || removed ? [[from, at] as const] : [];
  });
}

/** The lines that arrive in another note altered, each with both versions. */
export function alterationsOf(removed: Piece[]): Alteration[] {
  return byLine(removed).flatMap((line) => {
    const altered =
      line.find(({ fate }) => fate === 'altered') ?? (isSplitOrJoined(line) ? line[0] : undefined);
    if (!altered?.match) return [];
    const [old, now] = [altered, altered.match].map(wholeLineOf) as [string, string];
    const isLong = Math.max(old.length, now.length) > 2 * LEAD && altered.fate === 'altered';
    const [text, becomes] = isLong ? [altered.text, altered.match.text] : [old, now];
    const skipped = Math.max(0, commonEnds(text, becomes).head - LEAD);
    const quote = (each: string): string =>
      clipped(skipped > 0 ? `…${each.slice(skipped).toWellFormed()}` : each, MAX_QUOTED);
    const { note, line: there } = altered.match;
    return {
      line: altered.line.number,
      text: quote(text),
      becomes: { path: note.path, line: there.number, text: quote(becomes) },
    };
  });
}

/** Whether a line whose sentences all go to one note is broken there, joined to the next, or added to. */
function isSplitOrJoined(line: Piece[]): boolean {
  const [first, last] = [line[0] as Piece, line.at(-1) as Piece];
  if (!hasMoved(first) || !line.every(({ match }) => match?.note === first.match.note))
    return false;
  const isAddedToLine = (piece?: Piece): boolean =>
    piece?.line === first.match.line && (!piece.match || piece.match.note === first.note);
  return (
    line.some((piece, at) => at > 0 && !staysAdjacent(line[at - 1] as Piece, piece)) ||
    isAddedToLine(first.match.previous) ||
    isAddedToLine(last.match?.next)
  );
}

function wholeLineOf({ line }: Piece): string {
  return withoutLineEnd(line.text).replace(/^\ufeff/, '');
}

/** The lost pieces. Those that follow one another make one quotation. */
export function lostIn(removed: Piece[]): Quotation[] {
  const quotations: Quotation[] = [];
  for (const { fate, previous, line, text } of removed) {
    if (fate) continue;
    const open =
      previous && !previous.fate && previous.line.hunk === line.hunk && quotations.at(-1);
    if (!open) quotations.push({ line: line.number, text: text.trim() });
    else if (open.text.length <= MAX_QUOTED) {
      open.text +=
        ('\n'.repeat(Math.min(2, line.number - previous.line.number)) || ' ') + text.trim();
    }
  }
  return quotations.map(({ line, text }) => ({ line, text: clipped(text, MAX_QUOTED) }));
}
