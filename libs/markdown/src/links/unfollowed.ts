// The places in which a file names files, folders, tags or properties that no link rewrite covers.
import { bodyStartOf, findFrontmatter } from '../frontmatter/read';
import { isBase, isCanvas, isFilePath } from '../names';
import type { Fence } from '../syntax/fences';
import { decodePath } from '../syntax/url-path';
import { scanFile, type ScannedFile } from './scan-file';
import { scanMarkdown } from './scan-markdown';

/** The blocks that a plugin shows as Markdown, or with the pictures that they name. */
const SHOWN =
  /^(?:ad-.*|col|col-md|columns|tabs|cards?|chat|timeline.*|leaflet|gallery|img-gallery|image-layout.*)$/;
const QUERY = /^(?:dataview(?:js)?|datacore.*|query|tasks|base|expander|tracker)$/;
/** Dataview's `= this.file.name` and `$= dv.pages()`. */
const INLINE_QUERY = /`\$?=([^`\r\n]{1,1000})`/g;
/** A Dataview field, on a line of its own or in brackets. */
const FIELD_VALUE = /(?<=[^\s:]):: *([^\r\n[\]()]{1,1024})/g;
/** The start of either of those. */
const MAY_HAVE_DATAVIEW = /`\$?=|::/;
/** The path of a folder, or of a note without its ending. */
const BARE_PATH = /^(?=.*\/)[^[\]:\r\n]{2,1024}$/;
const MAY_BE_PATH = /\.[a-z\d]|\//i;
const FENCE_LANGUAGE = /(?<=```|~~~)[ \t]*([^\s`~]\S*)/g;
const MAX_NESTING = 4;

export interface Unfollowed {
  /** Targets for `resolveLink`: plain paths in properties, and links in admonitions and their like. */
  files: string[];
  /** The code of Dataview, search and task queries and of bases, and the tags in admonitions. */
  queries: string[];
}

export function unfollowedIn(path: string, text: string): Unfollowed {
  if (isBase(path)) return { files: [], queries: [text] };
  const part = isCanvas(path) ? text : partToScan(text);
  if (part === '' && !MAY_HAVE_DATAVIEW.test(text)) return { files: [], queries: [] };
  const scanned = scanFile(path, part);
  const fences = withInner(scanned.fences);
  const blocks = fences.filter(({ language }) => QUERY.test(language));
  const inline = [...text.matchAll(INLINE_QUERY)].map(([, code = '']) => code);
  const tags = fences
    .filter(({ language }) => SHOWN.test(language))
    .flatMap(({ code }) => scanMarkdown(code).tags.map(({ name }) => `#${name}`));
  const bare = Object.entries(scanned.values ?? {})
    .flatMap(([key, value]) => (/^tags?$/i.test(key) ? [] : stringsIn(value)))
    .filter((value) => BARE_PATH.test(value));
  return {
    files: [...filesNamedIn(path, text, scanned), ...bare],
    queries: [...blocks.map(({ code }) => code), ...inline, ...tags],
  };
}

/** Parsing is slow, so it leaves out a body with no plugin's block, and frontmatter with no path. */
function partToScan(text: string): string {
  for (const [, written = ''] of text.matchAll(FENCE_LANGUAGE)) {
    const language = written.toLowerCase();
    if (SHOWN.test(language) || QUERY.test(language)) return text;
  }
  const frontmatter = text.slice(0, bodyStartOf(text));
  return MAY_BE_PATH.test(frontmatter) ? frontmatter : '';
}

/** The files that a scanned file names with their endings, or links to in an admonition. */
export function filesNamedIn(
  path: string,
  text: string,
  { values, fences }: ScannedFile,
): string[] {
  const shown = withInner(fences).filter(({ language }) => SHOWN.test(language));
  const linked = shown.flatMap(({ code }) => scanMarkdown(code).links.map(({ target }) => target));
  // Broken YAML has no values, so its lines are read one by one, as a block's options are.
  const broken = values === null && !isCanvas(path) ? findFrontmatter(text) : null;
  const options = [
    ...shown.map(({ code }) => code),
    broken ? text.slice(broken.from, broken.to) : '',
  ]
    .flatMap((lines) => lines.split(/[\r\n]+/))
    // A line may hold a list or a mapping, but a file's name may hold a comma too.
    .flatMap((line) => (/[[{]/.test(line) ? line.split(/[[\]{},]/) : line))
    .map((line) =>
      line
        .replace(/^\s*(?:- +)?(?:[\w-]+: +)?/, '')
        .trim()
        .replace(/^(["'])(.*)\1$/, '$2'),
    );
  const fields = text.includes('::')
    ? [...text.matchAll(FIELD_VALUE)].map(([, value = '']) => value.trim())
    : [];
  const paths = [...stringsIn(values), ...options, ...fields].filter(isFilePath);
  const decoded = paths.filter((each) => each.includes('%')).map(decodePath);
  return [...new Set([...paths, ...decoded, ...linked])].filter((target) => target !== '');
}

/** The blocks, and those inside the ones that are shown as Markdown. */
function withInner(fences: Fence[], depth = 0): Fence[] {
  return fences.flatMap((fence) =>
    SHOWN.test(fence.language) && depth < MAX_NESTING
      ? [fence, ...withInner(scanMarkdown(fence.code).fences, depth + 1)]
      : fence,
  );
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
