// What `read_note` has to parse. This file is also the program of the thread for large notes.
import { describeNote, sectionUnder } from '#markdown';
import { isRefused, type Refused } from '#proposals';

/** The most JSON that `tags` and `frontmatter` may each add to an answer. */
const MAX_BYTES = 32 * 1024;

export interface NoteToParse {
  text: string;
  heading?: string;
}

export interface ParsedNote {
  section: { from: number; to: number };
  frontmatter: Record<string, unknown> | null;
  tags: string[];
  /** How many tags and properties did not fit. */
  omitted?: { tags: number; frontmatter: number };
}

export function parseNote({ text, heading }: NoteToParse): ParsedNote | Refused {
  const section =
    heading === undefined ? { from: 0, to: text.length } : sectionUnder(text, heading);
  if (isRefused(section)) return section;
  const all = describeNote(text);
  const allProperties = Object.entries(all.frontmatter ?? {});
  const [tags, properties] = [thoseThatFit(all.tags), thoseThatFit(allProperties)];
  const omitted = {
    tags: all.tags.length - tags.length,
    frontmatter: allProperties.length - properties.length,
  };
  if (omitted.tags + omitted.frontmatter === 0) return { section, ...all };
  return { section, frontmatter: all.frontmatter && Object.fromEntries(properties), tags, omitted };
}

function thoseThatFit<Item>(items: readonly Item[]): Item[] {
  let room = MAX_BYTES;
  return items.filter((item) => {
    const bytes = Buffer.byteLength(JSON.stringify(item)) + 1;
    if (bytes > room) return false;
    room -= bytes;
    return true;
  });
}
