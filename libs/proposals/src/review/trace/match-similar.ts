// Finds what has become of removed text that is nowhere as it was: an edit, or an altered move.
import { addTo, foldName, groupBy } from '#markdown';
import type { Job } from '../../proposal';
import type { Work } from '../../work';
import {
  hasMoved,
  lettersIn,
  similarity,
  type Note,
  pair,
  type Piece,
  wordsIn,
  wordsOf,
} from './pieces';

/** The closest pairs are made first, so that a loose one cannot take their pieces. */
const SIMILARITY = [0.85, 0.6];
/** How many added pieces each removed one is compared with, which keeps the time linear. */
const NEARBY = 40;
/** Replacing this many words on the spot is an edit, even if they are the whole line. */
const FEW_WORDS = 2;
/** Replacing more lines than this with different ones is a rewrite, however short they are. */
const FEW_LINES = 2;
/** A rewording that is shorter by this much has cut something out. */
const CUT = { words: 4, letters: 8 };
const PROPERTY = /^([^\s#-][^:]*):(?:\s(.*)|)$/s;

/** Pairs the pieces that differ only in the words that `replace_text` was asked to replace. */
export function* matchReplacements({ removed, added }: Note, jobs: Job[]): Work {
  const phrases = jobs
    .flatMap((job) => (job.tool === 'replace_text' ? [job.oldText, job.newText] : []))
    // A link may name a changed heading by its slug.
    .flatMap((phrase) => [phrase, phrase.replaceAll(' ', '-')].map(foldName))
    .sort((a, b) => b.length - a.length);
  if (phrases.length === 0) return;
  const rest = ({ text, line }: Piece): string =>
    `${line.hunk} ${phrases.reduce((all, phrase) => all.replaceAll(phrase, ''), foldName(text))}`;
  const free = groupBy(added.filter(({ match }) => !match).reverse(), rest);
  for (const piece of removed) {
    const other = piece.fate ? undefined : free.get(rest(piece))?.pop();
    if (other) pair(piece, other, 'edited');
    yield;
  }
}

/** Pairs each removed piece with its rewording in the same note. */
export function* matchRewordings({ removed, added }: Note): Work {
  const free = added.filter(({ match }) => !match);
  const starts = new Map(free.map(({ line }, at) => [line.hunk, at] as const).reverse());
  for (const least of free.length > 0 ? SIMILARITY : []) {
    let [hunk, middle] = [-1, 0];
    for (const piece of removed) {
      if (piece.fate) continue;
      if (piece.line.hunk !== hunk) middle = starts.get((hunk = piece.line.hunk)) ?? middle;
      const from = Math.max(0, middle - NEARBY / 4);
      const nearby = free.slice(from, from + NEARBY);
      const best = mostSimilar(piece, nearby, least);
      if (best) pair(piece, best, 'reworded');
      if (best) middle = from + nearby.indexOf(best);
      yield;
    }
  }
}

/** Pairs removed pieces with what they became on their way to another note. */
export function* matchAlterations(notes: Note[]): Work {
  const unsettled = notes.flatMap(({ removed }) =>
    removed.filter(({ fate }) => !fate || fate === 'reworded'),
  );
  const free = notes.flatMap(({ added }) => added.filter(({ match }) => !match));
  if (notes.length < 2 || unsettled.length === 0 || free.length === 0) return;
  const byWord = new Map<string, Piece[]>();
  for (const piece of free) {
    for (const word of wordsOf(piece)) addTo(byWord, word, piece);
    yield;
  }
  const leaving = new Map(notes.map((note) => [note, hunksWithMovedText(note)]));
  for (const least of SIMILARITY) {
    for (const piece of unsettled) {
      if (piece.fate === 'altered') continue;
      const rarest = [...wordsOf(piece)]
        .flatMap((word) => (byWord.has(word) ? [byWord.get(word) as Piece[]] : []))
        .sort((a, b) => a.length - b.length);
      const candidates = [
        ...nextToNeighboursMatches(piece),
        ...(free.length <= NEARBY ? [free] : rarest.slice(0, 3)).flatMap((some) =>
          some.slice(0, NEARBY),
        ),
      ].filter(({ note }) => note !== piece.note);
      // What stays behind in place of a passage, such as a link to it, may be similar too.
      const rival = leaving.get(piece.note)?.has(piece.line.hunk) ? undefined : piece.match;
      const best = mostSimilar(
        piece,
        candidates,
        Math.max(least, rival ? similarity(piece, rival) + 0.01 : 0),
      );
      if (best && piece.match) piece.match.match = undefined;
      if (best) pair(piece, best, 'altered');
      yield;
    }
  }
  for (const piece of [...unsettled, ...unsettled.toReversed()]) {
    if (!piece.fate) matchRewrapped(piece);
    yield;
  }
}

/** Text that is wrapped or punctuated anew arrives as part of its neighbours' lines. */
function matchRewrapped(piece: Piece): void {
  const around = [piece.previous, piece.next]
    .flatMap((each) =>
      each && hasMoved(each) ? [each.match.previous, each.match, each.match.next] : [],
    )
    .filter((each): each is Piece => each !== undefined && each.match?.fate !== 'same');
  const words = [...wordsOf(piece)];
  const sharedWith = (...others: Piece[]): number =>
    lettersIn(words.filter((word) => others.some((other) => wordsOf(other).has(word))));
  const [best] = around.toSorted((a, b) => sharedWith(b) - sharedWith(a));
  if (!best || words.length === 0 || sharedWith(...around) < 0.8 * lettersIn(words)) return;
  Object.assign(piece, { match: best, fate: 'altered' });
  best.match ??= piece;
}

/**
 * Finds the pieces that are rewritten on the spot and keep most of their words, or have few.
 * The text that takes the place of a passage which leaves the note is no rewording of it.
 */
export function* findEditsInPlace(note: Note): Work {
  const leaving = hunksWithMovedText(note);
  const added = groupBy(
    note.added.filter((piece) => !hasMoved(piece) && piece.match?.fate !== 'same'),
    hunkOf,
  );
  for (const [hunk, removed] of groupBy(
    note.removed.filter(({ fate }) => !fate),
    hunkOf,
  )) {
    if (leaving.has(hunk)) continue;
    const replacements = added.get(hunk) ?? [];
    const spare = new Map<string, number>();
    const count = (text: string, step: number): void => {
      for (const word of wordsIn(text)) spare.set(word, (spare.get(word) ?? 0) + step);
    };
    for (const { text, match } of replacements) {
      count(text, 1);
      count(match?.text ?? '', -1);
      yield;
    }
    const free = replacements.filter(({ match }) => !match);
    const replaced: Piece[] = [];
    for (const piece of removed) {
      const words = wordsIn(piece.text);
      const missing = words.filter((word) => (spare.get(word) ?? 0) <= 0);
      const at = free.slice(0, NEARBY).findIndex((other) => replaces(other, piece, missing.length));
      const isBare = words.length === 0 && note.change.after !== null;
      const keepsMost = words.length > 0 && 2 * lettersIn(missing) <= lettersIn(words);
      if (at >= 0) free.splice(at, 1);
      if (keepsMost) count(piece.text, -1);
      if (keepsMost) piece.fate = 'reworded';
      else if (isBare || (at >= 0 && piece.line.inFrontmatter)) piece.fate = 'edited';
      else if (at >= 0) replaced.push(piece);
      yield;
    }
    if (new Set(replaced.map(({ text }) => text)).size > FEW_LINES) continue;
    for (const piece of replaced) piece.fate = 'edited';
  }
}

/** A sentence that loses a clause, and gains little in its place, counts as lost after all. */
export function* findCuts({ removed, added }: Note): Work {
  const [old, now] = [groupBy(removed, hunkOf), groupBy(added, hunkOf)];
  const allWords = (pieces: Piece[] = []): Set<string> =>
    new Set(pieces.flatMap((piece) => [...wordsOf(piece)]));
  const without = (words: Set<string>, others: Set<string>): string[] =>
    [...words].filter((word) => !others.has(word));
  const reworded = removed.filter(({ fate }) => fate === 'reworded');
  for (const [hunk, pieces] of groupBy(reworded, hunkOf)) {
    // Text that is wrapped anew passes words on to the next line.
    const inHunk = allWords(now.get(hunk));
    const newInHunk = without(inHunk, allWords(old.get(hunk)));
    for (const piece of pieces) {
      const { match } = piece;
      const dropped = without(wordsOf(piece), inHunk).filter(
        (word) => !match || !wordsOf(match).has(word),
      );
      const gained = match ? without(wordsOf(match), wordsOf(piece)) : newInHunk;
      const isCut =
        dropped.length - gained.length >= CUT.words && lettersIn(dropped) >= CUT.letters;
      if (isCut && match) match.match = undefined;
      if (isCut) Object.assign(piece, { match: undefined, fate: undefined });
      yield;
    }
  }
}

/** A property is replaced only by one with its name or its value. */
function replaces(added: Piece, removed: Piece, missingWords: number): boolean {
  const [old, now] = [removed, added].map(
    ({ line, text }) => line.inFrontmatter && PROPERTY.exec(text),
  );
  if (!old) return missingWords <= FEW_WORDS;
  if (!now) return false;
  return old[1] === now[1] ? missingWords <= 2 * FEW_WORDS : old[2] === now[2];
}

export function hunksWithMovedText({ removed }: Note): Set<number> {
  return new Set(removed.filter(hasMoved).map(hunkOf));
}

function hunkOf({ line }: Piece): number {
  return line.hunk;
}

function nextToNeighboursMatches({ previous, next }: Piece): Piece[] {
  return [previous?.match?.next, next?.match?.previous].filter((piece) => piece !== undefined);
}

function mostSimilar(piece: Piece, candidates: Piece[], least: number): Piece | undefined {
  let best: Piece | undefined;
  for (const candidate of candidates) {
    const score = candidate.match ? 0 : similarity(piece, candidate);
    if (best ? score > least : score >= least) [best, least] = [candidate, score];
  }
  return best;
}
