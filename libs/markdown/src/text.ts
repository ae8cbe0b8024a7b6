export interface Range {
  from: number;
  to: number;
}

export interface Splice extends Range {
  text: string;
}

export const BOM = '\ufeff';
/** How many characters one rename may add to a file. */
export const MAX_GROWTH = 16 * 1024 * 1024;
const LINE_BREAK = /[\r\n]/g;

export function shift(range: Range, offset: number): void {
  range.from += offset;
  range.to += offset;
}

export function shifted<Item extends Range>(item: Item, offset: number): Item {
  return { ...item, from: item.from + offset, to: item.to + offset };
}

export function afterBom(text: string): number {
  return text.startsWith(BOM) ? 1 : 0;
}

/** The ranges must not overlap. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = '';
  let at = 0;
  for (const splice of splices.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    result += text.slice(at, splice.from) + splice.text;
    at = splice.to;
  }
  return result + text.slice(at);
}

/** The line end that most of the text's lines have. */
export function lineEndOf(text: string): string {
  if (!text.includes('\r')) return '\n';
  if (!text.includes('\n')) return '\r';
  let lead = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
    lead += text[at - 1] === '\r' ? 1 : -1;
  }
  return lead >= 0 ? '\r\n' : '\n';
}

export function withLineEnds(text: string, lineEnd: string): string {
  return lineEnd === '\n' ? text : text.replace(/\r?\n/g, lineEnd);
}

/** Puts LF in the place of each CR that ends a line by itself. The offsets stay as they are. */
export function withoutLoneCr(text: string): string {
  return text.includes('\r') ? text.replace(/\r(?!\n)/g, '\n') : text;
}

export function isLineBreak(character: string | undefined): boolean {
  return character === '\n' || character === '\r';
}

export function isSpace(character: string | undefined): boolean {
  return character === ' ' || character === '\t' || isLineBreak(character);
}

export function startOfLine(text: string, at: number): number {
  while (at > 0 && !isLineBreak(text[at - 1])) at--;
  return at;
}

export function endOfLine(text: string, at: number): number {
  LINE_BREAK.lastIndex = at;
  return LINE_BREAK.test(text) ? LINE_BREAK.lastIndex - 1 : text.length;
}

export function startOfNextLine(text: string, at: number): number {
  const end = endOfLine(text, at);
  return Math.min(text.length, end + (text.startsWith('\r\n', end) ? 2 : 1));
}

export function trimmedEnd(text: string, from: number, to: number): number {
  while (to > from && isSpace(text[to - 1])) to--;
  return to;
}

/** Gives the line, from 1, of each offset. The offsets must be asked for in rising order. */
export function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let next = startOfNextLine(text, 0);
  return (offset) => {
    for (; next <= offset && next < text.length; line++) next = startOfNextLine(text, next);
    return line;
  };
}

/** `indexOf` for rising offsets, which never reads a stretch twice. Infinity is "nowhere". */
export function finder(text: string, needle: string): (from: number) => number {
  let found = -1;
  return (from) => {
    if (found < from) {
      const at = text.indexOf(needle, from);
      found = at < 0 ? Infinity : at;
    }
    return found;
  };
}

/** The items that start in none of the ranges. Both lists are in order. */
export function outside<Item extends Range>(ranges: readonly Range[], items: Item[]): Item[] {
  let index = 0;
  return items.filter(({ from }) => {
    while ((ranges[index]?.to ?? Infinity) < from) index++;
    return from < (ranges[index]?.from ?? Infinity);
  });
}
