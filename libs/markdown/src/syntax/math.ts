import { finder, isLineBreak, isSpace, type Range } from '../text';

export interface Dollar {
  at: number;
  /** The block or the table's row that holds it. */
  block: Range;
}

/** Pairs dollar signs into formulas, each with its marks. A price such as "$5 or $6" opens none. */
export function mathRanges(text: string, dollars: readonly Dollar[]): Range[] {
  const ranges: Range[] = [];
  const nextLine = finder(text, '\n');
  const isDouble = (index: number): boolean =>
    dollars[index + 1]?.at === (dollars[index]?.at ?? NaN) + 1;

  for (let index = 0; index < dollars.length; index++) {
    const { at, block } = dollars[index] as Dollar;
    if (isDouble(index)) {
      let closer = index + 2;
      while (closer < dollars.length && !isDouble(closer)) closer++;
      const to = dollars[closer]?.at;
      const closes =
        to !== undefined && (to < block.to || at === block.from || startsLine(text, at));
      if (closes) ranges.push({ from: at, to: to + 2 });
      index = closes ? closer + 1 : index + 1;
      continue;
    }
    const to = dollars[index + 1]?.at ?? Infinity;
    if (to >= nextLine(at) || isSpace(text[at + 1]) || isSpace(text[to - 1])) continue;
    if (/\d/.test(text[to + 1] ?? '')) continue;
    ranges.push({ from: at, to: to + 1 });
    index++;
  }
  return ranges;
}

function startsLine(text: string, at: number): boolean {
  while (at > 0 && ' \t>'.includes(text[at - 1] ?? '')) at--;
  return at === 0 || isLineBreak(text[at - 1]);
}
