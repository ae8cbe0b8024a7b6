import { isLineBreak, isSpace, type Range } from '../text';
import type { Link, LinkPart } from './link';
import { decodePath, encodeFragment, encodePath } from './url-path';

/** The range leaves out the angle brackets of a wrapped destination; `end` is past all that was read. */
interface Destination extends Range {
  wrapped: boolean;
  end: number;
}

const MAX_PARENTHESES = 32;
const EXTERNAL = /^(?:[a-z][a-z\d+.-]*:|\/\/)/i;
/** A `#` that is not part of an entity such as `&#233;`. */
const HASH = /(?<!&)#|(?<=&)#(?!\d{1,7};|x[\da-f]{1,6};)/i;
const LABEL = /[ \t>]*\[(?!\^)(?:[^[\]\\]|\\[^]){1,999}\]:/y;

/** Reads `(destination "title")`, from its opening parenthesis. */
export function inlineDestination(text: string, at: number): Destination | null {
  if (text[at] !== '(') return null;
  const destination = readDestination(text, skipSpace(text, at + 1));
  if (!destination) return null;
  const end = skipSpace(text, afterTitle(text, destination.end));
  return text[end] === ')' ? { ...destination, end: end + 1 } : null;
}

/** Reads `[label]: destination "title"`, from the start of its line. */
export function definition(text: string, at: number): Destination | null {
  LABEL.lastIndex = at;
  if (!LABEL.test(text)) return null;
  const start = skipSpace(text, LABEL.lastIndex);
  const destination = text.startsWith('[[', start) ? null : readDestination(text, start);
  if (!destination || destination.end === start) return null;
  for (let end of [afterTitle(text, destination.end), destination.end]) {
    while (text[end] === ' ' || text[end] === '\t') end++;
    if (text[end] === '\r') end++;
    if (text[end] === '\n') return { ...destination, end: end + 1 };
    if (end === text.length || text[end - 1] === '\r') return { ...destination, end };
  }
  return null;
}

export function markdownLink(text: string, { from, to, wrapped }: Destination): Link | null {
  return urlLink('markdown', text.slice(from, to), from, wrapped);
}

/** The link in a URL that starts at `from`. `wrapped` is true if it may hold spaces as they are. */
export function urlLink(
  kind: 'markdown' | 'html',
  url: string,
  from: number,
  wrapped: boolean,
): Link | null {
  if (EXTERNAL.test(url)) return null;
  const hash = url.search(HASH);
  const beforeHash = hash < 0 ? url : url.slice(0, url[hash - 1] === '\\' ? hash - 1 : hash);
  const written = kind === 'html' ? (beforeHash.split('?', 1)[0] ?? '') : beforeHash;
  const fragment =
    hash < 0 ? undefined : urlFragment(url.slice(hash + 1), from + hash + 1, wrapped);
  const hasPath = written.trim() !== '';
  if (!hasPath && !fragment) return null;
  return {
    kind,
    from,
    to: from + written.length,
    target: hasPath ? decodePath(written) : '',
    spell: (target) => encodePath(target, written, wrapped),
    fragment,
  };
}

function urlFragment(written: string, from: number, wrapped: boolean): LinkPart | undefined {
  if (written === '') return undefined;
  return {
    from,
    to: from + written.length,
    target: decodePath(written),
    spell: (target) => encodeFragment(target, written, wrapped),
  };
}

function readDestination(text: string, from: number): Destination | null {
  if (text[from] === '<') {
    for (let at = from + 1; at < text.length; at++) {
      const character = text[at];
      if (character === '>') return { from: from + 1, to: at, wrapped: true, end: at + 1 };
      if (character === '<' || isLineBreak(character)) break;
      if (character === '\\') at++;
    }
    return null;
  }
  let depth = 0;
  let at = from;
  for (; at < text.length && text.charCodeAt(at) > 32; at++) {
    const character = text[at];
    if (character === '\\' && text.charCodeAt(at + 1) > 32) at++;
    else if (character === '(' && ++depth > MAX_PARENTHESES) return null;
    else if (character === ')' && depth-- === 0) return { from, to: at, wrapped: false, end: at };
  }
  return depth === 0 ? { from, to: at, wrapped: false, end: at } : null;
}

function afterTitle(text: string, from: number): number {
  const start = skipSpace(text, from);
  const opener = text[start];
  if (start === from || (opener !== '"' && opener !== "'" && opener !== '(')) return from;
  const closer = opener === '(' ? ')' : opener;
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === closer) return at + 1;
    if (text[at] === opener) break;
    if (text[at] === '\\') at++;
  }
  return from;
}

/** Also skips the quote marks that start a continued line. */
function skipSpace(text: string, at: number): number {
  for (let newLine = false; isSpace(text[at]) || (newLine && text[at] === '>'); at++) {
    newLine ||= isLineBreak(text[at]);
  }
  return at;
}
