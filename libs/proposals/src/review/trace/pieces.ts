// The lines and sentences that a change removes or adds, and how similar two of them are.
import { foldName } from '#markdown';
import type { Change } from '../../proposal';
import { type Line, withoutLineEnd } from '../changed-lines';

/** A note of a proposal, with the text that it loses and gains. */
export interface Note {
  change: Change;
  /** The note's path after the change. */
  path: string;
  removed: Piece[];
  added: Piece[];
}

/** A line without its end, or one sentence of it. */
export interface Piece {
  note: Note;
  side: 'before' | 'after';
  line: Line;
  /** Its offset in the line. */
  from: number;
  text: string;
  /** Its neighbours among the note's removed, or added, pieces. */
  previous?: Piece;
  next?: Piece;
  /** The piece on the other side that it became, or came from. */
  match?: Piece;
  /** For a removed piece. Without one, it is lost. */
  fate?: Fate;
  words?: Set<string>;
}

/**
 * - `same`: its `match` differs at most in a rewritten link or a heading's level.
 * - `altered`: its `match` is in another note, and differs in more.
 * - `kept`: it is not added anywhere, but the note that takes over from a deleted one has it.
 * - `reworded`: its own note says much the same in other words.
 * - `edited`: it is gone in another ordinary edit, such as a rename.
 */
export type Fate = 'same' | 'altered' | 'kept' | 'reworded' | 'edited';

const FENCE = /^(?:---|\.\.\.)\s*$/;
/** The marks of a heading, a quotation, a list item or a task. */
const MARKER = /^[\s>]*(?:#{1,6}\s|(?:[-*+]|\d{1,9}[.)])\s(?:\[.\]\s)?)?/;
/** A sentence's end includes one space. Any other white space belongs to the next sentence. */
const SENTENCE_END = /(?<=[.!?…]["'”’)*_]{0,3})(?=\s{1,9}\S) ?|(?<=[。！？])(?=\S)/g;
/** In scripts without spaces, each character is a word. A date or a path is one word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{Extended_Pictographic}]|[\p{L}\p{N}\p{M}]{1,200}(?:[-:./_'’][\p{L}\p{N}\p{M}]{1,200}){0,20}/gu;

/** Blank lines and the fences of frontmatter are no text. */
export function piecesOf(note: Note, side: Piece['side'], lines: Line[]): Piece[] {
  const pieces = lines.flatMap((line): Piece | [] => {
    const from = line.number === 1 && line.text.startsWith('\ufeff') ? 1 : 0;
    const text = withoutLineEnd(line.text).slice(from);
    const isText = text.trim() !== '' && !(line.inFrontmatter && FENCE.test(text));
    return isText ? { note, side, line, from, text } : [];
  });
  return chained(pieces);
}

/** The pieces, with each line that has no match cut into its sentences. */
export function inSentences(pieces: Piece[]): Piece[] {
  return chained(pieces.flatMap((piece) => (piece.match ? piece : sentencesOf(piece))));
}

export function sentencesOf(piece: Piece): Piece[] {
  const { note, side, line, text } = piece;
  if (line.inFrontmatter) return [piece];
  const marker = MARKER.exec(text)?.[0].length ?? 0;
  const sentences: Piece[] = [];
  let from = 0;
  const cutAt = (to: number): void =>
    void sentences.push({ note, side, line, from: piece.from + from, text: text.slice(from, to) });
  for (const { 0: space, index } of text.matchAll(SENTENCE_END)) {
    if (index <= marker) continue;
    cutAt(index);
    from = index + space.length;
  }
  if (from === 0) return [piece];
  cutAt(text.length);
  return sentences;
}

function chained(pieces: Piece[]): Piece[] {
  pieces.forEach((piece, at) => {
    piece.previous = pieces[at - 1];
    piece.next = pieces[at + 1];
  });
  return pieces;
}

export function pair(removed: Piece, added: Piece, fate: Fate): void {
  Object.assign(removed, { match: added, fate });
  added.match = removed;
}

/** Whether the piece's match is in another note. */
export function hasMoved(piece: Piece): piece is Piece & { match: Piece } {
  return piece.match !== undefined && piece.match.note !== piece.note;
}

export function wordsIn(text: string): string[] {
  return foldName(text).match(WORD) ?? [];
}

export function wordsOf(piece: Piece): Set<string> {
  return (piece.words ??= new Set(wordsIn(piece.text)));
}

/** From 0 to 1: the share of their words that two pieces have in common, or else of their ends. */
export function similarity(a: Piece, b: Piece): number {
  const [words, others] = [wordsOf(a), wordsOf(b)];
  const shared = lettersIn([...words].filter((word) => others.has(word)));
  const { head, tail } = commonEnds(a.text, b.text);
  return Math.max(
    (2 * shared) / (lettersIn(words) + lettersIn(others) || 1),
    (2 * (head + tail)) / (a.text.length + b.text.length),
  );
}

/** Words are weighed by their length, so that "the" and "is" make no two sentences similar. */
export function lettersIn(words: Iterable<string>): number {
  let letters = 0;
  for (const { length } of words) letters += length;
  return letters;
}

/** How many UTF-16 units two texts share at their start and at their end, in whole characters. */
export function commonEnds(a: string, b: string): { head: number; tail: number } {
  const room = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < room && a[head] === b[head]) head += 1;
  if (/[\ud800-\udbff]/.test(a[head - 1] ?? '')) head -= 1;
  while (head + tail < room && a.at(-1 - tail) === b.at(-1 - tail)) tail += 1;
  if (/[\udc00-\udfff]/.test(a[a.length - tail] ?? '')) tail -= 1;
  return { head, tail };
}

/** The same for both ways of writing an accent. Composing is quadratic in the accents on a letter. */
export function composed(text: string): string {
  return /[\u0300-\uffff]/.test(text) && !/\p{M}{32}/u.test(text) ? text.normalize() : text;
}
