import { diffArrays } from 'diff';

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

const TIME_LIMIT_MS = 250;
const MOST_LINES = 400_000;

export function compare(beforeText: string, afterText: string): Comparison {
  const before = splitLines(beforeText);
  const after = splitLines(afterText);
  const [head, tail] = commonEnds(before, after);
  const stretches: Stretch[] = [];
  const add = (same: boolean, oldLines: number, newLines: number): void => {
    if (oldLines + newLines === 0) return;
    const last = stretches.at(-1);
    const { oldTo: oldFrom = 0, newTo: newFrom = 0 } = last ?? {};
    const ends = { oldTo: oldFrom + oldLines, newTo: newFrom + newLines };
    if (last?.same === same) Object.assign(last, ends);
    else stretches.push({ same, oldFrom, newFrom, ...ends });
  };

  const old = before.slice(head, before.length - tail);
  const fresh = after.slice(head, after.length - tail);
  const changes =
    old.length + fresh.length <= MOST_LINES
      ? diffArrays(old, fresh, { timeout: TIME_LIMIT_MS })
      : undefined;
  add(true, head, head);
  // Out of time, the whole middle counts as changed: longer to read, but nothing is left out.
  if (!changes) add(false, old.length, fresh.length);
  for (const { added, removed, count } of changes ?? []) {
    add(!added && !removed, added ? 0 : count, removed ? 0 : count);
  }
  add(true, tail, tail);
  return { before, after, stretches };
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

function splitLines(text: string): string[] {
  const lines = [];
  for (let from = 0; from < text.length;) {
    const to = text.indexOf('\n', from) + 1 || text.length;
    lines.push(text.slice(from, to));
    from = to;
  }
  return lines;
}
