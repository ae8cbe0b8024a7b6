// What a line or a sentence says, without the markup and spellings that a faithful move may change.
import { foldName, nameKey } from '#markdown';
import { type Changeset, pathMapOf } from '../proposal';
import type { Line } from './changed-lines';
import { replaceLooseLinks } from './link-syntax';
import type { Work } from './work';

/** The marks of a heading, a quotation, a list item or a task. */
const MARKER = /^[\s>]*(?:#{1,6}\s|(?:[-*+]|\d{1,9}[.)])\s(?:\[.\]\s)?)/;
const TAG = /(?<!\S)#(?!\d+(?!\S))[^\s#.,;:!?]+/g;
const WORD = /[\p{L}\p{N}\p{M}\p{Extended_Pictographic}]+/gu;
const SENTENCE_END = /(?<=[.!?…]["'”’)*_]{0,3})\s+|(?<=[。！？])/;

export interface Sentence {
  text: string;
  lines: Line[];
}

/** Gives the name that a link's note or heading has after the changeset. */
export type Rename = (name: string) => string;

export function renamesIn(changeset: Changeset): Rename {
  const { moves, redirects = [], headings = [] } = pathMapOf(changeset);
  const names = new Map([
    ...[...moves, ...redirects].map(({ from, to }) => pair(nameKey(from), nameKey(to))),
    ...headings.map(({ heading, newHeading }) => pair(heading, newHeading)),
  ]);
  return (name) => names.get(wordsOf(name).join(' ')) ?? name;
}

function pair(name: string, newName: string): [string, string] {
  return [wordsOf(name).join(' '), newName];
}

/**
 * Equal for texts with the same words in the same order. A link counts as the last name in it, so
 * `[[Garden#Shed]]` is `[[Shed]]`. Tags count only where there is nothing else.
 */
export function keyOf(text: string, rename: Rename = (name) => name): string {
  const plain = replaceLooseLinks(text.replace(MARKER, ''), ({ target, fragment }) =>
    /^[a-z]+:\/\//i.test(target) ? `${target} ${fragment}` : rename(fragment || nameKey(target)),
  );
  return wordsOf(plain.replace(TAG, '')).join(' ') || wordsOf(plain).join(' ');
}

export function wordsOf(text: string): string[] {
  return foldName(text).match(WORD) ?? [];
}

export function isHeading({ text }: Line): boolean {
  return /^ {0,3}#{1,6}\s/.test(text);
}

export function isOnlyTags({ text }: Line): boolean {
  return wordsOf(text.replace(TAG, '')).length === 0;
}

/** A sentence runs on into the next line, unless that starts a block of its own. */
export function* sentencesOf(lines: Line[]): Work<Sentence[]> {
  const sentences: Sentence[] = [];
  let open: Sentence | undefined;
  for (const line of lines) {
    const text = line.text.trim();
    if (open?.lines.at(-1)?.number !== line.number - 1 || MARKER.test(text)) open = undefined;
    const marker = MARKER.exec(text)?.[0] ?? '';
    const parts = `${text.slice(marker.length)} `.split(SENTENCE_END);
    for (const [at, part] of parts.entries()) {
      if (at > 0 || text === '') open = undefined;
      if (part.trim() === '') continue;
      if (!open) sentences.push((open = { text: at === 0 ? marker : '', lines: [] }));
      open.text += part;
      open.lines.push(line);
      yield;
    }
    if (isHeading(line) || line.inFrontmatter || text.startsWith('|')) open = undefined;
  }
  return sentences;
}
