// A fragment is first resolved to one heading or block, and then spelled to lead to that again.
import { remembering } from '../maps';
import { foldName } from '../names';
import type { Link } from '../syntax/link';
import { anchorFollower } from './anchor-changes';
import { blockIdIn } from './anchors';
import { type Entry, headingKey, linkTextOf, OutlineIndex, slugOf, splitFragment } from './outline';
import type { HeadingName, Outline } from './outline';
import type { HeadingRename } from './path-map';
import type { ChangedAnchors, Relocation } from './relocation';

/** The note that has a link's heading or block after the relocation, and the fragment for it there. */
export interface NewFragment {
  note: string;
  fragment: string;
  /** The fragment leads to a heading of the same name further up, and no other would do better. */
  isShadowed?: boolean;
}

/** A heading after the relocation. `note` is null if that is gone. */
interface NewHeading extends HeadingName {
  note: string | null;
}

interface Prepared {
  follow: (name: HeadingName) => HeadingName & { change?: HeadingRename };
  /** The headings that change, as if they were all the note has. */
  changed: Outline;
  /** The outline afterwards, for a note in which only links change. */
  relinked?: Outline;
}

/** Thousands of files may link to one note, so what is worked out for it is kept. */
const prepared = new WeakMap<ChangedAnchors, Prepared>();

/**
 * For the links of the file now at `path`. Undefined for those that lead to no changed note.
 * `relink` gives a heading of a note with the links in its own text rewritten.
 */
export function fragmentFollower(
  path: string,
  relocation: Relocation,
  relink: (heading: string, note: string) => string,
): (link: Link) => NewFragment | undefined {
  const oldPath = relocation.oldPathOf(path);
  const anchorsBehind = remembering((target) => relocation.anchorsBehind(target, oldPath));

  const follow = (
    anchors: ChangedAnchors,
    fragment: string,
    isUrl: boolean,
  ): NewFragment | undefined => {
    const known = prepared.get(anchors) ?? prepare(anchors);
    const newHeadingFor = (name: HeadingName): NewHeading => {
      const { text, nth, change } = known.follow(name);
      return { text, nth, note: change?.newPath ?? anchors.path };
    };
    const blockId = blockIdIn(fragment);
    const chain = blockId ? [] : resolve(fragment, anchors.before, known.changed);
    const old = chain.at(-1);
    const now = newHeadingFor(old ?? { text: blockId ?? '#', nth: 0 });
    const { note } = now;
    if (note === null) return undefined;
    if (!old)
      return { note, fragment: spellByName(fragment, anchors, known.changed, newHeadingFor) };

    const relinked = (): Outline | undefined =>
      (known.relinked ??= anchors.before?.map(({ level, text }) => ({
        level,
        text: relink(text, note),
      })));
    const outline =
      relocation.outlineAt(note) ?? (anchors.changes.length === 0 ? relinked() : undefined);
    const index = outline && OutlineIndex.of(outline);
    const entryOf = ({ text, nth }: NewHeading): Entry | undefined =>
      index?.named({ text, nth }) ?? index?.named({ text: relink(text, note), nth });
    const entry = entryOf(now);
    if (isUrl && isSlug(fragment, old)) {
      const slug = entry?.slug ?? (now.text === old.text ? old.slug : slugOf(now.text));
      if (slug !== '') return { note, fragment: slug === old.slug ? fragment : slug };
    }
    // Each name that is still right keeps its spelling.
    const written = chain.length > 1 ? splitFragment(fragment) : [fragment];
    const names = chain.flatMap((each, at) => {
      const heading = newHeadingFor(each);
      const text = entryOf(heading)?.text ?? heading.text;
      if (heading.note !== note) return [];
      return text === each.text ? (written[at] as string) : linkTextOf(text);
    });
    const closest = names.join('#') === written.join('#') ? fragment : names.join('#');
    const isRight = !index || !entry || index.leadsTo(closest, entry);
    const right = isRight ? closest : index.fragmentFor(entry);
    return { note, fragment: right ?? closest, isShadowed: right === undefined };
  };

  return ({ kind, target, fragment }) => {
    const anchors = fragment && anchorsBehind(target);
    return anchors && follow(anchors, fragment.target, kind === 'markdown' || kind === 'html');
  };
}

function prepare(anchors: ChangedAnchors): Prepared {
  const firsts = anchors.changes.filter(({ heading, nth }) => !nth && !heading.startsWith('^'));
  const known = {
    follow: anchorFollower(anchors.changes, ({ newPath }) => newPath === undefined),
    changed: firsts.map(({ heading }) => ({ level: 1, text: heading })),
  };
  prepared.set(anchors, known);
  return known;
}

/** A changed heading may be missing from the outline, if an earlier step of a draft added it. */
function resolve(fragment: string, before: Outline | undefined, changed: Outline): Entry[] {
  const chain = before ? OutlineIndex.of(before).resolve(fragment) : [];
  return chain.length > 0 ? chain : OutlineIndex.of(changed).resolve(fragment);
}

/** Where the note's outline is not known, each name in `Parent#Child` follows on its own. */
function spellByName(
  fragment: string,
  { before }: ChangedAnchors,
  changed: Outline,
  newHeadingFor: (name: HeadingName) => NewHeading,
): string {
  if (before || blockIdIn(fragment)) return fragment;
  return fragment.replace(/[^#]+/g, (name) => {
    const [entry] = OutlineIndex.of(changed).resolve(name);
    return entry ? linkTextOf(newHeadingFor(entry).text) : name;
  });
}

/** Where a fragment fits both ways, case decides: `#old` is the slug of "Old", but the text of "old". */
function isSlug(fragment: string, { text, key, slug }: Entry): boolean {
  if (foldName(fragment) !== foldName(slug)) return false;
  return headingKey(fragment) !== key || (fragment === fragment.toLowerCase() && text !== slug);
}
