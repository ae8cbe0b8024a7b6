import type { Range } from '../text';

interface Piece {
  text: string;
  /** The runs in this piece and the `REACH` characters after it. */
  runs?: Uint8Array;
}

const PIECE = 8192;
const LONGEST_PIECE = 4 * PIECE;
/** The longest part of a needle that is looked up in a set of runs. */
const REACH = 32;
/** A run is this many characters in a row. A piece that lacks a run of the needle has no match. */
const RUN = 4;
const MAX_RUNS_WEIGHED = 512;

/**
 * A text under edit, kept in pieces so that each of a thousand edits to a long note searches and
 * copies only the pieces that can hold its match.
 */
export class TextBuffer {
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

/** A 17-bit hash of each run of four characters. */
function runsOf(text: string): Int32Array {
  const runs = new Int32Array(Math.max(0, text.length - RUN + 1));
  for (let at = 0, last = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    last = (last << 8) | ((code ^ (code >> 8)) & 0xff);
    if (at >= RUN - 1) runs[at - RUN + 1] = Math.imul(last, 0x9e3779b1) >>> 15;
  }
  return runs;
}

function runSet(text: string): Uint8Array {
  const bits = new Uint8Array(1 << 14);
  for (const run of runsOf(text)) bits[run >> 3] = (bits[run >> 3] ?? 0) | (1 << (run & 7));
  return bits;
}

/** False only if the text is sure to lack the run. Text that has no set may hold anything. */
function mayHold(set: Uint8Array | null, run: number): boolean {
  return set === null || ((set[run >> 3] ?? 0) & (1 << (run & 7))) !== 0;
}

/** The part of the needle around the run that the fewest pieces hold. */
function rarestPart(needle: string, pieces: { runs: Uint8Array | null }[]): string {
  if (needle.length <= REACH) return needle;
  const weighed = new Set<number>();
  let [rarest, fewest] = [0, Infinity];
  for (const [at, run] of runsOf(needle).entries()) {
    if (weighed.has(run)) continue;
    const count = pieces.reduce((sum, { runs }) => sum + Number(mayHold(runs, run)), 0);
    if (count < fewest) [rarest, fewest] = [at, count];
    if (fewest <= 1 || weighed.add(run).size > MAX_RUNS_WEIGHED) break;
  }
  const from = Math.min(Math.max(0, rarest - REACH / 2), needle.length - REACH);
  return needle.slice(from, from + REACH);
}
