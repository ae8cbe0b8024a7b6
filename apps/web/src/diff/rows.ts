import type { Passage } from '#proposals';
import type { Comparison, Stretch } from './compare';
import { compareWords, wordsOf, type Piece } from './words';

/** `oldLine` and `newLine` count from 0, and say where the row stands on a side that lacks it. */
export interface Line {
  kind: 'same' | 'edited' | 'removed' | 'added';
  oldLine: number;
  newLine: number;
  pieces: Piece[];
}

export interface Fold {
  kind: 'fold';
  /** The index of its stretch, so it stays the same as lines are unfolded. */
  id: number;
  lines: number;
}

export type Row = Line | Fold;

/** A line of the text before or after, counted from 1. */
export interface LinePosition {
  side: 'before' | 'after';
  line: number;
}

interface RowOptions {
  context: number;
  limit: number;
  /** How many lines of each fold are shown, at its top and at its bottom. */
  unfolded: ReadonlyMap<number, { top: number; bottom: number }>;
  leaving?: Passage[];
  /** A line that has to be among the rows, however far down it is. */
  target?: LinePosition;
}

interface Rows {
  rows: Row[];
  /** The row of the target. */
  found?: Line;
  /** Changed lines above `rows` were left out to reach the target. */
  startsLate?: true;
  /** The first changed line below `rows`. */
  rest?: Line;
}

const WORDS_TIME_LIMIT_MS = 250;
const LOOK_AHEAD = 30;
const MIN_SIMILARITY = 0.5;
/** A row counts once more towards the limit for each stretch of this many characters. */
const CHARACTERS_PER_ROW = 400;
const MAX_ROW_WEIGHT = 10;
/** With more than this above the target, the rows start just before it. */
const MAX_WEIGHT_ABOVE_TARGET = 300;
const ROWS_ABOVE_TARGET = 3;

/** Rows are made only up to the limit, so the work is bounded whatever the note's size. */
export function firstRows(comparison: Comparison, options: RowOptions): Rows {
  const { target } = options;
  const exists = target !== undefined && comparison[target.side][target.line - 1] !== undefined;
  const result: Rows = { rows: [] };
  let weight = 0;
  for (const row of allRows(exists ? breakAt(comparison, target) : comparison, options)) {
    if (exists && row.kind !== 'fold' && isAt(row, target)) {
      result.found = row;
      if (weight > MAX_WEIGHT_ABOVE_TARGET) {
        result.rows = result.rows.slice(-ROWS_ABOVE_TARGET);
        result.startsLate = true;
        weight = 0;
      }
    }
    if (row.kind !== 'fold' && row.kind !== 'same') {
      if (weight >= options.limit && (result.found || !exists)) return { ...result, rest: row };
      const length = row.pieces.reduce((sum, { text }) => sum + text.length, 0);
      weight += Math.min(MAX_ROW_WEIGHT, Math.ceil(length / CHARACTERS_PER_ROW));
    }
    result.rows.push(row);
  }
  return result;
}

function isAt({ kind, oldLine, newLine }: Line, { side, line }: LinePosition): boolean {
  return side === 'before'
    ? kind !== 'added' && oldLine === line - 1
    : kind !== 'removed' && newLine === line - 1;
}

/** Cuts the unchanged stretch that holds the line in two, so that the line is in no fold. */
function breakAt(comparison: Comparison, { side, line }: LinePosition): Comparison {
  const stretches = comparison.stretches.flatMap((stretch) => {
    const { same, oldFrom, oldTo, newFrom } = stretch;
    const above = line - 1 - (side === 'before' ? oldFrom : newFrom);
    if (!same || above < 0 || above >= oldTo - oldFrom) return stretch;
    return [
      { ...stretch, oldTo: oldFrom + above, newTo: newFrom + above },
      { ...stretch, oldFrom: oldFrom + above, newFrom: newFrom + above },
    ];
  });
  return { ...comparison, stretches };
}

/** How many changed lines, of both sides, there are from this row on. */
export function changedFrom({ stretches }: Comparison, { oldLine, newLine }: Line): number {
  let total = 0;
  for (const { same, oldFrom, oldTo, newFrom, newTo } of stretches) {
    if (same) continue;
    total += Math.max(0, oldTo - Math.max(oldFrom, oldLine));
    total += Math.max(0, newTo - Math.max(newFrom, newLine));
  }
  return total;
}

function* allRows(comparison: Comparison, options: RowOptions): Generator<Row> {
  const { before, stretches } = comparison;
  const deadline = Date.now() + WORDS_TIME_LIMIT_MS;
  for (const [id, stretch] of stretches.entries()) {
    if (!stretch.same) {
      yield* changedRows(comparison, stretch, deadline, options.leaving);
      continue;
    }
    const { oldFrom, oldTo, newFrom } = stretch;
    const length = oldTo - oldFrom;
    const { top = 0, bottom = 0 } = options.unfolded.get(id) ?? {};
    const head = (id > 0 ? options.context : 0) + top;
    const folded = length - head - bottom - (id < stretches.length - 1 ? options.context : 0);
    for (let at = 0; at < length; at++) {
      if (at === head && folded > 1) {
        yield { kind: 'fold', id, lines: folded };
        at += folded - 1;
      } else yield whole('same', before[oldFrom + at]!, oldFrom + at, newFrom + at);
    }
  }
}

/** Pairs each old line with the next new one that resembles it, to be compared word by word. */
function* changedRows(
  comparison: Comparison,
  stretch: Stretch,
  deadline: number,
  leaving: Passage[] = [],
): Generator<Line> {
  const { before, after } = comparison;
  const words = new Map<string, Set<string>>();
  const wordsIn = (line: string): Set<string> =>
    words.get(line) ?? words.set(line, wordsOf(line)).get(line)!;

  let newLine = stretch.newFrom;
  for (let oldLine = stretch.oldFrom; oldLine < stretch.oldTo; oldLine++) {
    const old = before[oldLine]!;
    const reach = Math.min(stretch.newTo, newLine + (Date.now() < deadline ? LOOK_AHEAD : 1));
    // A line that moves to another note may leave a part behind, but it has not grown into a link.
    const moves = leaving.some(
      ({ first, last, path }) => path && first <= oldLine + 1 && oldLine < last,
    );
    const scores = after.slice(newLine, reach).map((line) => {
      if (line.trim() === old.trim()) return 1;
      return moves && line.length >= old.length ? 0 : similarity(wordsIn(old), wordsIn(line));
    });
    const best = Math.max(...scores);
    if (best < MIN_SIMILARITY) {
      yield whole('removed', old, oldLine, newLine);
      continue;
    }
    // The nearest that is about as good as the best, so that one match does not skip many others.
    const partner =
      newLine + scores.findIndex((score) => score >= Math.max(MIN_SIMILARITY, best - 0.25));
    for (; newLine < partner; newLine++) yield whole('added', after[newLine]!, oldLine, newLine);
    yield {
      kind: 'edited',
      oldLine,
      newLine,
      pieces: compareWords(old, after[newLine]!, deadline),
    };
    newLine++;
  }
  for (; newLine < stretch.newTo; newLine++) {
    yield whole('added', after[newLine]!, stretch.oldTo, newLine);
  }
}

function similarity(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  // A short line that grew is as much an edit as a long one that changed a little.
  return shared && (shared / a.size + shared / b.size) / 2;
}

function whole(kind: Piece['kind'], text: string, oldLine: number, newLine: number): Line {
  return { kind, oldLine, newLine, pieces: [{ kind, text }] };
}
