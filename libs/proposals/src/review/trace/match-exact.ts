// Finds removed text again among the added text, with no difference but those that a move needs.
import { foldName } from '#markdown';
import type { Work } from '../../work';
import type { MoveKeys } from './move-keys';
import { composed, inSentences, type Note, pair, type Piece } from './pieces';

type KeyOf = (piece: Piece) => string;

/** Matches whole lines, and then sentences: each in its own note first, and each copy once. */
export function* matchExactly(notes: Note[], keys: MoveKeys): Work {
  yield* matchAll(notes, keys);
  for (const note of notes) {
    note.removed = inSentences(note.removed);
    note.added = inSentences(note.added);
    yield;
  }
  yield* matchAll(notes, keys);
}

function* matchAll(notes: Note[], keys: MoveKeys): Work {
  const everywhere = {
    removed: notes.flatMap(({ removed }) => removed),
    added: notes.flatMap(({ added }) => added),
  };
  for (const place of notes.length > 1 ? [...notes, everywhere] : notes) {
    yield* match(place, ({ text }) => composed(text));
    if (keys.mayDiffer) yield* match(place, (piece) => keys.of(piece));
  }
}

/** Among several equal pieces, the one that continues a passage is the match. */
function* match(place: Pick<Note, 'removed' | 'added'>, keyOf: KeyOf): Work {
  const [removed, added] = [place.removed.filter(isFree), place.added.filter(isFree)];
  if (removed.length === 0 || added.length === 0) return;
  const keys = new Map<Piece, string>();
  const copies = new Map<string, { removed: number; added: Piece[] }>();
  for (const piece of [...removed, ...added.toReversed()]) {
    const key = keyOf(piece);
    const known = copies.get(key) ?? { removed: 0, added: [] };
    if (piece.side === 'before') known.removed += 1;
    else known.added.push(piece);
    copies.set(key, known);
    keys.set(piece, key);
    yield;
  }
  const copiesOf = (piece: Piece): { removed: number; added: Piece[] } =>
    copies.get(keys.get(piece) as string) ?? { removed: 0, added: [] };
  const pairIfEqual = (piece: Piece, other?: Piece): void => {
    if (!other || piece.match || other.match || keys.get(piece) !== keys.get(other)) return;
    pair(piece, other, isMisspelled(piece, other) ? 'altered' : 'same');
  };
  for (const piece of removed) {
    const same = copiesOf(piece);
    if (same.removed === 1 && same.added.length === 1) pairIfEqual(piece, same.added[0]);
    pairIfEqual(piece, piece.previous?.match?.next);
    yield;
  }
  for (const piece of removed.toReversed()) pairIfEqual(piece, piece.next?.match?.previous);
  for (const piece of removed) {
    pairIfEqual(piece, piece.previous?.match?.next);
    const free = copiesOf(piece).added;
    while (!piece.match && free.length > 0) pairIfEqual(piece, free.pop());
    yield;
  }
}

function isFree({ match, fate }: Piece): boolean {
  return !match && !fate;
}

/** A link that leads to the same place in another letter case, or with a stray space or slash, was not rewritten. */
function isMisspelled(piece: Piece, other: Piece): boolean {
  if (piece.note === other.note || composed(piece.text) === composed(other.text)) return false;
  const bare = ({ text }: Piece): string => foldName(text).replace(/\s|(?<=\/)\//g, '');
  return bare(piece) === bare(other);
}
