import { diffArrays } from 'diff';
import { bodyStartOf } from '#markdown';
import type { Work } from './work';

export interface Line {
  /** From 1. */
  number: number;
  text: string;
  inFrontmatter: boolean;
}

export interface ChangedLines {
  /** The lines that the other text lacks. A line that only changes its place is in neither. */
  removed: Line[];
  added: Line[];
  /** As a diff would count them; for a large change, an estimate that is never nothing. */
  counts: { added: number; removed: number };
}

/** A shortest diff takes quadratic time, so it is tried only on changes up to these sizes. */
const MAX_DIFFED_LINES = 2000;
const MAX_EDITS = 100;
const LINES_PER_TURN = 1000;

export function* changedLines(before: string, after: string): Work<ChangedLines> {
  const [old, now] = [yield* linesOf(before), yield* linesOf(after)];
  const removed = yield* without(old, now);
  const added = yield* without(now, old);
  const counts = { added: added.length, removed: removed.length };
  const isSmall =
    old.length + now.length <= MAX_DIFFED_LINES && counts.added + counts.removed <= MAX_EDITS;
  const textsOf = (lines: Line[]): string[] => lines.map(({ text }) => text);
  const runs = isSmall && diffArrays(textsOf(old), textsOf(now), { maxEditLength: MAX_EDITS });
  if (runs) {
    counts.added = runs.reduce((sum, run) => sum + (run.added ? run.count : 0), 0);
    counts.removed = runs.reduce((sum, run) => sum + (run.removed ? run.count : 0), 0);
  } else if (counts.added + counts.removed === 0) {
    // Lines that only change their order are a change too, and must not be counted as none.
    counts.added = counts.removed = old.filter(({ text }, at) => text !== now[at]?.text).length;
  }
  return { removed, added, counts };
}

/** Each line keeps its line end. */
export function* linesOf(text: string): Work<Line[]> {
  const bodyStart = bodyStartOf(text);
  const lines: Line[] = [];
  for (let from = 0; from < text.length;) {
    const to = text.indexOf('\n', from) + 1 || text.length;
    const number = lines.length + 1;
    lines.push({ number, text: text.slice(from, to), inFrontmatter: to <= bodyStart });
    from = to;
    if (number % LINES_PER_TURN === 0) yield;
  }
  return lines;
}

function* without(lines: Line[], others: Line[]): Work<Line[]> {
  const spare = new Map<string, number>();
  for (const { number, text } of others) {
    spare.set(text, (spare.get(text) ?? 0) + 1);
    if (number % LINES_PER_TURN === 0) yield;
  }
  const rest: Line[] = [];
  for (const line of lines) {
    const left = spare.get(line.text) ?? 0;
    if (left > 0) spare.set(line.text, left - 1);
    else rest.push(line);
    if (line.number % LINES_PER_TURN === 0) yield;
  }
  return rest;
}
