import { folderOf, foldName } from '../names';
import type { Link } from '../syntax/link';
import { lineNumbers } from '../text';
import { isRelative, normalise } from './resolve';

export interface PlacedLink {
  target: string;
  /** From 1. */
  line: number;
  fragment?: string;
}

/** The links in the order of the text, each with its line. */
export function placedLinks(text: string, links: readonly Link[]): PlacedLink[] {
  const sorted = links.toSorted((a, b) => a.from - b.from);
  const starts = sorted.map(({ from }) => from);
  const lines = lineNumbers(text, starts);
  return sorted.map(({ target, fragment }, at) => ({
    target,
    line: lines[at] as number,
    fragment: fragment?.target,
  }));
}

/**
 * The folded path at which `resolveLink` looks first, with or without `.md`. Null for a bare name,
 * which leads to a file in any folder, and empty for a path that leaves the vault.
 */
export function firstPathOf(target: string, fromPath: string): string | null {
  if (!target.includes('/')) return null;
  return foldName(normalise(isRelative(target) ? folderOf(fromPath) + target : target) ?? '');
}
