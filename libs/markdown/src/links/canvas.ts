import { parseTree, type Node } from 'jsonc-parser';
import type { Link, LinkPart } from '../syntax/link';
import { placeLinks, ESCAPERS, locator, type WrittenString } from '../syntax/written-string';
import { BOM } from '../text';
import { scanMarkdown, type Scanned } from './scan-markdown';

/** A canvas links through its file cards, its groups' backgrounds and the Markdown of its text cards. */
export function scanCanvas(text: string): Scanned {
  const cards = parseItems(text, 'nodes');
  const scans = (cards ?? []).flatMap((card): Scanned[] => [
    { links: fileLinks(card), tags: [], headings: [], fences: [], complete: true },
    ...stringsAt(card, 'text').map((markdown) => scanTextCard(text, markdown)),
  ]);
  return {
    links: scans.flatMap(({ links }) => links).sort((a, b) => a.from - b.from),
    tags: scans.flatMap(({ tags }) => tags),
    headings: scans.flatMap(({ headings }) => headings),
    fences: scans.flatMap(({ fences }) => fences),
    complete: cards !== null && scans.every(({ complete }) => complete),
  };
}

/** The Markdown of a canvas's cards, and the labels of its groups and edges, in order. */
export function canvasTexts(text: string): WrittenString[] {
  return (parseItems(text, 'nodes', 'edges') ?? [])
    .flatMap((item) => [...stringsAt(item, 'text'), ...stringsAt(item, 'label')])
    .sort((a, b) => a.from - b.from);
}

/** The items of the canvas's lists with these names. Null if it is broken JSON. */
function parseItems(text: string, ...lists: string[]): Node[] | null {
  try {
    const json = text.startsWith(BOM) ? ` ${text.slice(1)}` : text;
    if (json.trim() === '') return [];
    // Much faster at turning down broken JSON, of which the other parser lists every fault.
    JSON.parse(json);
    const root = parseTree(json);
    return lists.flatMap((name) => valuesAt(root, name)).flatMap((list) => list.children ?? []);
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

function scanTextCard(text: string, markdown: WrittenString): Scanned {
  const scanned = scanMarkdown(markdown.value);
  const locate = locator(text, markdown);
  return {
    ...scanned,
    links: placeLinks(text, markdown, scanned.links),
    tags: scanned.tags.map(({ from, to, name }) => ({
      from: locate(from, 'start'),
      to: locate(to, 'end'),
      name,
    })),
  };
}

function fileLinks(card: Node): Link[] {
  const [subpath] = stringsAt(card, 'subpath').filter(({ value }) => /^#./.test(value));
  const fragment = subpath && {
    from: subpath.from,
    to: subpath.to,
    target: subpath.value.slice(1),
    spell: (target: string) => ESCAPERS.double(`#${target}`),
  };
  return [
    ...stringsAt(card, 'file').map((file, index) =>
      fileLink(file, index === 0 ? fragment : undefined),
    ),
    ...stringsAt(card, 'background').map((image) => fileLink(image)),
  ];
}

function fileLink({ from, to, value }: WrittenString, fragment?: LinkPart): Link {
  return { kind: 'canvasFile', from, to, target: value, spell: ESCAPERS.double, fragment };
}
