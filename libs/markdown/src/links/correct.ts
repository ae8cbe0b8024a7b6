import { addTo } from '../maps';
import type { Link } from '../syntax/link';
import { applySplices, type Splice } from '../text';
import type { Relocation } from './relocation';
import { resolveLink } from './resolve';
import { rewriteLinks } from './rewrite';
import { scanFile } from './scan-file';

/** How much of its line, on each side, tells a link from others that are written alike. */
const CONTEXT = 40;

/**
 * `after` was made from `before` by someone who sees only part of the vault: its links follow
 * `seen`, and it may have been edited too. This gives `after` with the links that it kept from
 * `before` following `actual`. Links that an edit added stay as they are. `path` is the file's new one.
 */
export function correctLinks(
  { path, before, after }: { path: string; before: string; after: string },
  seen: Relocation,
  actual: Relocation,
): string {
  const relinked = (relocation: Relocation): string => {
    const text = rewriteLinks({ path, text: before }, relocation);
    return typeof text === 'string' ? text : before;
  };
  const [seenText, actualText] = [relinked(seen), relinked(actual)];
  if (after === seenText) return actualText;

  const linksIn = (text: string): Link[] => scanFile(actual.oldPathOf(path), text).links;
  const fileOf = ({ target }: Link, { filesNamed }: Relocation): string =>
    resolveLink(target, path, filesNamed) ?? target;
  // Rewriting neither adds nor removes a link, so these two lists match one to one.
  const [seenLinks, actualLinks] = [linksIn(seenText), linksIn(actualText)];
  const origins = matchLinks(
    { text: seenText, links: seenLinks },
    { text: after, links: linksIn(after) },
    [inContext, (link) => link.target, (link) => fileOf(link, seen)],
  );
  const splices: Splice[] = [];
  for (const [link, index] of origins) {
    const right = actualLinks[index] as Link;
    if (fileOf(link, actual) !== fileOf(right, actual)) {
      splices.push({ from: link.from, to: link.to, text: link.spell(right.target) });
    }
    const { fragment } = link;
    if (fragment && right.fragment && fragment.target !== right.fragment.target) {
      splices.push({
        from: fragment.from,
        to: fragment.to,
        text: fragment.spell(right.fragment.target),
      });
    }
  }
  return applySplices(after, splices);
}

interface TextWithLinks {
  text: string;
  links: Link[];
}

/**
 * For each link of the edited text that was in the old one, its position among the old links.
 * `describers` are ways to describe a link, the strictest first. Links that are alike match in order.
 */
function matchLinks(
  old: TextWithLinks,
  edited: TextWithLinks,
  describers: ((link: Link, text: string) => string)[],
): Map<Link, number> {
  const matches = new Map<Link, number>();
  for (const describe of describers) {
    const keyOf = (link: Link, text: string): string =>
      JSON.stringify([link.kind, describe(link, text), link.fragment?.target]);
    const taken = new Set(matches.values());
    const free = new Map<string, number[]>();
    for (const [index, link] of [...old.links.entries()].reverse()) {
      if (!taken.has(index)) addTo(free, keyOf(link, old.text), index);
    }
    for (const link of edited.links.filter((each) => !matches.has(each))) {
      const index = free.get(keyOf(link, edited.text))?.pop();
      if (index !== undefined) matches.set(link, index);
    }
  }
  return matches;
}

function inContext({ from, to }: Link, text: string): string {
  const before = text.slice(Math.max(0, from - CONTEXT), from).replace(/^.*[\r\n]/s, '');
  return before + text.slice(from, to + CONTEXT).replace(/[\r\n].*/s, '');
}
