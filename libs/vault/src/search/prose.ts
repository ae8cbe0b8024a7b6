import { posix } from 'node:path';
import { isCanvas } from '#markdown';
import { withoutNul } from './database';

const CANVAS_WORDS = ['text', 'label', 'file', 'url'];

/** What a person reads in a file: of a canvas, its cards and labels and not the JSON around them. */
export function proseOf(path: string, text: string): string {
  if (!isCanvas(path)) return text;
  try {
    const canvas = JSON.parse(text.trim()) as Record<string, Record<string, unknown>[] | undefined>;
    return [...(canvas.nodes ?? []), ...(canvas.edges ?? [])]
      .flatMap((item) => CANVAS_WORDS.map((key) => item[key]))
      .filter((value) => typeof value === 'string')
      .join('\n')
      .toWellFormed();
  } catch {
    return text;
  }
}

/** A row of the index's `texts` table. */
export type IndexedText = Record<'path' | 'aliases' | 'headings' | 'text', string>;

/** What the full-text table holds of a note, column by column, before its words are folded. */
export function searchableColumnsOf({ path, aliases, headings, text }: IndexedText): string[] {
  return [posix.parse(path).name, aliases, headings, proseOf(path, withoutNul(text))];
}
