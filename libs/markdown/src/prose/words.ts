import { locator } from '../syntax/written-string';
import { lineCounter, type Range } from '../text';
import { type ProseRange, proseRanges } from './ranges';

export interface FoundWords extends Range, Omit<ProseRange, 'value'> {
  /** From 1. */
  line: number;
}

const LETTER = String.raw`[\p{L}\p{M}\p{N}]`;
/** The inside of a word: also that of `tool_shed`, `shed.png` and `can't`, but not the `'s` of `shed's`. */
const INSIDE_A_WORD = new RegExp(
  String.raw`(?<=${LETTER})(?=(?:[._]|__)?${LETTER}|['\u2019]t(?!${LETTER}))|(?<=${LETTER}(?:[._]|__))(?=${LETTER})|(?<=\p{L})(?=\+\+|#(?!\S*${LETTER}))|(?=\p{Emoji_Modifier}|\u200d)|(?<=\u200d)`,
  'uy',
);
/** A space matches a no-break one too, since nobody can tell them apart by eye. */
const SPACES = /[ \u00a0\u202f]/g;
/** The scripts that put no spaces between words. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** A dictionary tells where their words end. It is shown a piece at a time, with some text around. */
const PIECE = 128;
const CONTEXT = 16;
let segmenter: Intl.Segmenter | undefined;

/** Where any of the phrases stands as whole words in a file's prose, however its accents are composed. */
export function findWords(
  path: string,
  text: string,
  phrases: readonly string[],
  { ignoreCase = false } = {},
): FoundWords[] {
  const spellings = phrases
    .flatMap((phrase) => [phrase, phrase.normalize('NFC'), phrase.normalize('NFD')])
    .filter((phrase) => phrase.trim() !== '')
    .sort((a, b) => b.length - a.length)
    .map((phrase) => phrase.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replace(SPACES, SPACES.source));
  if (spellings.length === 0) return [];
  const pattern = new RegExp([...new Set(spellings)].join('|'), ignoreCase ? 'giu' : 'gu');
  const lineAt = lineCounter(text);
  const found: FoundWords[] = [];
  for (const range of proseRanges(path, text)) {
    const { value, ...place } = range;
    const locate = locator(text, range);
    const isBoundary = boundaryTest(value);
    for (let match; (match = pattern.exec(value));) {
      const [start, end] = [match.index, pattern.lastIndex];
      if (isBoundary(start) && isBoundary(end)) {
        const from = locate(start, 'start');
        found.push({ ...place, from, to: locate(end, 'end'), line: lineAt(from) });
      } else pattern.lastIndex = start + ((value.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
    }
  }
  return found;
}

/** Tells whether a word may start or end at an offset. */
function boundaryTest(text: string): (at: number) => boolean {
  const pieces = new Map<number, Set<number>>();
  return (at) => {
    INSIDE_A_WORD.lastIndex = at;
    if (!INSIDE_A_WORD.test(text)) return true;
    if (!UNSPACED.test(text.slice(Math.max(0, at - 1), at + 1))) return false;
    const start = at - (at % PIECE);
    const starts =
      pieces.get(start) ?? wordStarts(text, Math.max(0, start - CONTEXT), start + PIECE + CONTEXT);
    pieces.set(start, starts);
    return starts.has(at);
  };
}

function wordStarts(text: string, from: number, to: number): Set<number> {
  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
  return new Set([...segmenter.segment(text.slice(from, to))].map(({ index }) => from + index));
}
