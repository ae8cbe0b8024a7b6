import { shift, type Range } from '../text';

/** A link's path or its fragment, and where that is written. */
export interface LinkPart extends Range {
  /** Decoded. */
  target: string;
  /** What to put in the range for the link to have another target. */
  spell: (target: string) => string;
}

/** The range and target are those of the path alone, and are empty in a link within a note. */
export interface Link extends LinkPart {
  kind: 'wiki' | 'markdown' | 'html' | 'canvasFile' | 'formula';
  /** What follows the first `#`, unless that is nothing. */
  fragment: LinkPart | undefined;
}

/** Moves the link and its fragment, in place. */
export function shiftLink(link: Link, offset: number): Link {
  shift(link, offset);
  if (link.fragment) shift(link.fragment, offset);
  return link;
}

/** A link with the same change made to its path and then to its fragment. */
export function mapParts(link: Link, change: (part: LinkPart) => LinkPart): Link {
  const { from, to, target, spell } = change(link);
  const fragment = link.fragment && change(link.fragment);
  return { kind: link.kind, from, to, target, spell, fragment };
}

const asItIs = (target: string): string => target;

/** The link in `inner`, which stood between double brackets and started at `offset`. */
export function wikilink(inner: string, offset: number): Link | null {
  const bar = inner.search(/\\?\|/);
  const whole = bar < 0 ? inner : inner.slice(0, bar);
  const hash = whole.indexOf('#');
  const { from, to, target } = trimmed(hash < 0 ? whole : whole.slice(0, hash), offset);
  const rest = hash < 0 ? undefined : trimmed(whole.slice(hash + 1), offset + hash + 1);
  const fragment = rest?.target ? rest : undefined;
  if ((target === '' && !fragment) || target.includes('://')) return null;
  return { kind: 'wiki', from, to, target, spell: asItIs, fragment };
}

function trimmed(written: string, offset: number): LinkPart {
  const target = written.trim();
  const from = offset + written.length - written.trimStart().length;
  return { from, to: from + target.length, target, spell: asItIs };
}
