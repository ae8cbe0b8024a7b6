import type { Passage } from '#proposals';
import type { Line, Row } from './rows';

/** What a changeset does with one side of a line. */
export interface Mark {
  /** The note that the text goes to or comes from. Null if it is lost. */
  path: string | null;
  /** This is the first line of its passage that the diff shows. */
  starts: boolean;
}

/** Marks the lines whose `side` is in one of the passages, and blank lines next to moved text. */
export function markPassages(
  rows: Row[],
  side: 'removed' | 'added',
  passages: Passage[] = [],
): Map<Line, Mark> {
  const marks = new Map<Line, Mark>();
  const started = new Set<Passage>();
  for (const row of passages.length > 0 ? rows : []) {
    if (row.kind !== side && row.kind !== 'edited') continue;
    const number = (side === 'removed' ? row.oldLine : row.newLine) + 1;
    const within = (reach: number) => (passage: Passage) =>
      passage.first - reach <= number && number <= passage.last + reach;
    const passage = passages.find(within(0));
    if (passage) {
      marks.set(row, { path: passage.path, starts: !started.has(passage) });
      started.add(passage);
    } else if (row.pieces.every(({ text }) => text.trim() === '')) {
      const path = passages.find(within(1))?.path;
      if (path) marks.set(row, { path, starts: false });
    }
  }
  return marks;
}
