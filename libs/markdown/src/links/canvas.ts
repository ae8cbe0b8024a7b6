import { parseTree, type Node } from 'jsonc-parser';
import type { WrittenString } from '../frontmatter/scalars';
import type { Link } from '../syntax/link';
import { scanMarkdown, type Scanned } from '../syntax/markdown';
import { BOM } from '../text';
import { embedded, ESCAPERS } from './embedded';

/** A canvas links through its file cards and through the Markdown of its text cards. */
export function scanCanvas(text: string): Scanned {
  const cards = cardsOf(text);
  const scans = (cards ?? []).flatMap((card) => [
    ...stringsAt(card, 'file').map(scanFileCard),
    ...stringsAt(card, 'text').map((markdown) => {
      const scanned = scanMarkdown(markdown.value);
      return { ...scanned, links: embedded(text, markdown, scanned.links) };
    }),
  ]);
  return {
    links: scans.flatMap(({ links }) => links).sort((a, b) => a.from - b.from),
    tags: scans.flatMap(({ tags }) => tags),
    headings: scans.flatMap(({ headings }) => headings),
    complete: cards !== null && scans.every(({ complete }) => complete),
  };
}

function cardsOf(text: string): Node[] | null {
  try {
    const json = text.startsWith(BOM) ? ` ${text.slice(1)}` : text;
    if (json.trim() === '') return [];
    // Much faster at turning down broken JSON, of which the other parser lists every fault.
    JSON.parse(json);
    return valuesAt(parseTree(json), 'nodes').flatMap((nodes) => nodes.children ?? []);
  } catch {
    return null;
  }
}

function valuesAt(object: Node | undefined, key: string): Node[] {
  if (object?.type !== 'object') return [];
  return (object.children ?? []).flatMap(({ children: [name, value] = [] }) =>
    name?.value === key && value ? [value] : [],
  );
}

function stringsAt(card: Node, key: string): WrittenString[] {
  return valuesAt(card, key)
    .filter(({ type, value }) => type === 'string' && value !== '')
    .map(({ offset, length, value }) => ({
      from: offset + 1,
      to: offset + length - 1,
      value: value as string,
      quoting: 'double',
    }));
}

function scanFileCard({ from, to, value }: WrittenString): Scanned {
  const link: Link = { kind: 'canvasFile', from, to, target: value, spell: ESCAPERS.double };
  return { links: [link], tags: [], headings: [], complete: true };
}
