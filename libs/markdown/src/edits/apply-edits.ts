import { quote, refuse, type TextRefused } from '../refusal';
import { BOM, lineEndOf, lineNumbers, withLineEnds } from '../text';
import { findAll } from './find';
import { nearestText } from './nearest';

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

/** An edit as spelled with one kind of line end, and where it matches. */
interface Spelling extends Edit {
  starts: number[];
}

const MOST_LINES_NAMED = 20;
const MOST_REPLACEMENTS = 6_000_000;

/** Applies literal edits in order, all or none. */
export function applyEdits(
  text: string,
  edits: readonly Edit[],
  mostCharacters: number,
): string | TextRefused {
  const lineEnd = lineEndOf(text);
  const lineEnds = new Set([lineEnd]);
  if (text.includes('\r\n')) lineEnds.add('\r\n');
  if (lineEnd === '\r\n' && /(?<!\r)\n/.test(text)) lineEnds.add('\n');

  let result = text;
  let replacements = 0;
  for (const [index, edit] of edits.entries()) {
    const name = edits.length > 1 ? `Edit ${index + 1} of ${edits.length}` : 'The edit';
    if (edit.oldText === '') {
      const hint = 'To add text, use append_to_note, or quote the text next to the place.';
      return refuse('invalidArguments', `${name} has an empty oldText.`, hint);
    }
    if (!edit.oldText.isWellFormed() || !edit.newText.isWellFormed()) {
      return refuse('invalidArguments', `${name} holds half of a surrogate pair.`);
    }
    const spellings = spell(result, edit, lineEnds);
    const count = spellings.reduce((sum, { starts }) => sum + starts.length, 0);
    if (count === 0) return notFound(name, result, edit.oldText);
    if (count > 1 && !edit.replaceAll) return ambiguous(name, result, spellings);
    if ((replacements += count) > MOST_REPLACEMENTS) {
      const message = `The edits make more than ${MOST_REPLACEMENTS} replacements in all.`;
      return refuse('tooLarge', message, 'Use write_note instead.');
    }
    const length = spellings.reduce(
      (sum, { starts, oldText, newText }) =>
        sum + starts.length * (newText.length - oldText.length),
      result.length,
    );
    if (length > mostCharacters) {
      const message = `${name} would take the note past the limit of ${mostCharacters} characters.`;
      return refuse('tooLarge', message);
    }
    result = replace(result, spellings);
  }
  return text.startsWith(BOM) && !result.startsWith(BOM) ? BOM + result : result;
}

function spell(text: string, edit: Edit, lineEnds: Set<string>): Spelling[] {
  const spellings: Spelling[] = [];
  for (const lineEnd of lineEnds) {
    const oldText = withLineEnds(edit.oldText, lineEnd);
    if (spellings.some((spelling) => spelling.oldText === oldText)) continue;
    const most = edit.replaceAll ? Infinity : MOST_LINES_NAMED + 1;
    let starts = findAll(text, oldText, most, !edit.replaceAll);
    // The second half of a CRLF is not a line end of its own.
    if (lineEnds.size > 1 && oldText.startsWith('\n')) {
      starts = findAll(text, oldText, Infinity, false).filter((at) => text[at - 1] !== '\r');
    }
    spellings.push({ oldText, newText: withLineEnds(edit.newText, lineEnd), starts });
  }
  return spellings;
}

function replace(text: string, spellings: Spelling[]): string {
  const parts: string[] = [];
  const queues = spellings.map((spelling) => ({ ...spelling, next: 0 }));
  const startOf = (queue: (typeof queues)[number]): number => queue.starts[queue.next] ?? Infinity;
  let result = '';
  for (let at = 0; ;) {
    const first = queues.reduce((a, b) => (startOf(b) < startOf(a) ? b : a));
    const start = startOf(first);
    if (start === Infinity) return result + parts.join('') + text.slice(at);
    first.next++;
    if (start < at) continue;
    // Joining as we go keeps millions of matches from holding millions of small strings.
    if (parts.push(text.slice(at, start), first.newText) > 4096) result += parts.splice(0).join('');
    at = start + first.oldText.length;
  }
}

function notFound(name: string, text: string, oldText: string): TextRefused {
  const near = nearestText(text, oldText);
  const nearest = near
    ? `The nearest text, at line ${lineNumbers(text, [near.from]).join()}, is ` +
      `${quote(text.slice(near.from, near.to).toWellFormed(), 600)}. `
    : '';
  return refuse(
    'editNotFound',
    `${name} matches nothing: ${quote(oldText)} is not in the note.`,
    `${nearest}Copy oldText exactly from read_note, white space included.`,
  );
}

function ambiguous(name: string, text: string, spellings: Spelling[]): TextRefused {
  const starts = spellings.flatMap((spelling) => spelling.starts).sort((a, b) => a - b);
  const lines = [...new Set(lineNumbers(text, starts.slice(0, MOST_LINES_NAMED)))];
  const times = starts.length > MOST_LINES_NAMED ? `over ${MOST_LINES_NAMED}` : starts.length;
  return refuse(
    'editAmbiguous',
    `${name} matches ${times} times, at line${lines.length > 1 ? 's' : ''} ${lines.join(', ')}.`,
    'Add surrounding text to oldText until it is unique, or set replaceAll.',
  );
}
