import { withLineEnds, type Range } from '../text';
import { findAll, type Effort } from './find';
import type { TextBuffer } from './text-buffer';

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

/** An edit as spelled with one kind of line end, and where in the buffer it matches. */
export interface Spelling extends Edit {
  starts: number[];
}

export const MAX_MATCHES_NAMED = 20;

/** Without `replaceAll`, stops once there are more matches than a refusal would name. */
export function findMatches(
  buffer: TextBuffer,
  edit: Edit,
  lineEnds: string[],
  effort: Effort,
): Spelling[] {
  const spellings = lineEnds
    .map((lineEnd) => ({
      oldText: withLineEnds(edit.oldText, lineEnd),
      newText: withLineEnds(edit.newText, lineEnd),
    }))
    .filter(
      ({ oldText }, index, all) => all.findIndex((each) => each.oldText === oldText) === index,
    );

  return spellings.map((spelling) => {
    const { oldText } = spelling;
    const { from, to } = buffer.around(oldText);
    const text = buffer.slice(from, to);
    // The second half of a CRLF is not a line end of its own.
    const starts =
      lineEnds.length > 1 && oldText.startsWith('\n')
        ? findAll(text, oldText, Infinity, false, effort).filter((at) =>
            at > 0 ? text[at - 1] !== '\r' : from === 0,
          )
        : findAll(
            text,
            oldText,
            edit.replaceAll ? Infinity : MAX_MATCHES_NAMED + 1,
            !edit.replaceAll,
            effort,
          );
    return { ...spelling, starts: from === 0 ? starts : starts.map((at) => from + at) };
  });
}

export function replaceMatches(buffer: TextBuffer, spellings: Spelling[]): void {
  const queues = spellings
    .filter(({ starts }) => starts.length > 0)
    .map((each) => ({ ...each, next: 0 }));
  const startOf = (queue: (typeof queues)[number]): number => queue.starts[queue.next] ?? Infinity;
  const range: Range = {
    from: Math.min(...queues.map(startOf)),
    to: Math.max(...queues.map(({ starts, oldText }) => (starts.at(-1) ?? 0) + oldText.length)),
  };
  const text = buffer.slice(range.from, range.to);
  const parts: string[] = [];
  let result = '';
  let at = 0;
  for (;;) {
    const first = queues.reduce((a, b) => (startOf(b) < startOf(a) ? b : a));
    const start = startOf(first) - range.from;
    if (start === Infinity) break;
    first.next++;
    if (start < at) continue;
    // Joining as we go keeps millions of matches from holding millions of small strings.
    if (parts.push(text.slice(at, start), first.newText) > 4096) result += parts.splice(0).join('');
    at = start + first.oldText.length;
  }
  buffer.replace(range, result + parts.join('') + text.slice(at));
}
