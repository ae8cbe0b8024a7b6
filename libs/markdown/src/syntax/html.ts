import { urlLink } from './destination';
import { mapParts, type Link } from './link';

const ATTRIBUTE = /\s([a-z_:][\w.:-]*)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)/gi;
const STARTS_WITH_FOLDER = /^\.{0,2}\//;
/** In a `srcset`: a URL, and the width or density after it. */
const CANDIDATE = /([^\s,](?:\S*[^\s,])?)(?:\s[^,]*)?/g;

/** The links in the `src`, `srcset`, `poster` and `href` of an opening tag that starts at `offset`. */
export function htmlLinks(tag: string, offset: number): Link[] {
  const links: Link[] = [];
  for (const { 0: whole, 1: name = '', 2: value = '', index } of tag.matchAll(ATTRIBUTE)) {
    if (!/^(?:src|srcset|poster|href)$/i.test(name)) continue;
    const mark = /^["']?/.exec(value)?.[0] ?? '';
    const inner = value.slice(mark.length, value.length - mark.length);
    const from = offset + index + whole.length - mark.length - inner.trimStart().length;
    const url = inner.trim();
    const found = /^srcset$/i.test(name)
      ? [...url.matchAll(CANDIDATE)].map((each) =>
          urlLink('html', each[1] ?? '', from + each.index, false),
        )
      : [urlLink('html', url, from, url.includes(' '))];
    for (const link of found) if (link) links.push(fromOwnFolder(escaped(link, mark)));
  }
  return links;
}

/** Escapes what would start an entity, or end a value that is quoted with `mark`. */
function escaped(link: Link, mark: string): Link {
  return mapParts(link, (part) => ({
    ...part,
    spell(target) {
      const url = part.spell(target).replace(/&(?!#?\w+;)/g, '&amp;');
      return mark === '"' ? url : url.replaceAll("'", '%27').replaceAll('=', '%3D');
    },
  }));
}

/** A browser looks for `p.png` only beside the note, so its target is `./p.png`. */
function fromOwnFolder(link: Link): Link {
  if (link.target === '' || STARTS_WITH_FOLDER.test(link.target)) return link;
  const spell = (target: string): string => link.spell(target.replace(/^\.\//, ''));
  return { ...link, target: `./${link.target}`, spell };
}
