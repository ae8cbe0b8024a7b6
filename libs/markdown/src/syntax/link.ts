import type { Range } from '../text';

/** The range is that of the path alone: no fragment, shown text or title. */
export interface Link extends Range {
  kind: 'wiki' | 'markdown' | 'canvasFile' | 'formula';
  /** The path, decoded. */
  target: string;
  /** What to put in the range for the link to have another target. */
  spell: (target: string) => string;
}

export function shifted(link: Link, offset: number): Link {
  link.from += offset;
  link.to += offset;
  return link;
}

const asItIs = (target: string): string => target;

/** The link in `inner`, which stood between double brackets and started at `offset`. */
export function wikilink(inner: string, offset: number): Link | null {
  const end = inner.search(/#|\\?\|/);
  const path = end < 0 ? inner : inner.slice(0, end);
  const target = path.trim();
  if (target === '' || target.includes('://')) return null;
  const from = offset + path.length - path.trimStart().length;
  return { kind: 'wiki', from, to: from + target.length, target, spell: asItIs };
}
