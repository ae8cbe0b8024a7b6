import type { Passage } from '../answers';
import type { Line } from './changed-lines';
import { type Sentence, wordsOf } from './wording';
import type { Work } from './work';

const MAX_PASSAGES = 1000;
const MAX_CHARACTERS = 2000;

/** Joins neighbouring lines that have the same note, and any lines without words between them. */
export function* passagesOf(lines: Line[], noteOf: Map<Line, string | null>): Work<Passage[]> {
  const passages: Passage[] = [];
  let open: Passage | undefined;
  let previous = 0;
  for (const line of lines) {
    const path = noteOf.get(line);
    // A diff pairs blank lines as it likes, so one line that stays does not end a passage.
    if (line.number > previous + 2) open = undefined;
    previous = line.number;
    if (path === undefined) {
      if (open && wordsOf(line.text).length > 0) open = undefined;
    } else if (open?.path === path) open.last = line.number;
    else if (
      passages.push((open = { first: line.number, last: line.number, path })) === MAX_PASSAGES
    )
      break;
    yield;
  }
  return passages;
}

/** Joins sentences that follow one another into one quotation each, and clips the long ones. */
export function quotationsOf(sentences: Sentence[]): { line: number; text: string }[] {
  const quotations: { line: number; text: string }[] = [];
  let lastLine = -Infinity;
  for (const { text, lines } of sentences) {
    const line = lines[0]?.number ?? 0;
    const open = quotations.at(-1);
    if (!open || line > lastLine + 2) quotations.push({ line, text: text.trim() });
    else if (open.text.length <= MAX_CHARACTERS) {
      open.text += ('\n'.repeat(line - lastLine) || ' ') + text.trim();
    }
    lastLine = lines.at(-1)?.number ?? line;
  }
  return quotations.map(({ line, text }) => ({
    line,
    text: text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS).toWellFormed()}…` : text,
  }));
}
