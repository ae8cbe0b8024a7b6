import { diffArrays, type ArrayChange } from 'diff';

/** Lines `oldFrom` up to `oldTo` of the text before, which became `newFrom` up to `newTo`. */
export interface Stretch {
  same: boolean;
  oldFrom: number;
  oldTo: number;
  newFrom: number;
  newTo: number;
}

/** Each line keeps its line end, so that no difference between the two texts is lost. */
export interface Comparison {
  before: string[];
  after: string[];
  stretches: Stretch[];
}

type Run = Pick<ArrayChange<string>, 'added' | 'removed' | 'count'>;

const EXACT_MS = 150;
const EXACT_LINES = 200_000;
const WINDOWS_MS = 300;
const WINDOW_LINES = 200;

export function compare(beforeText: string, afterText: string): Comparison {
  const before = splitLines(beforeText);
  const after = splitLines(afterText);
  const [head, tail] = commonEnds(before, after);
  const old = before.slice(head, before.length - tail);
  const fresh = after.slice(head, after.length - tail);
  const exact =
    old.length + fresh.length <= EXACT_LINES && diffArrays(old, fresh, { timeout: EXACT_MS });

  const stretches: Stretch[] = [];
  const runs = [unchanged(head), ...(exact || byWindows(old, fresh)), unchanged(tail)];
  for (const { added, removed, count } of runs) {
    if (count === 0) continue;
    const same = !added && !removed;
    const last = stretches.at(-1);
    const { oldTo: oldFrom = 0, newTo: newFrom = 0 } = last ?? {};
    const ends = { oldTo: oldFrom + (added ? 0 : count), newTo: newFrom + (removed ? 0 : count) };
    if (last?.same === same) Object.assign(last, ends);
    else stretches.push({ same, oldFrom, newFrom, ...ends });
  }
  return { before, after, stretches };
}

/**
 * An exact diff takes quadratic time on repetitive text. This one looks only a little way ahead.
 * What it has no time for counts as changed: longer to read, but nothing is left out.
 */
function* byWindows(old: string[], fresh: string[]): Generator<Run> {
  const deadline = Date.now() + WINDOWS_MS;
  let [i, j] = [0, 0];
  while (i < old.length && j < fresh.length && Date.now() < deadline) {
    const from = i;
    for (; i < old.length && old[i] === fresh[j]; i++) j++;
    yield unchanged(i - from);
    const runs = diffArrays(old.slice(i, i + WINDOW_LINES), fresh.slice(j, j + WINDOW_LINES));
    // What follows the last match may only look changed because the window ends there.
    const sure = runs.findLastIndex(({ added, removed }) => !added && !removed) + 1;
    for (const { added, removed, count } of runs.slice(0, sure || undefined)) {
      yield { added, removed, count };
      if (!added) i += count;
      if (!removed) j += count;
    }
  }
  yield { added: false, removed: true, count: old.length - i };
  yield { added: true, removed: false, count: fresh.length - j };
}

function unchanged(count: number): Run {
  return { added: false, removed: false, count };
}

/** How many items are equal at the start, and then at the end. */
export function commonEnds(a: ArrayLike<string>, b: ArrayLike<string>): [number, number] {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (tail < shorter - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}

export function countLines({ stretches }: Comparison): { added: number; removed: number } {
  const changed = stretches.filter(({ same }) => !same);
  return {
    added: changed.reduce((sum, { newFrom, newTo }) => sum + newTo - newFrom, 0),
    removed: changed.reduce((sum, { oldFrom, oldTo }) => sum + oldTo - oldFrom, 0),
  };
}

/** As the server counts lines: a CR alone ends one only in a text that has no LF. */
function splitLines(text: string): string[] {
  return text.match(text.includes('\n') ? /[^\n]+\n?|\n/g : /[^\r]+\r?|\r/g) ?? [];
}

export function lineEndOf(line: string): string {
  return /\r\n$|[\r\n]$/.exec(line.slice(-2))?.[0] ?? '';
}
