import type { Range } from '../text';
import { mayHold, rarestPart, REACH, runSet, runsOf } from './runs';

interface Piece {
  text: string;
  /** The runs in this piece and the `REACH` characters after it. */
  runs?: Uint8Array;
}

const PIECE = 8192;
const LONGEST_PIECE = 4 * PIECE;

/**
 * A text under edit, kept in pieces so that each of a thousand edits to a long note searches and
 * copies only the pieces that can hold its match.
 */
export class Draft {
  private pieces: Piece[];
  length: number;

  constructor(text: string) {
    this.length = text.length;
    this.pieces = [{ text }];
  }

  /** Cuts up long pieces. Worth its cost only before many edits that each match in one place. */
  divide(): void {
    if (this.pieces.every(({ text }) => text.length <= LONGEST_PIECE)) return;
    this.pieces = this.pieces.flatMap((piece) =>
      piece.text.length <= LONGEST_PIECE
        ? piece
        : Array.from({ length: Math.ceil(piece.text.length / PIECE) }, (_, index) => ({
            text: piece.text.slice(index * PIECE, (index + 1) * PIECE),
          })),
    );
  }

  /** A range that holds every match of the needle, and the character before it. */
  around(needle: string): Range {
    if (this.pieces.length < 2) return { from: 0, to: this.length };
    let start = 0;
    const pieces = this.pieces.map((piece) => {
      const [from, to] = [start, (start += piece.text.length)];
      const runs =
        to - from > LONGEST_PIECE ? null : (piece.runs ??= runSet(this.slice(from, to + REACH)));
      return { from, to, runs };
    });
    const probe = runsOf(rarestPart(needle, pieces));
    const likely = pieces.filter(({ runs }) => probe.every((run) => mayHold(runs, run)));
    return {
      from: Math.max(0, (likely[0]?.from ?? 0) - needle.length - 1),
      to: Math.min(this.length, (likely.at(-1)?.to ?? 0) + needle.length),
    };
  }

  slice(from = 0, to = this.length): string {
    let result = '';
    let start = 0;
    for (const { text } of this.pieces) {
      if (start >= to) break;
      if (start + text.length > from) result += text.slice(Math.max(0, from - start), to - start);
      start += text.length;
    }
    return result;
  }

  replace({ from, to }: Range, replacement: string): void {
    let start = 0;
    let rest = replacement;
    for (const piece of this.pieces) {
      const { text } = piece;
      const end = start + text.length;
      if (end + REACH > from && start < to) piece.runs = undefined;
      if (end > from && start < to) {
        piece.text = text.slice(0, Math.max(0, from - start)) + rest + text.slice(to - start);
        rest = '';
      }
      start = end;
    }
    this.length += replacement.length - (to - from);
    this.pieces = this.pieces.filter(({ text }) => text !== '');
  }
}
