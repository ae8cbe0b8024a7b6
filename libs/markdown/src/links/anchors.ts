import { bodyOf, isDrawing, readFrontmatter } from '../frontmatter/read';
import { foldName } from '../names';
import { parseBlocks, type Heading } from '../syntax/blocks';
import type { Range } from '../text';
import { type Outline, OutlineIndex, splitFragment } from './outline';

/** What a link's fragment can name in a note. It is plain JSON, so that the index can keep it. */
export interface Anchors {
  headings: Outline;
  /** Folded, each with its `^`. */
  blockIds: string[];
}

const BLOCK_ID = /(?<![^\s\]])\^[a-z\d-]+(?=[ \t]*$)/gim;

/** The folded `^block-id` that a fragment names, if it names one. */
export function blockIdIn(fragment: string): string | undefined {
  const last = splitFragment(fragment).at(-1)?.trim();
  return last?.startsWith('^') ? foldName(last) : undefined;
}

/** Tells whether a note has the heading or the `^block-id` that a link's fragment names. */
export function anchorsOf(text: string): (fragment: string) => boolean {
  // A drawing's fragments name its elements, groups and frames, which it may keep compressed.
  const mayBeDrawing = text.includes('excalidraw-plugin');
  if (mayBeDrawing && isDrawing(readFrontmatter(text).values)) return () => true;
  return anchorTest(parseAnchors(text));
}

/** Like `anchorsOf`, for a note that has been parsed already. */
export function anchorTest(anchors: Anchors): (fragment: string) => boolean {
  const blockIds = new Set(anchors.blockIds);
  const outline = OutlineIndex.of(anchors.headings);
  return (fragment) =>
    !/[^\s#]/.test(fragment) ||
    blockIds.has(blockIdIn(fragment) ?? '') ||
    (!blockIdIn(fragment) && outline.resolve(fragment).length > 0);
}

/** False if every link to a heading or block of the old text is sure to work in the new one. */
export function mayLoseAnchors(before: string, after: string): boolean {
  const [old, now] = [parseAnchors(before), parseAnchors(after)];
  const isKept = ({ text, level }: Outline[number], at: number): boolean =>
    now.headings[at]?.text === text && now.headings[at].level === level;
  const blockIds = new Set(now.blockIds);
  return !old.headings.every(isKept) || old.blockIds.some((id) => !blockIds.has(id));
}

export function parseAnchors(text: string): Anchors {
  const body = bodyOf(text);
  const { prose, headings } = parseBlocks(body);
  return anchorsIn(body, prose, headings);
}

export function anchorsIn(body: string, prose: Range[], headings: Heading[]): Anchors {
  const ids = body.includes('^')
    ? prose.flatMap(({ from, to }) => body.slice(from, to).match(BLOCK_ID) ?? [])
    : [];
  return {
    headings: headings.map(({ level, text }) => ({ level, text })),
    blockIds: ids.map(foldName),
  };
}
