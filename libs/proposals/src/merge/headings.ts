// A changeset's list of renamed and moved headings is kept through a refresh, so it must still be true.
import { groupBy, type HeadingRename, parseAnchors, sectionFinder } from '#markdown';
import { withoutLinkTargets } from './relinked';

interface Versions {
  before: string;
  after: string;
  current: string;
  merged: string;
}

/**
 * False if the save has changed a section that is to move, which would leave the new lines under
 * another heading, or has changed which of several headings with one name the list means. `path` is
 * the note's path in that list.
 */
export function headingsStillFit(
  path: string,
  headings: readonly HeadingRename[],
  { before, after, current, merged }: Versions,
): boolean {
  const own = headings.filter((each) => each.path === path || each.newPath === path);
  if (own.length === 0) return true;
  const [planned, found] = [headingsByText(after), headingsByText(merged)];
  const isSameOne = (text: string, nth = 0): boolean => {
    const gain = (found.get(text)?.length ?? 0) - (planned.get(text)?.length ?? 0);
    return gain === 0 || (gain < 0 && nth === 0);
  };
  const [oldSection, savedSection] = [sectionFinder(before), sectionFinder(current)];
  const isSameSection = ({ heading: text, nth = 0 }: HeadingRename): boolean => {
    const [old, saved] = [oldSection({ text, nth }), savedSection({ text, nth })];
    return (
      old === undefined || saved === undefined || comparableText(old) === comparableText(saved)
    );
  };
  return own.every((change) => {
    const { heading, nth, newHeading, newNth, newPath = change.path } = change;
    if (newPath === path && !isSameOne(newHeading, newNth)) return false;
    if (change.path !== path) return true;
    return isSameOne(heading, nth) && (newPath === path || isSameSection(change));
  });
}

function headingsByText(note: string): Map<string, unknown[]> {
  return groupBy(parseAnchors(note).headings, ({ text }) => text);
}

function comparableText(section: string): string {
  return withoutLinkTargets(section).replace(/\s+/g, ' ').trim();
}
