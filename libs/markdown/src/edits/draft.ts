import type { Range } from '../text';

interface Piece {
  text: string;
  /** One bit for each run of four characters that starts in this piece or within `REACH` of its end. */
  runs?: Uint8Array;
}

const PIECE = 8192;
const REACH = 32;
const RUN = 4;

/**
 * A text under edit, kept in pieces so that each of a thousand edits to a long note searches and
 * copies only the pieces that can hold its match.
 */
export class Draft {
  private readonly pieces: Piece[] = [];
  length: number;

  constructor(text: string, expectedEdits: number) {
    this.length = text.length;
    const size = expectedEdits > 8 ? PIECE : Infinity;
    for (let at = 0; at < text.length; at += size)
      this.pieces.push({ text: text.slice(at, at + size) });
  }

  /** A range that holds every match of any of the needles, and the character before it. */
  around(needles: string[]): Range {
    const probes = needles.map((needle) => runsOf(needle.slice(0, REACH)));
    const longest = Math.max(...needles.map(({ length }) => length));
    let range: Range | undefined;
    let start = 0;
    for (const piece of this.pieces) {
      const end = start + piece.text.length;
      const runs = piece.text.length > 4 * PIECE ? null : (piece.runs ??= this.runsIn(start, end));
      if (!runs || probes.some((probe) => probe.every((run) => hasBit(runs, run)))) {
        range = {
          from: range?.from ?? Math.max(0, start - 1),
          to: Math.min(this.length, end + longest),
        };
      }
      start = end;
    }
    return range ?? { from: 0, to: 0 };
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
    this.pieces.splice(0, Infinity, ...this.pieces.filter(({ text }) => text !== ''));
  }

  private runsIn(from: number, to: number): Uint8Array {
    const bits = new Uint8Array(1 << 14);
    for (const run of runsOf(this.slice(from, to + REACH))) {
      bits[run >> 3] = (bits[run >> 3] ?? 0) | (1 << (run & 7));
    }
    return bits;
  }
}

/** A 17-bit hash of each run of characters. */
function runsOf(text: string): Int32Array {
  const runs = new Int32Array(Math.max(0, text.length - RUN + 1));
  for (let at = 0, last = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    last = (last << 8) | ((code ^ (code >> 8)) & 0xff);
    if (at >= RUN - 1) runs[at - RUN + 1] = Math.imul(last, 0x9e3779b1) >>> 15;
  }
  return runs;
}

function hasBit(bits: Uint8Array, index: number): boolean {
  return ((bits[index >> 3] ?? 0) & (1 << (index & 7))) !== 0;
}
