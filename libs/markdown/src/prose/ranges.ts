import { parseFrontmatter, isDrawing } from '../frontmatter/read';
import { plainValue } from '../frontmatter/scalars';
import { YamlFault } from '../frontmatter/yaml';
import { canvasTexts } from '../links/canvas';
import { labelsAmong } from '../links/labels';
import { foldName, isBase, isCanvas, isFilePath } from '../names';
import { isTable, scanBody } from '../syntax/body';
import type { Span } from '../syntax/inline';
import { parseLeaves } from '../syntax/leaves';
import { locator, type WrittenString } from '../syntax/written-string';
import { afterBom, shifted, type Range } from '../text';

/** `value` is the text as it is read, which a property or a canvas may write with escapes. */
export interface ProseRange extends WrittenString {
  /** In a property's value, and not in the body or a card. */
  isProperty: boolean;
  /** In the text that a link shows. */
  isLinkText: boolean;
  /** In a table, where a bar would end the cell. */
  isInTable: boolean;
}

type MarkdownRange = Range & Pick<ProseRange, 'isLinkText' | 'isInTable'>;

/** Text that Markdown takes for prose, though it is none. */
const NOT_PROSE = [
  /(?<![\w+.-])(?:[a-z][a-z\d+.-]{1,31}:\/\/|(?:mailto|tel|data|urn|doi):(?=\S)|www\.)[^\s<>]*/gi,
  // An email address, and a URL without its scheme.
  /(?<![\w+.-])(?:[\w+.-]+@[\w-]+\.[\w.-]+|[\w-]+\.[\w.-]*[a-z]{2}\/[^\s<>]*)/gi,
  // A file's path.
  /(?<![^\s("'])[^\s/()"'[\]|]*\/[^\s()"'[\]|]*\.[a-z][a-z\d]{1,5}(?!\w)/gi,
  // An entity, a block id, a callout's type and a task's state.
  /&#?\w{1,32};|(?<![^\s\]])\^[a-z\d-]+[ \t]*$|\[![\w|-]{1,100}\]|(?<=[-*+.)] )\[.\]/gim,
  // The size of an embedded picture.
  /\|(?<=!\[[^\]\r\n]{1,500})\d+(?:x\d+)?(?=\])/g,
  // The name of a Dataview field, and the code of a template.
  /(?<=^|[[(>]|[-*+] )[\p{L}\p{N}*_][\p{L}\p{M}\p{N}*_ -]{0,60}::/gmu,
  /<%(?:(?!<%)[^]){0,5000}?%>|\{\{[^{}]{0,500}\}\}/g,
  /<(code|pre|script|style)[\s>](?:(?!<\1)[^]){0,5000}?<\/\1>/gi,
];
/** The properties whose values are names that Obsidian or a website looks up. */
const NAME_PROPERTIES = new Set(['tags', 'tag', 'cssclasses', 'cssclass', 'permalink', 'slug']);
/** In a drawing, the plugin's data starts at one of these headings. */
const DRAWING_DATA = /^#{1,2} (?:Excalidraw Data|Text Elements|Drawing)[ \t]*$/m;
const [MARKUP, TEXT, LINK_TEXT] = [0, 1, 2];
const DATE = /^\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?$/;

/**
 * The prose of a note or a canvas, in order: not a link's target, a tag, a property's name, a URL,
 * a formula or code. A base has none, and nor has a text that is too complex to parse.
 */
export function proseRanges(path: string, text: string): ProseRange[] {
  if (isBase(path)) return [];
  if (isCanvas(path)) return canvasTexts(text).flatMap((card) => rangesIn(text, card, false));
  const block = parseFrontmatter(text);
  const from = block?.bodyStart ?? afterBom(text);
  const body = { from, to: text.length, value: text.slice(from), quoting: 'none' } as const;
  if (!block || block.yaml instanceof YamlFault) return rangesIn(text, body, false);
  const { yaml } = block;
  if (isDrawing(yaml.values)) {
    const [value = ''] = body.value.split(DRAWING_DATA, 1);
    return rangesIn(text, { ...body, to: from + value.length, value }, false);
  }

  const nameRanges = (yaml.root?.items ?? []).flatMap(({ key, value }) =>
    value && NAME_PROPERTIES.has(foldName(String(key))) ? [value.range] : [],
  );
  // An unquoted [[link]] is listed whole, and again as the items of a YAML list. Those are dropped.
  let covered = 0;
  const inProperties = yaml.strings
    .filter(({ from, to }) => {
      const isOwn = from >= covered;
      covered = Math.max(covered, to);
      return isOwn;
    })
    .filter(({ from }) => !nameRanges.some(([start, end]) => from >= start && from < end))
    .filter(({ value }) => !DATE.test(value) && !isFilePath(value))
    .filter(({ value, quoting }) => quoting !== 'none' || typeof plainValue(value) === 'string')
    .flatMap((string) => rangesIn(text, shifted(string, block.from), true));
  return inProperties.concat(rangesIn(text, body, false));
}

function rangesIn(text: string, string: WrittenString, isProperty: boolean): ProseRange[] {
  const locate = locator(text, string);
  return markdownRanges(string.value).map(({ from, to, ...place }) => ({
    from: locate(from, 'start'),
    to: locate(to, 'end'),
    value: string.value.slice(from, to),
    quoting: string.quoting,
    isProperty,
    ...place,
  }));
}

function markdownRanges(markdown: string): MarkdownRange[] {
  const { leaves, prose, complete } = parseLeaves(markdown);
  if (!complete) return [];
  const spans: Span[] = [];
  const { tags, formulas } = scanBody(markdown, prose, spans);
  const { uses, definitions } = labelsAmong(markdown, leaves, spans);
  const defined = new Set(definitions.map(({ label }) => label));
  const references = uses.filter(({ label }) => label.startsWith('^') || defined.has(label));

  const kinds = new Uint8Array(markdown.length);
  const mark = (kind: number, ...lists: (readonly Range[])[]): void => {
    for (const list of lists) for (const { from, to } of list) kinds.fill(kind, from, to);
  };
  const labels = spans.filter(({ kind }) => kind === 'label');
  const referenceTexts = references.flatMap(({ text }) => text ?? []);
  const markup = spans.filter(({ kind }) => kind === 'markup' || kind === 'definition');
  mark(TEXT, prose);
  mark(LINK_TEXT, labels, referenceTexts);
  mark(MARKUP, markup, tags, formulas, references, definitions);
  for (const pattern of NOT_PROSE) {
    for (const { 0: found, index } of markdown.matchAll(pattern)) {
      kinds.fill(MARKUP, index, index + found.length);
    }
  }

  const tables = prose.filter(({ from, to }) => isTable(markdown.slice(from, to)));
  let next = 0;
  const ranges: MarkdownRange[] = [];
  for (let from = 0, to = 1; from < kinds.length; from = to++) {
    while (kinds[to] === kinds[from]) to++;
    const value = kinds[from] === MARKUP ? '' : markdown.slice(from, to);
    const start = from + value.length - value.trimStart().length;
    const end = from + value.trimEnd().length;
    if (start >= end) continue;
    while ((tables[next]?.to ?? Infinity) <= start) next++;
    const isInTable = (tables[next]?.from ?? Infinity) <= start;
    ranges.push({ from: start, to: end, isLinkText: kinds[from] === LINK_TEXT, isInTable });
  }
  return ranges;
}
