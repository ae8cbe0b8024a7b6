// The score is BM25, worked out here and not by FTS5, which would count hidden notes too, and each
// form of a word apart.
import type { Corpus, Note, Uses } from './corpus';

export type Scores = Map<Note, number>;

interface Scored {
  note: Note;
  score: number;
  group: number;
}

/** BM25's constants: how soon further uses stop counting, and how much a note's length does. */
const K1 = 1.5;
const B = 0.75;

/** For a word that `count` notes have. A note's length is its size. */
export function addBm25(
  corpus: Corpus,
  scores: Scores,
  notes: Uses,
  weight: number,
  count = notes.size,
): void {
  const most = weight * rarity(corpus, count) * (K1 + 1);
  notes.forEach((uses, note) => {
    const length = 1 - B + (B * note.size) / corpus.meanSize;
    addTo(scores, note, (most * uses) / (uses + K1 * length));
  });
}

export function rarity(corpus: Corpus, notes: number): number {
  return Math.log(1 + (corpus.notes.size - notes + 0.5) / (notes + 0.5));
}

/** The first `count` notes. Sorting all the matches of a common word would take far longer. */
export function bestFirst(
  { scores, group }: { scores: Scores; group?: (note: Note) => number },
  count: number,
): Note[] {
  const byRank = (a: Scored, b: Scored): number =>
    b.group - a.group || b.score - a.score || a.note.position - b.note.position;
  let best: Scored[] = [];
  let cutOff: Scored | undefined;
  scores.forEach((score, note) => {
    const scored = { note, score, group: group?.(note) ?? 0 };
    if (cutOff && byRank(scored, cutOff) > 0) return;
    if (best.push(scored) < 2 * count) return;
    best = best.sort(byRank).slice(0, count);
    cutOff = best.at(-1);
  });
  return best
    .sort(byRank)
    .slice(0, count)
    .map(({ note }) => note);
}

export function addTo(totals: Scores, note: Note, amount: number): void {
  totals.set(note, (totals.get(note) ?? 0) + amount);
}

export function keepOnly(notes: Scores, allowed: Uses | undefined): void {
  if (allowed) for (const note of notes.keys()) if (!allowed.has(note)) notes.delete(note);
}
