import { readFrontmatter } from './frontmatter/read';
import { scanFile } from './links/scan-file';
import { scanMarkdown } from './syntax/markdown';
import { distinctTags, frontmatterTags, keyFor } from './tags';

interface NoteDescription {
  frontmatter: Record<string, unknown> | null;
  tags: string[];
}

interface ParsedFile {
  tags: string[];
  aliases: string[];
  headings: string[];
  links: { target: string }[];
  /** False if the file is broken or too intricate, so that links may be missing. */
  complete: boolean;
}

const TAG_CANDIDATE = /(?<!\S)#[^\s#]/;

export function describeNote(text: string): NoteDescription {
  const { values, bodyStart } = readFrontmatter(text);
  const body = text.slice(bodyStart);
  const inBody = TAG_CANDIDATE.test(body) ? scanMarkdown(body).tags : [];
  return { frontmatter: values, tags: distinctTags(frontmatterTags(values).concat(inBody)) };
}

/** What the index keeps of a note, canvas or base. */
export function parseFile(path: string, text: string): ParsedFile {
  const { values, tags, headings, links, complete } = scanFile(path, text);
  return {
    tags: distinctTags(frontmatterTags(values).concat(tags)),
    aliases: aliasesOf(values),
    headings,
    links: links.map(({ target }) => ({ target })),
    complete,
  };
}

function aliasesOf(values: Record<string, unknown> | null): string[] {
  const value = values?.[keyFor(values, 'aliases')];
  const items: unknown[] = typeof value === 'string' ? value.split(',') : [value].flat();
  return items
    .filter((item) => typeof item === 'string' || typeof item === 'number')
    .map((item) => String(item).trim())
    .filter((alias) => alias !== '');
}
