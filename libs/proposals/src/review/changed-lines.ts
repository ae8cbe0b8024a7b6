import { diffArrays } from 'diff';
import { addTo, bodyStartOf } from '#markdown';
import { type Change, textIn } from '../proposal';

export interface Line {
  /** From 1. */
  number: number;
  /** With its line end. */
  text: string;
  inFrontmatter: boolean;
  /** Equal for the removed and the added lines between the same two lines of text that stay. */
  hunk: number;
}

export interface ChangedLines {
  removed: Line[];
  added: Line[];
}

/** From the first line that differs to the last. Both start at the same offset of their texts. */
export interface Span {
  start: number;
  old: string;
  now: string;
}

/** A span with more lines is not compared, for the memory that would take. It counts as replaced. */
export const MAX_COMPARED_LINES = 200_000;
/** A shortest diff takes quadratic time in the number of edits. */
const MAX_EDITS = 300;

const spans = new WeakMap<Change, Span>();

/** Most checks start from a change's span, so it is cached. */
export function spanOf(change: Change): Span {
  const span =
    spans.get(change) ?? differingSpan(textIn(change.before) ?? '', textIn(change.after) ?? '');
  spans.set(change, span);
  return span;
}

/** Whether the change starts within the frontmatter that the note has. */
export function touchesFrontmatter(change: Change): boolean {
  const bodyStart = bodyStartOf(textIn(change.before) ?? '');
  // A body that starts at 1 follows only a byte order mark.
  return bodyStart > 1 && spanOf(change).start < bodyStart;
}

export function differingSpan(before: string, after: string): Span {
  if (before === after) return { start: 0, old: '', now: '' };
  const shorter = Math.min(before.length, after.length);
  const head = equalLength(shorter, (from, to) => before.slice(from, to) === after.slice(from, to));
  const start = lineStart(before, head);
  let tail = equalLength(
    shorter - start,
    (from, to) => before.slice(-to, before.length - from) === after.slice(-to, after.length - from),
  );
  const startsLine = (text: string): boolean =>
    text.length - tail === start || text.at(-1 - tail) === '\n';
  if (!startsLine(before) || !startsLine(after)) {
    tail = before.length - lineEnd(before, before.length - tail);
  }
  const middle = (text: string): string => text.slice(start, text.length - tail);
  return { start, old: middle(before), now: middle(after) };
}

/** How far, up to `max`, two texts are equal. Comparing stretches is much quicker than comparing characters. */
function equalLength(max: number, areEqual: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const step of [512, 16, 1]) {
    while (length + step <= max && areEqual(length, length + step)) length += step;
  }
  return length;
}

/** The lines that a diff would mark. Undefined if the span is too long to compare. */
export function changedLines(before: string, after: string, span: Span): ChangedLines | undefined {
  const count = lineCount(span.old, lineBreakIn(before)) + lineCount(span.now, lineBreakIn(after));
  if (count > MAX_COMPARED_LINES) return undefined;
  const [old, now] = [linesOf(before, span.start, span.old), linesOf(after, span.start, span.now)];
  const staying = stayingLines(old, now);
  const changed = (lines: Line[]): Line[] => {
    let hunk = 0;
    return lines.filter((line) => {
      line.hunk = hunk;
      if (staying.has(line) && line.text.trim() !== '') hunk += 1;
      return !staying.has(line);
    });
  };
  return { removed: changed(old), added: changed(now) };
}

/** The lines of a text, or of its part at `start`. */
export function linesOf(text: string, start = 0, part = text): Line[] {
  if (part === '') return [];
  const [bodyStart, lineBreak] = [bodyStartOf(text), lineBreakIn(text)];
  const lines: Line[] = [];
  for (let from = 0, number = lineAt(text, start); from < part.length; number++) {
    const to = lineEnd(part, from, lineBreak);
    const inFrontmatter = start + to <= bodyStart;
    lines.push({ number, text: part.slice(from, to), inFrontmatter, hunk: 0 });
    from = to;
  }
  return lines;
}

/** The lines, of both sides, that have a partner on the other. */
function stayingLines(old: Line[], now: Line[]): Set<Line> {
  // A line that the other side lacks cannot stay, and without those a diff has few edits to find.
  const [left, right] = [alsoIn(old, now), alsoIn(now, old)];
  if (left.length === 0) return new Set();
  const runs = diffArrays(left.map(textOf), right.map(textOf), { maxEditLength: MAX_EDITS });
  if (!runs) return stayingInOrder(left, right);
  const staying = new Set<Line>();
  let [from, to] = [0, 0];
  for (const { count, added, removed } of runs) {
    for (let at = 0; at < count && !added && !removed; at += 1) {
      staying.add(left[from + at] as Line).add(right[to + at] as Line);
    }
    if (!added) from += count;
    if (!removed) to += count;
  }
  return staying;
}

/** For too many edits: each line of text keeps its first partner below that of the last one. */
function stayingInOrder(old: Line[], now: Line[]): Set<Line> {
  const places = new Map<string, number[]>();
  for (const [at, { text }] of [...now.entries()].reverse()) addTo(places, text, at);
  const staying = new Set<Line>();
  let next = 0;
  for (const line of old) {
    const free = places.get(line.text) ?? [];
    while ((free.at(-1) ?? next) < next) free.pop();
    const at = free.at(-1);
    if (at === undefined || (at > next && line.text.trim() === '')) continue;
    staying.add(line).add(now[at] as Line);
    next = at + 1;
  }
  return staying;
}

function alsoIn(lines: Line[], others: Line[]): Line[] {
  const texts = new Set(others.map(textOf));
  return lines.filter(({ text }) => texts.has(text));
}

function textOf({ text }: Line): string {
  return text;
}

/** CR only in a text that has no LF. Anywhere else a lone CR is a character of its line. */
export function lineBreakIn(text: string): string {
  return text.includes('\n') ? '\n' : '\r';
}

export function lineStart(text: string, at: number, lineBreak = '\n'): number {
  return at > 0 ? text.lastIndexOf(lineBreak, at - 1) + 1 : 0;
}

export function lineEnd(text: string, at: number, lineBreak = '\n'): number {
  return text.indexOf(lineBreak, at) + 1 || text.length;
}

export function lineCount(text: string, lineBreak = '\n'): number {
  let count = 0;
  for (let at = 0; at < text.length; at = lineEnd(text, at, lineBreak)) count += 1;
  return count;
}

/** The line, from 1, of the character at this offset. */
export function lineAt(text: string, offset: number): number {
  return lineCount(text.slice(0, offset + 1), lineBreakIn(text)) || 1;
}

export function withoutLineEnd(text: string): string {
  if (text.endsWith('\r\n')) return text.slice(0, -2);
  return text.endsWith('\n') || text.endsWith('\r') ? text.slice(0, -1) : text;
}
