import { bodyOf } from '../frontmatter/read';
import { addTo } from '../maps';
import { parseAnchors } from './anchors';
import { type HeadingName, namesOf } from './outline';

/** A heading that gets another text or goes to another note, or a `^block-id` that goes to another. */
export interface AnchorChange {
  /** The old text, as it was written. */
  heading: string;
  /** How many headings above it had the same text. Left out for none, as `newNth` is. */
  nth?: number;
  newHeading: string;
  newNth?: number;
}

export function anchorChange(old: HeadingName, now: HeadingName): AnchorChange {
  return {
    heading: old.text,
    newHeading: now.text,
    ...(old.nth > 0 && { nth: old.nth }),
    ...(now.nth > 0 && { newNth: now.nth }),
  };
}

/** What an edit within lines has done to a note's headings. Nothing if it added or removed one. */
export function renamedHeadings(before: string, after: string): AnchorChange[] {
  if (!mayDifferInHeadings(bodyOf(before), bodyOf(after))) return [];
  const [old, now] = [
    namesOf(parseAnchors(before).headings),
    namesOf(parseAnchors(after).headings),
  ];
  if (old.length !== now.length) return [];
  return old.flatMap((name, index) => {
    const renamed = now[index] as HeadingName;
    return name.text === renamed.text ? [] : anchorChange(name, renamed);
  });
}

/** Most edits touch no heading, which is quicker to see than to parse. */
function mayDifferInHeadings(before: string, after: string): boolean {
  if (before === after) return false;
  const marked = (text: string): string | undefined => text.match(/#[ \t].*/g)?.join('\n');
  const hasUnderline = /^[ \t>]*(?:=+|-+)[ \t]*$/m.test(before);
  return hasUnderline || marked(before) !== marked(after);
}

/**
 * Gives the name that each heading of a note has after changes that all happen at once. One that
 * does not change itself may get another `nth`. `stays` is false for a change to another note.
 */
export function anchorFollower<Change extends AnchorChange>(
  changes: readonly Change[],
  stays: (change: Change) => boolean,
): (name: HeadingName) => HeadingName & { change?: Change } {
  const leaving = new Map<string, Map<number, Change>>();
  const arriving = new Map<string, number[]>();
  for (const change of changes) {
    const { heading, nth = 0, newHeading, newNth = 0 } = change;
    leaving.set(heading, (leaving.get(heading) ?? new Map<number, Change>()).set(nth, change));
    if (stays(change)) addTo(arriving, newHeading, newNth);
  }
  for (const places of arriving.values()) places.sort((a, b) => a - b);
  return ({ text, nth }) => {
    const change = leaving.get(text)?.get(nth);
    if (change) return { text: change.newHeading, nth: change.newNth ?? 0, change };
    let place = nth;
    for (const left of leaving.get(text)?.keys() ?? []) if (left < nth) place--;
    for (const taken of arriving.get(text) ?? []) if (taken <= place) place++;
    return { text, nth: place };
  };
}
