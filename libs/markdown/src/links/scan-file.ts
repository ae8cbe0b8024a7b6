import { findFrontmatter, isDrawing } from '../frontmatter/read';
import type { Values } from '../frontmatter/values';
import { isBase, isCanvas } from '../names';
import { shiftLink } from '../syntax/link';
import { afterBom, shift } from '../text';
import { scanCanvas } from './canvas';
import { scanBase, scanFrontmatter } from './in-yaml';
import { scanMarkdown, type Scanned } from './scan-markdown';

export interface ScannedFile extends Scanned {
  /** A note's frontmatter. Null if that, or a base, is broken YAML. */
  values: Values | null;
}

export function scanFile(path: string, text: string): ScannedFile {
  if (isCanvas(path)) return { ...scanCanvas(text), values: {} };
  const start = afterBom(text);
  if (isBase(path)) {
    const { values, links } = scanBase(text.slice(start), start);
    return { values: values && {}, links, tags: [], headings: [], fences: [], complete: true };
  }
  const block = findFrontmatter(text);
  const bodyStart = block?.bodyStart ?? start;
  const { values, links } = block
    ? scanFrontmatter(text.slice(block.from, block.to), block.from)
    : { values: {}, links: [] };
  const body = scanMarkdown(text.slice(bodyStart));
  for (const tag of body.tags) shift(tag, bodyStart);
  for (const fence of body.fences) fence.from += bodyStart;
  return {
    ...body,
    anchors: isDrawing(values) ? undefined : body.anchors,
    values,
    links: links.concat(body.links.map((link) => shiftLink(link, bodyStart))),
  };
}
