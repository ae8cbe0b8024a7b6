import { isSpace, startOfLine, type Range } from '../text';
import { scanInline } from './inline';

/** Obsidian's `%% … %%`, with its marks. */
export interface Comment extends Range {
  isClosed: boolean;
}

/**
 * A comment may run over many blocks, and one that starts a line and is never closed hides the
 * rest of the note. Marks in code open none, and those in "100%% sure" none that leaves its block.
 */
export function commentsIn(text: string, prose: readonly Range[]): Comment[] {
  const comments: Comment[] = [];
  if (!text.includes('%%')) return comments;
  for (const block of prose) {
    const source = text.slice(block.from, block.to);
    if (!source.includes('%%')) continue;
    for (const at of scanInline(source).commentMarks) {
      const from = block.from + at;
      if (from < (comments.at(-1)?.to ?? 0)) continue;
      const closer = text.indexOf('%%', from + 2);
      if (closer < 0) {
        const startsLine = /^ {0,3}$/.test(text.slice(startOfLine(text, from), from));
        if (startsLine) comments.push({ from, to: text.length, isClosed: false });
      } else if (closer < block.to || at === 0 || isSpace(text[from - 1])) {
        comments.push({ from, to: closer + 2, isClosed: true });
      }
    }
  }
  return comments;
}
