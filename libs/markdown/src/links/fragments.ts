import { foldName, nameKey } from '../names';
import type { Link } from '../syntax/link';
import { headingKey, linkTextOf, slugOf, splitFragment } from './anchors';
import type { HeadingRename, Relocation } from './relocation';
import { remembering } from './resolve';

/** `isUrl` is true for a Markdown or HTML link, which may name a heading by its slug. */
type Rename = (fragment: string, isUrl: boolean) => string;

/** For the links of the file now at `path`: the fragment that each needs after the relocation. */
export function fragmentRenamer(
  path: string,
  relocation: Relocation,
): (link: Link) => string | undefined {
  const oldPath = relocation.oldPathOf(path);
  const renameIn = remembering((note) => renamer(relocation.renamedHeadings(note)));
  const noteAt = remembering((target) => {
    if (target === '') return path;
    return relocation.keys.has(nameKey(target))
      ? relocation.follow(target, oldPath)?.to
      : undefined;
  });
  return ({ kind, target, fragment }) => {
    const note = fragment && noteAt(target);
    if (!fragment || !note) return fragment?.target;
    return renameIn(note)(fragment.target, kind === 'markdown' || kind === 'html');
  };
}

function renamer(renames: readonly HeadingRename[]): Rename {
  const changes = renames
    .filter(({ heading, newHeading }) => heading !== newHeading)
    .map(({ heading, newHeading }) => ({
      heading,
      key: headingKey(heading),
      isOwnSlug: heading === slugOf(heading),
      text: linkTextOf(newHeading),
      slug: slugOf(newHeading),
    }));
  if (changes.length === 0) return (fragment) => fragment;
  const byText = new Map(changes.map((each) => [foldName(each.heading), each]));
  const byKey = new Map(changes.map((each) => [each.key, each]));
  const bySlug = new Map(changes.map((each) => [foldName(slugOf(each.heading)), each]));

  const renameOne = (name: string): string => {
    const key = name.startsWith('^') ? '' : headingKey(name);
    return key === '' ? name : (byKey.get(key)?.text ?? name);
  };
  return (fragment, isUrl) => {
    if (fragment.startsWith('^')) return fragment;
    const folded = foldName(fragment);
    const slugged = isUrl ? bySlug.get(folded) : undefined;
    if (slugged && isSlug(fragment, slugged)) return slugged.slug || slugged.text;
    // The whole is tried first, since a heading may hold a "#" of its own.
    return (
      byText.get(folded)?.text ?? splitFragment(fragment)?.map(renameOne).join('#') ?? fragment
    );
  };
}

/** Where a fragment fits both ways, case decides: `#old` is the slug of "Old", but the text of "old". */
function isSlug(
  fragment: string,
  { key, isOwnSlug }: { key: string; isOwnSlug: boolean },
): boolean {
  if (headingKey(fragment) !== key) return true;
  return fragment === fragment.toLowerCase() && !isOwnSlug;
}
