import { isSpace, type Range } from '../text';
import { mapParts, type Link } from './link';

type Quoting = 'none' | 'single' | 'double';

/** A string in YAML or JSON. The range leaves out its quotes, or a block scalar's header. */
export interface WrittenString extends Range {
  value: string;
  quoting: Quoting;
}

const ESCAPE_LENGTHS: Record<string, number> = { x: 4, u: 6, U: 10 };

export const ESCAPERS: Record<Quoting, (text: string) => string> = {
  none: (text) => text,
  single: (text) => text.replaceAll("'", "''"),
  double: (text) => JSON.stringify(text).slice(1, -1),
};

/** Places links that were found in a string's value in the YAML or JSON that spells it. */
export function placeLinks(source: string, string: WrittenString, links: Link[]): Link[] {
  const locate = locator(source, string);
  const escape = ESCAPERS[string.quoting];
  return links.map((link) =>
    mapParts(link, ({ from, to, target, spell }) => ({
      from: locate(from, 'start'),
      to: locate(to, from === to ? 'start' : 'end'),
      target,
      spell: string.quoting === 'none' ? spell : (path) => escape(spell(path)),
    })),
  );
}

/**
 * Folding and indentation change only white space, so the other characters of the value and of
 * its source pair off in order. Offsets must be asked for in rising order.
 */
export function locator(
  source: string,
  { from, to, value, quoting }: WrittenString,
): (offset: number, side: 'start' | 'end') => number {
  if (source.slice(from, to) === value) return (offset) => from + offset;
  let inSource = from;
  let inValue = 0;

  const lengthAt = (at: number): number => {
    if (quoting === 'single' && source[at] === "'") return 2;
    if (quoting === 'double' && source[at] === '\\')
      return ESCAPE_LENGTHS[source[at + 1] ?? ''] ?? 2;
    return 1;
  };
  const skipSpace = (): void => {
    while (inSource < to) {
      const token = source.slice(inSource, inSource + lengthAt(inSource));
      if (!isSpace(token) && !/^\\(?:[ntr \t\r\n]|[xuU]0*(?:20|9|[aAdD]))$/.test(token)) return;
      inSource += token.length;
    }
  };
  return (offset, side) => {
    for (; inValue < offset; inValue++) {
      if (isSpace(value[inValue])) continue;
      skipSpace();
      const length = lengthAt(inSource);
      if (length === ESCAPE_LENGTHS.U && (value.codePointAt(inValue) ?? 0) > 0xffff) inValue++;
      inSource += length;
    }
    if (side === 'start') skipSpace();
    return Math.min(inSource, to);
  };
}
