// The program of the thread that runs `find_lines`' patterns. It loads little, so as to start quickly.
import { RE2JS, RE2JSSyntaxException } from 're2js';

export interface LineSearch {
  pattern: string;
  regex: boolean;
  caseSensitive: boolean;
  /** How many lines to give on each side. */
  context: number;
  notes: { path: string; bytes: Uint8Array }[];
  /** The matches up to this one have been given already. */
  after: { path: string; line: number };
  /** The search ends with the first match that a page of this size cannot hold. */
  bounds: { count: number; bytes: number };
}

export interface LineMatch {
  path: string;
  line: number;
  text: string;
  before?: string[];
  after?: string[];
}

const MAX_LINE_LENGTH = 500;
/** With these, a pattern can match a line and yet not the text that holds it. */
const WHOLE_TEXT_ANCHOR = /\\[Az]|\(\?[a-zA-Z]*-/;
/** A quick test that takes in combining marks and the letters of decomposed Korean syllables. */
const MAY_COMPOSE = /[\u0300-\u1fff]|\u3099|\u309a/;
/** Composing is quadratic in the accents on one letter. */
const PILED_ACCENTS = /\p{M}{32}/u;

/** TextDecoder strips a byte order mark. */
const decoder = new TextDecoder();
/** A search comes in many batches, and the engine gets faster as it learns the pattern's states. */
let compiled: { key: string; engine: RE2JS } | undefined;

export function matchLines(search: LineSearch): LineMatch[] | { syntaxError: string } {
  const engine = compile(search);
  if ('syntaxError' in engine) return engine;
  const { context, after, bounds } = search;
  const testsWhole = !search.regex || !WHOLE_TEXT_ANCHOR.test(search.pattern);
  const matches: LineMatch[] = [];
  let length = 0;
  for (const { path, bytes } of search.notes) {
    const written = withLineFeeds(decoder.decode(bytes));
    const text = composed(written);
    if (text === '' || (testsWhole && !engine.test(text))) continue;
    const lines = linesOf(text);
    const shown = text === written ? lines : linesOf(written);
    const around = (from: number, to: number): string[] =>
      shown.slice(Math.max(0, from), to).map((line) => cutAround(line, 0));
    for (let at = path === after.path ? after.line : 0; at < lines.length; at++) {
      const line = lines[at] as string;
      if (!engine.test(line)) continue;
      matches.push({
        path,
        line: at + 1,
        text:
          line.length > MAX_LINE_LENGTH
            ? cutAround(line, startIn(line, engine))
            : (shown[at] as string),
        ...(context > 0 && {
          before: around(at - context, at),
          after: around(at + 1, at + 1 + context),
        }),
      });
      length += JSON.stringify(matches.at(-1)).length;
      if (matches.length > bounds.count || (length > bounds.bytes && matches.length > 1))
        return matches;
    }
  }
  return matches;
}

function compile({ pattern, regex, caseSensitive }: LineSearch): RE2JS | { syntaxError: string } {
  const source = composed(regex ? pattern : RE2JS.quote(pattern));
  const flags = RE2JS.MULTILINE | (caseSensitive ? 0 : RE2JS.CASE_INSENSITIVE);
  const key = `${flags} ${source}`;
  try {
    if (compiled?.key !== key) compiled = { key, engine: RE2JS.compile(source, flags) };
    return compiled.engine;
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return { syntaxError: error.getDescription() };
    throw error;
  }
}

/** As for grep, a lone CR ends no line, unless the note has no other line end. */
function withLineFeeds(text: string): string {
  if (!text.includes('\r')) return text;
  return text.replaceAll(text.includes('\n') ? '\r\n' : '\r', '\n');
}

function composed(text: string): string {
  return MAY_COMPOSE.test(text) && !PILED_ACCENTS.test(text) ? text.normalize() : text;
}

function linesOf(text: string): string[] {
  return (text.endsWith('\n') ? text.slice(0, -1) : text).split('\n');
}

function startIn(line: string, engine: RE2JS): number {
  const matcher = engine.matcher(line);
  return matcher.find() ? matcher.start() : 0;
}

function cutAround(line: string, offset: number): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const whole = (at: number): number => ((line.charCodeAt(at) & 0xfc00) === 0xdc00 ? at + 1 : at);
  const from = whole(
    Math.max(0, Math.min(offset - MAX_LINE_LENGTH / 4, line.length - MAX_LINE_LENGTH)),
  );
  const to = whole(from + MAX_LINE_LENGTH);
  return `${from > 0 ? '…' : ''}${line.slice(from, to)}${to < line.length ? '…' : ''}`;
}
