// Groups the two sides' edits into regions, each of which is merged by itself.
import { spend } from './budget';
import type { Edit } from './edits';
import { isBlank, isWordy, wordsIn } from './tokens';

/** A stretch of the base, with what the proposal and the note's other writers did to it. */
export interface Region {
  start: number;
  end: number;
  proposed: Edit[];
  saved: Edit[];
}

/**
 * Groups the edits that overlap. Edits that only touch stay apart, except two insertions at one
 * place, which have no order. Undefined is a conflict.
 */
export function findRegions(
  base: string[],
  allProposed: Edit[],
  allSaved: Edit[],
): Region[] | undefined {
  const proposed = dropRepeatedEdits(base, allProposed, allSaved);
  const saved = proposed && dropRepeatedEdits(base, allSaved, proposed);
  if (!proposed || !saved) return undefined;
  const all = [
    ...proposed.map((edit) => ({ edit, side: 'proposed' as const })),
    ...saved.map((edit) => ({ edit, side: 'saved' as const })),
  ].sort((a, b) => a.edit.start - b.edit.start || a.edit.end - b.edit.end);

  const regions: Region[] = [];
  for (const { edit, side } of all) {
    let region = regions.at(-1);
    if (!region || (edit.start >= region.end && edit.end !== region.start)) {
      region = { start: edit.start, end: edit.end, proposed: [], saved: [] };
      regions.push(region);
    }
    region[side].push(edit);
    region.end = Math.max(region.end, edit.end);
  }
  return regions;
}

export function isContested(region: Region): boolean {
  return region.proposed.length > 0 && region.saved.length > 0;
}

/**
 * Joins neighbouring regions of lines in which the two sides bring in the same word. That may be
 * one change with its line break in two places, which only a look at the words can tell.
 */
export function joinAlike(base: string[], regions: Region[]): Region[] {
  const isAlike = (proposed: Edit[], saved: Edit[]): boolean => {
    if (proposed.length === 0 || saved.length === 0) return false;
    const [ours, theirs] = [newWords(base, proposed), newWords(base, saved)];
    const shared = [...ours].filter((word) => theirs.has(word)).length;
    return shared > 0 && shared === Math.min(ours.size, theirs.size);
  };
  const joined: Region[] = [];
  for (const region of regions) {
    const last = joined.at(-1);
    const joins =
      last &&
      !base.slice(last.end, region.start).some(isWordy) &&
      (isAlike(last.proposed.slice(-1), region.saved) ||
        isAlike(region.proposed, last.saved.slice(-1)));
    if (joins) {
      spend(last.proposed.length + last.saved.length);
      last.end = region.end;
      last.proposed = last.proposed.concat(region.proposed);
      last.saved = last.saved.concat(region.saved);
    } else joined.push(region);
  }
  return joined;
}

function newWords(base: string[], edits: Edit[]): Set<string> {
  const old = new Set(wordsIn(edits.flatMap(({ start, end }) => base.slice(start, end))));
  return new Set(wordsIn(edits.flatMap(({ tokens }) => tokens)).filter((word) => !old.has(word)));
}

/**
 * A diff joins an insertion or deletion to a change next to it, so one that both sides made can
 * look like two edits that merely touch. Returns `edits` without the insertions that a neighbour
 * among `others` makes too. Undefined if it cannot be told whether an edit is made twice.
 */
function dropRepeatedEdits(base: string[], edits: Edit[], others: Edit[]): Edit[] | undefined {
  const kept: Edit[] = [];
  let next = 0;
  for (const edit of edits) {
    while (next < others.length && endsBefore(others[next]!, edit)) next++;
    const verdicts = [others[next - 1], others[next]].map(
      (other) => other && repetitionBy(base, edit, other),
    );
    if (verdicts.includes('repeated')) continue;
    if (verdicts.includes('unclear') && !hasSameRange(edit, others[next])) return undefined;
    kept.push(edit);
  }
  return kept;
}

function endsBefore(other: Edit, edit: Edit): boolean {
  return other.end <= edit.start && other.start < edit.end;
}

function hasSameRange(edit: Edit, other: Edit | undefined): boolean {
  return edit.start === other?.start && edit.end === other.end;
}

/** Whether `other`, next to an insertion or a deletion, makes that change too. Null if it does not. */
function repetitionBy(base: string[], edit: Edit, other: Edit): 'repeated' | 'unclear' | null {
  const inserts = edit.start === edit.end;
  const otherIsFirst = endsBefore(other, edit);
  if ((!inserts && edit.tokens.length > 0) || !(otherIsFirst || endsBefore(edit, other)))
    return null;

  const own = inserts ? edit.tokens : base.slice(edit.start, edit.end);
  const gap = otherIsFirst ? base.slice(other.end, edit.start) : base.slice(edit.end, other.start);
  const removed = base.slice(other.start, other.end);
  spend(own.length * 4 + gap.length + removed.length + other.tokens.length);
  const [inOwn, wordy] = [new Set(own), own.some(isWordy)];
  if (!gap.every((token) => inOwn.has(token) || (wordy && !isWordy(token)))) return null;
  if (!inserts) return gains(own, removed, other.tokens) ? 'unclear' : null;
  if (!gains(own, other.tokens, removed)) return null;

  const [run, written] = [own, other.tokens].map(withoutBlanks) as [string, string];
  const atTheJoint = otherIsFirst ? written.endsWith(run) : written.startsWith(run);
  const wholeLines = own.every((token) => token.endsWith('\n')) && written.includes(run);
  return wordy && (atTheJoint || wholeLines) ? 'repeated' : 'unclear';
}

function withoutBlanks(tokens: string[]): string {
  return `\0${tokens.filter((token) => !isBlank(token)).join('\0')}\0`;
}

/** `to` has every word of `wanted` more often than `from`. If it has no words, every token. */
function gains(wanted: string[], to: string[], from: string[]): boolean {
  const wordy = wanted.some(isWordy);
  const split = (tokens: string[]): string[] => (wordy ? wordsIn(tokens) : tokens);
  const counts = new Map<string, number>();
  for (const word of split(to)) counts.set(word, (counts.get(word) ?? 0) + 1);
  for (const word of split(from)) counts.set(word, (counts.get(word) ?? 0) - 1);
  return split(wanted).every((word) => counts.get(word)! > 0);
}
