import { readFrontmatter } from './frontmatter/read';
import { keyFor, type Values } from './frontmatter/values';
import type { Anchors } from './links/anchors';
import { scanFile } from './links/scan-file';
import { filesNamedIn } from './links/unfollowed';
import { isBase, isCanvas } from './names';
import { tagsInBody } from './syntax/body';
import type { Tag } from './syntax/inline';
import { distinctTags, foldTag, frontmatterTags } from './tags';
import { lineCounter } from './text';

interface NoteDescription {
  frontmatter: Values | null;
  tags: string[];
}

export interface PlacedLink {
  target: string;
  /** From 1. */
  line: number;
  fragment?: string;
}

interface ParsedFile {
  tags: string[];
  aliases: string[];
  headings: string[];
  anchors?: Anchors;
  properties: Values;
  /** The target is empty for a link within the note. */
  links: PlacedLink[];
  /** The files that it uses without a link, such as a property's `img/cover.png`. */
  mentions: string[];
  /** False if the file is broken or too complex, so that links may be missing. */
  complete: boolean;
}

export function describeNote(text: string, path = ''): NoteDescription {
  if (isCanvas(path) || isBase(path)) return { frontmatter: {}, tags: parseFile(path, text).tags };
  const { values, bodyStart } = readFrontmatter(text);
  return { frontmatter: values, tags: allTags(values, tagsInBody(text.slice(bodyStart))) };
}

/** Those of the tags that stand in a note's body, each with the first line that has it. */
export function findInBody(text: string, tags: readonly string[]): { tag: string; line: number }[] {
  const wanted = new Set(tags.map((tag) => foldTag(tag.trim())));
  const found = scanFile('', text).tags.filter(({ name }) => wanted.delete(foldTag(name)));
  const lineAt = lineCounter(text);
  return found.map(({ name, from }) => ({ tag: name, line: lineAt(from) }));
}

/** What the index keeps of a note, canvas or base. */
export function parseFile(path: string, text: string): ParsedFile {
  const scanned = scanFile(path, text);
  const { values, tags, headings, anchors, links, complete } = scanned;
  const lineAt = lineCounter(text);
  return {
    tags: allTags(values, tags),
    aliases: readAliases(values),
    headings,
    anchors,
    properties: values ?? {},
    links: links
      .toSorted((a, b) => a.from - b.from)
      .map(({ target, from, fragment }) => ({
        target,
        line: lineAt(from),
        fragment: fragment?.target,
      })),
    mentions: filesNamedIn(path, text, scanned),
    complete,
  };
}

/** Every link, decoded. The target is empty for a link within the note. */
export function linksIn(path: string, text: string): { target: string; fragment?: string }[] {
  return scanFile(path, text).links.map(({ target, fragment }) =>
    fragment ? { target, fragment: fragment.target } : { target },
  );
}

function allTags(values: Values | null, inBody: Tag[]): string[] {
  return distinctTags(frontmatterTags(values).concat(inBody.map(({ name }) => name)));
}

function readAliases(values: Values | null): string[] {
  const value = values?.[keyFor(values, 'aliases')];
  const items: unknown[] = typeof value === 'string' ? value.split(',') : [value].flat();
  return items
    .filter((item) => typeof item === 'string' || typeof item === 'number')
    .map((item) => String(item).trim())
    .filter((alias) => alias !== '');
}
