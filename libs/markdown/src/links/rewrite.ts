import { isCanvas } from '../names';
import { quote, refuse, type TextRefused } from '../refusal';
import { TOO_COMPLEX } from '../syntax/leaves';
import type { Link, LinkPart } from '../syntax/link';
import { applySplices, MAX_GROWTH, type Splice } from '../text';
import { type NewFragment, fragmentFollower } from './fragments';
import { holdsName } from './mentions';
import type { Outline } from './outline';
import type { Relocation } from './relocation';
import { retargeter } from './retarget';
import { scanFile } from './scan-file';

const BY_HAND = 'Correct the links in this file by hand.';

/** The file's text with every link resolving as it did before. `path` is where the file is now. */
export function rewriteLinks(
  { path, text }: { path: string; text: string },
  relocation: Relocation,
): string | TextRefused {
  // A move may change the extension, but the text was written for the old one.
  const oldPath = relocation.oldPathOf(path);
  const scanned = scanFile(oldPath, text);
  if (!scanned.complete) {
    const isChanged = path !== oldPath || relocation.anchorsBehind('', oldPath) !== undefined;
    if (!isChanged && !holdsName(text, relocation.keys)) return text;
    const cause = isCanvas(oldPath) ? 'it is broken JSON, or nested too deeply' : TOO_COMPLEX;
    return refuse('invalidArguments', `The links in ${path} cannot be read: ${cause}.`, BY_HAND);
  }

  const retarget = retargeter(path, relocation);
  const followFragment = followerFor(path, relocation);
  const planned: { link: Link; target: string; fragment: string | undefined }[] = [];
  const splices: Splice[] = [];
  let growth = 0;
  const respell = ({ from, to, target, spell }: LinkPart, wanted = target): void => {
    if (wanted === target) return;
    const spelled = spell(wanted);
    growth += spelled.length - (to - from);
    splices.push({ from, to, text: spelled });
  };
  for (const link of scanned.links) {
    const followed = followFragment(link);
    const target = retarget(link, followed?.note);
    if (target === null) return cannotSpell(path, link);
    const fragment = followed?.fragment ?? link.fragment?.target;
    planned.push({ link, target, fragment });
    respell(link, target);
    if (link.fragment) respell(link.fragment, fragment);
    if (growth > MAX_GROWTH) {
      return refuse('tooLarge', `Rewriting its links would make ${path} too large.`, BY_HAND);
    }
  }
  if (splices.length === 0) return text;

  // A name can hold marks that end a link or a string, so the result has to read back as meant.
  const result = applySplices(text, splices);
  const { links, values, complete } = scanFile(oldPath, result);
  const readsBack =
    complete &&
    (values !== null || scanned.values === null) &&
    links.length === planned.length &&
    planned.every(({ target, fragment }, index) => leadsTo(links[index], target, fragment));
  if (readsBack) return result;
  const changed = planned.find(({ link, target, fragment }) => !leadsTo(link, target, fragment));
  return cannotSpell(path, changed?.link);
}

/**
 * The links that will lead to another heading of the same name, in the note `leadsTo`, because no
 * link can tell theirs from that one. `path` is where the file is now.
 */
export function shadowedLinks(
  { path, text }: { path: string; text: string },
  relocation: Relocation,
): { target: string; fragment?: string; leadsTo: string }[] {
  const follow = followerFor(path, relocation);
  return scanFile(relocation.oldPathOf(path), text).links.flatMap((link) => {
    const followed = follow(link);
    if (!followed?.isShadowed) return [];
    return { target: link.target, fragment: link.fragment?.target, leadsTo: followed.note };
  });
}

function followerFor(
  path: string,
  relocation: Relocation,
): (link: Link) => NewFragment | undefined {
  return fragmentFollower(path, relocation, (heading, note) =>
    relinkedHeading(heading, note, relocation),
  );
}

/** The outline of the note now at `path`, with the links inside its headings rewritten. */
export function relinkedOutline(outline: Outline, path: string, relocation: Relocation): Outline {
  return outline.map(({ level, text }) => ({
    level,
    text: relinkedHeading(text, path, relocation),
  }));
}

function relinkedHeading(heading: string, path: string, relocation: Relocation): string {
  if (!heading.includes('[')) return heading;
  // A heading may link to itself, so its links follow without asking for an outline again.
  const shallow: Relocation = {
    ...relocation,
    anchorsBehind(target, oldPath) {
      const anchors = relocation.anchorsBehind(target, oldPath);
      return anchors && { path: anchors.path, changes: anchors.changes };
    },
    outlineAt: () => undefined,
  };
  const line = rewriteLinks({ path, text: `# ${heading}` }, shallow);
  return typeof line === 'string' ? line.slice(2) : heading;
}

function leadsTo(link: Link | undefined, target: string, fragment: string | undefined): boolean {
  return link?.target === target && link.fragment?.target === fragment;
}

function cannotSpell(path: string, link: Link | undefined): TextRefused {
  const name = (link?.target ?? '') + (link?.fragment ? `#${link.fragment.target}` : '');
  const message = `The link to ${quote(name)} in ${path} cannot be written with its new name.`;
  return refuse('invalidArguments', message, BY_HAND);
}
