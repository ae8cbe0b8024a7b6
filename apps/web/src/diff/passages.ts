import type { Mark, Passage } from '#proposals';
import type { Line, Row } from './rows';
import type { Piece } from './words';

/** A line that is in a passage which moves or is lost. */
export interface PassageLine {
  passage: Passage;
  /** This is the first line of its passage that the diff shows. */
  starts: boolean;
  /** The parts of this line that the other note does not have. */
  differs: Mark[];
}

/** A piece that `differs` is empty where only the other note has something. */
export type MarkedPiece = Piece & { differs?: true };

/** Finds the lines whose `side` is in one of the passages, and blank lines next to moved text. */
export function findPassageLines(
  rows: Row[],
  side: 'removed' | 'added',
  passages: Passage[] = [],
): Map<Line, PassageLine> {
  const found = new Map<Line, PassageLine>();
  const started = new Set<Passage>();
  for (const row of passages.length > 0 ? rows : []) {
    if (row.kind !== side && row.kind !== 'edited') continue;
    const number = (side === 'removed' ? row.oldLine : row.newLine) + 1;
    const within = (reach: number) => (passage: Passage) =>
      passage.first - reach <= number && number <= passage.last + reach;
    const passage = passages.find(within(0));
    if (passage) {
      const differs = passage.differs?.filter(({ line }) => line === number) ?? [];
      found.set(row, { passage, starts: !started.has(passage), differs });
      started.add(passage);
    } else if (row.pieces.every(({ text }) => text.trim() === '')) {
      const near = passages.find(within(1));
      if (near?.path) found.set(row, { passage: near, starts: false, differs: [] });
    }
  }
  return found;
}

/** A line's pieces, cut wherever moved text starts or stops to differ from its other copy. */
export function markDifferences(
  { pieces }: Line,
  leaves?: PassageLine,
  arrives?: PassageLine,
): MarkedPiece[] {
  if (!leaves?.differs.length && !arrives?.differs.length) return pieces;
  const inOld = rangesByPiece(pieces, 'added', leaves?.differs);
  const inNew = rangesByPiece(pieces, 'removed', arrives?.differs);
  return pieces.flatMap((piece) =>
    cut(piece, [...(inOld.get(piece) ?? []), ...(inNew.get(piece) ?? [])]),
  );
}

type Range = Pick<Mark, 'from' | 'to'>;

/** The marks count in one side of the line, which is its pieces `without` those of the other. */
function rangesByPiece(
  pieces: Piece[],
  without: Piece['kind'],
  marks: Mark[] = [],
): Map<Piece, Range[]> {
  const ranges = new Map<Piece, Range[]>();
  const own = pieces.filter(({ kind }) => kind !== without);
  let start = 0;
  for (const piece of own) {
    const end = start + piece.text.length;
    const touching = marks.filter(
      ({ from, to }) => (from < end || piece === own.at(-1)) && (to > start || from === start),
    );
    ranges.set(
      piece,
      touching.map(({ from, to }) => ({ from: from - start, to: to - start })),
    );
    start = end;
  }
  return ranges;
}

function cut({ kind, text }: Piece, ranges: Range[]): MarkedPiece[] {
  const parts: MarkedPiece[] = [];
  let at = 0;
  for (const { from, to } of ranges.sort((a, b) => a.from - b.from)) {
    if (from > at) parts.push({ kind, text: text.slice(at, from) });
    // Marks that touch are one mark.
    const open = parts.at(-1);
    const marked = text.slice(Math.max(at, from), to);
    if (open?.differs) open.text += marked;
    else parts.push({ kind, text: marked, differs: true });
    at = Math.max(at, to);
  }
  return at < text.length ? [...parts, { kind, text: text.slice(at) }] : parts;
}
