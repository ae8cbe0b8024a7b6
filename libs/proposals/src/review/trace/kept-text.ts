// Removed text that no note gains, and that is not lost all the same.
import { foldName, groupBy, lastPart, nameKey, readFrontmatter } from '#markdown';
import { type Effect, textIn } from '../../proposal';
import type { Work } from '../../work';
import { linesOf, withoutLineEnd } from '../changed-lines';
import { hunksWithMovedText } from './match-similar';
import { type MoveKeys, wordsOfName } from './move-keys';
import {
  composed,
  hasMoved,
  type Note,
  type Piece,
  piecesOf,
  sentencesOf,
  wordsIn,
} from './pieces';

/** Each property's single values, by its folded name. */
type Properties = Map<string, Set<string>>;

const KEY_LINE = /^(?:"([^"]*)"|'([^']*)'|([^\s#-][^:]*?))\s*:(?:\s|$)/;

/** Those of a note's removed `pieces` that the target note has are kept, copy for copy. */
export function* findInTarget(note: Note, pieces: Piece[], target: Note, keys: MoveKeys): Work {
  const spare = new Map<string, number>();
  const count = (piece: Piece, step: number): void => {
    for (const sentence of sentencesOf(piece)) {
      const key = keys.of(sentence);
      spare.set(key, (spare.get(key) ?? 0) + step);
    }
  };
  for (const piece of piecesOf(target, 'after', linesOf(textIn(target.change.after) ?? ''))) {
    count(piece, 1);
    yield;
  }
  for (const { match } of note.removed) {
    if (match?.note === target) count(match, -1);
    yield;
  }
  for (const piece of pieces) {
    if (piece.fate || (spare.get(keys.of(piece)) ?? 0) <= 0) continue;
    piece.fate = 'kept';
    count(piece, -1);
    yield;
  }
}

/** A property is kept if one of the target notes has its values, however they are laid out or joined with others. */
export function* findProperties(note: Note, targets: Note[]): Work {
  const pieces = note.removed.filter(({ fate, line }) => !fate && line.inFrontmatter);
  if (pieces.length === 0) return;
  const text = textIn(note.change.before) ?? '';
  const { values, bodyStart } = readFrontmatter(text);
  const old = propertiesIn(values);
  let name = '';
  const names = linesOf(text.slice(0, bodyStart)).map(
    (line) => (name = KEY_LINE.exec(line.text)?.slice(1).join('') ?? name),
  );
  for (const target of targets) {
    const now = propertiesIn(readFrontmatter(textIn(target.change.after) ?? '').values);
    const renamed = target === note ? renamedIn(old, now) : new Set<string>();
    const outcomes = new Map<string, { keptWords: Set<string>; lookalikes: string[] }>();
    for (const [key, items] of old) {
      const there = now.get(key);
      if (!there) continue;
      const keptWords = new Set(
        [key, ...[...items].filter((item) => there.has(item))].flatMap(wordsIn),
      );
      // Dropped values with the words of kept ones, as -450 has those of 450.
      const lookalikes = [...items].filter((item) => !there.has(item) && hasOnly(keptWords, item));
      outcomes.set(key, { keptWords, lookalikes });
    }
    for (const piece of pieces) {
      const key = foldName(names[piece.line.number - 1] ?? '');
      const { keptWords, lookalikes = [] } = outcomes.get(key) ?? {};
      if (renamed.has(key)) piece.fate = 'edited';
      const line = composed(piece.text);
      const isKept =
        keptWords && hasOnly(keptWords, line) && !lookalikes.some((item) => line.includes(item));
      if (isKept) piece.fate = 'kept';
      yield;
    }
    yield;
  }
}

/** The properties that are gone, and whose very values a new one has, wherever that stands. */
function renamedIn(old: Properties, now: Properties): Set<string> {
  const onlyIn = (some: Properties, others: Properties): [string, Set<string>][] =>
    [...some].filter(([key]) => !others.has(key));
  const valuesOf = ([, items]: [string, Set<string>]): string => JSON.stringify([...items]);
  const added = groupBy(onlyIn(now, old), valuesOf);
  return new Set(
    onlyIn(old, now).flatMap((each) => (added.get(valuesOf(each))?.pop() ? each[0] : [])),
  );
}

function hasOnly(words: Set<string>, text: string): boolean {
  return wordsIn(text).every((word) => words.has(word));
}

function propertiesIn(values: Record<string, unknown> | null): Properties {
  const itemsIn = (value: unknown): string[] => {
    if (value === null || value === '') return [];
    if (Array.isArray(value)) return value.flatMap(itemsIn);
    if (typeof value === 'object') return Object.entries(value).flat().flatMap(itemsIn);
    return [composed(typeof value === 'string' ? value : JSON.stringify(value))];
  };
  return new Map(
    Object.entries(values ?? {}).map(([key, value]) => [foldName(key), new Set(itemsIn(value))]),
  );
}

/**
 * A removed heading is not lost if it is renamed, names a new note, or only repeats its own note's
 * name. Returns the headings that are exactly a new note's name, each with that note's path.
 */
export function findHeadings(note: Note, { headings }: Effect, keys: MoveKeys): Map<Piece, string> {
  const renamed = headings.filter(
    ({ path, heading, newHeading }) => path === note.path && heading !== newHeading,
  );
  const keptNames = new Set(
    [nameKey(note.change.path), ...renamed.map(({ heading }) => heading)].map(wordsOfName),
  );
  const named = new Map<Piece, string>();
  for (const piece of note.removed) {
    const isFound = piece.fate === 'same' || piece.fate === 'altered' || piece.fate === 'kept';
    if (isFound || !keys.isHeading(piece)) continue;
    const name = wordsOfName(withoutLineEnd(piece.line.text));
    const created = keys.created.get(name);
    if (created !== undefined || keptNames.has(name)) piece.fate = 'edited';
    const title = piece.text.replace(/^\s*#+\s/, '');
    if (created === undefined || composed(lastPart(created)) !== composed(`${title}.md`)) continue;
    named.set(piece, created);
    piece.fate = 'kept';
  }
  return named;
}

/** Removing a repeat loses nothing, unless it belongs to a passage that leaves. */
export function findRepeats(note: Note): void {
  const after = textIn(note.change.after);
  const lost = note.removed.filter(({ fate, line }) => !fate && !line.inFrontmatter);
  if (after === null || lost.length === 0) return;
  const leaving = hunksWithMovedText(note);
  const wanted = new Set(lost.map(({ line }) => withoutLineEnd(line.text)));
  const remaining = new Set<string>();
  for (const [line] of after.matchAll(/[^\r\n]+/g)) if (wanted.has(line)) remaining.add(line);
  for (const piece of lost) {
    const { hunk, text } = piece.line;
    if (!leaving.has(hunk) && remaining.has(withoutLineEnd(text))) piece.fate = 'edited';
  }
}

/** The definitions of footnotes and references that have no match, perhaps because their new note had them already. */
export function unmatchedDefinitions({ removed }: Note): Piece[] {
  return removed.filter(({ fate, line }) => !fate && /^ {0,3}\[[^[\]]+\]:/.test(line.text));
}

/** The other notes that gain some of this note's text. */
export function receiversOf({ removed }: Note): Note[] {
  return [...new Set(removed.filter(hasMoved).map(({ match }) => match.note))];
}
