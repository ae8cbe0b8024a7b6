// What a change does to paths and headings, and which links that can concern.
import { foldName, lastPart, nameKey, parentOf } from '../names';
import { scanInline } from '../syntax/inline';
import type { AnchorChange } from './anchor-changes';
import type { Outline } from './outline';

export interface Move {
  from: string;
  to: string;
}

export interface HeadingRename extends AnchorChange {
  /** Where the note is after all moves, or where it was if it is deleted. */
  path: string;
  /** Where the note that it goes to is after all moves. Left out if it stays. */
  newPath?: string;
}

/** A note's headings before and after the changes, as far as links to them need those. */
export interface NoteOutline {
  /** As in a `HeadingRename`. */
  path: string;
  before?: Outline;
  /** Left out if no more than the links in its headings changes. */
  after?: Outline;
}

/** Changes that all happen at once, so two files or two headings may swap names. */
export interface PathMap {
  moves: Move[];
  created?: string[];
  deleted?: string[];
  /** Links to `from`, which is also in `deleted`, go to the file that is at `to` after all moves. */
  redirects?: Move[];
  headings?: HeadingRename[];
  outlines?: NoteOutline[];
}

/**
 * The map with the outlines of the notes in which it may rewrite a link inside a heading, so that
 * the links to that heading follow. `notes` are as they are before the changes.
 */
export function withLinkingHeadings(
  map: PathMap,
  notes: readonly { path: string; headings: Outline }[],
): PathMap {
  const keys = keysOf(map);
  const newPaths = new Map(map.moves.map(({ from, to }) => [from, to]));
  const outlines = map.outlines ?? [];
  const skipped = new Set([
    ...outlines.filter(({ before }) => before).map(({ path }) => path),
    ...(map.deleted ?? []),
  ]);
  const hasLink = ({ text }: Outline[number]): boolean =>
    scanInline(text).links.some(({ target }) => keys.has(nameKey(target)));
  const added = notes
    .map(({ path, headings }) => ({ path: newPaths.get(path) ?? path, before: headings }))
    .filter(({ path, before }) => !skipped.has(path) && before.some(hasLink));
  return added.length === 0 ? map : { ...map, outlines: [...outlines, ...added] };
}

export function keysOf(map: PathMap): Set<string> {
  return new Set(pathsIn(map).map(nameKey));
}

/**
 * Makes a test for the links that have one of the map's keys. It is false for those that cannot
 * change, because they name a folder that none of the map's files is in, as `[[Oak/index]]` does.
 */
export function mayChangeTest(map: PathMap): (target: string, holder: string) => boolean {
  const paths = new Set(pathsIn(map));
  const endings = new Set([...paths].map(lastTwoParts));
  return (target, holder) =>
    paths.has(holder) ||
    !target.includes('/') ||
    target.split('/').some((part) => ['', '.', '..'].includes(part)) ||
    endings.has(lastTwoParts(target));
}

function lastTwoParts(path: string): string {
  return `${foldName(lastPart(parentOf(path)))}/${nameKey(path)}`;
}

/** A new file counts too, since it can capture the links to an older one of the same name. */
function pathsIn(map: PathMap): string[] {
  const { moves, created = [], redirects = [], headings = [], outlines = [] } = map;
  return [
    ...moves.flatMap(({ from, to }) => [from, to]),
    ...created,
    ...redirects.map(({ from }) => from),
    ...headings.map(({ path }) => path),
    ...outlines.flatMap(({ path, before }) => (before ? path : [])),
  ];
}
