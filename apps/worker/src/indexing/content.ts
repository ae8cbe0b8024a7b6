import { parseFile } from '#markdown';
import { LIMITS } from '#proposals';

/** Room for the longest path behind as many `../` as it can need. */
const LONGEST_TARGET = 3 * LIMITS.pathBytes;
const LONGEST_TAG = 1000;
const UNPARSABLE = 'cannot be parsed';

/** What the index keeps of a text file. */
export interface Content {
  text: string;
  aliases: string;
  headings: string;
  tags: readonly string[];
  targets: readonly string[];
  /** Why its links and tags are unknown. */
  fault?: string;
}

export function contentOf(path: string, text: string): Content {
  try {
    const { tags, aliases, headings, links, complete } = parseFile(path, text);
    const targets = links.map(({ target }) => target.toWellFormed());
    return {
      text,
      aliases: aliases.join('\n').toWellFormed(),
      headings: headings.join('\n').toWellFormed(),
      tags: tags.filter((tag) => tag.length <= LONGEST_TAG),
      targets: [...new Set(targets)].filter((target) => target && target.length <= LONGEST_TARGET),
      fault: complete ? undefined : UNPARSABLE,
    };
  } catch {
    return { ...unknownContent(UNPARSABLE), text };
  }
}

/** Such a file is still listed, and found by its name. */
export function unknownContent(fault: string): Content {
  return { text: '', aliases: '', headings: '', tags: [], targets: [], fault };
}
