import { setImmediate as nextTurn } from 'node:timers/promises';
import { isRefused, LIMITS, type Refused, refuse } from '#proposals';
import { boundsOf, cursorAt, fill, positionOf, type TextBatch } from '#vault';
import { Flag, Integer, Text } from '../arguments/fields';
import { missingFolderHint } from './list-notes';
import { type LineMatch, matchLines } from './match-lines';
import { FilterArguments } from './shared-arguments';
import { tool, type ToolContext } from './tool';

const USUAL_COUNT = 200;
/** For each batch of notes. An ordinary pattern needs a few milliseconds. */
const MAX_MATCHING_MS = 5000;
/** SQLite's search for a text can take as long as that text's length times the note's. */
const MAX_REQUIRED_LENGTH = 12;
/** An escape, a class in brackets, a count in braces, or one character. */
const REGEX_TOKEN =
  /\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\\d+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\{[\d,]*\}|./gs;

class FindLinesArguments extends FilterArguments {
  @Text('Literal text, such as "- [ ]" for open tasks.', { max: LIMITS.queryCharacters })
  pattern!: string;

  @Flag('pattern is an RE2 regular expression.')
  regex?: boolean;

  @Flag('Default false.')
  caseSensitive?: boolean;

  @Integer('Lines to add on each side.', 0, 20)
  context?: number;
}

export const findLines = tool({
  name: 'find_lines',
  title: 'Find lines',
  description: 'Like grep: every line that matches, with its path and number.',
  Arguments: FindLinesArguments,
  needs: 'read',
  async run(args, context) {
    const { pattern, regex = false, caseSensitive = false, folder, tag } = args;
    if (/[\r\n]/.test(pattern)) {
      const message = 'pattern holds a line break, but each line is matched by itself.';
      return refuse('invalidArguments', message, 'Give one line, and context for those around it.');
    }
    const scope = ['lines', pattern, regex, caseSensitive, folder, tag];
    const position = positionOf<[string, number]>(scope, args.cursor, ['', 0]);
    if (isRefused(position)) return position;
    const bounds = boundsOf(args, USUAL_COUNT);
    const found = await search(args, { path: position[0], line: position[1] }, bounds, context);
    if (isRefused(found)) return found;
    const matches = fill(found.matches, bounds, (match) => match);
    const last = matches.length < found.matches.length ? matches.at(-1) : undefined;
    return {
      matches,
      nextCursor: last && cursorAt(scope, [last.path, last.line]),
      incomplete: found.incomplete,
      hint: matches.length === 0 ? await missingFolderHint(folder, context.vault) : undefined,
    };
  },
});

/** Goes through the notes until it has more matches than the page holds. */
async function search(
  { pattern, regex = false, caseSensitive = false, context = 0, folder, tag }: FindLinesArguments,
  after: { path: string; line: number },
  bounds: { count: number; bytes: number },
  { vault, sideThread }: ToolContext,
): Promise<{ matches: LineMatch[]; incomplete?: true } | Refused> {
  const containing = requiredText(pattern, regex);
  const matches: LineMatch[] = [];
  let incomplete: true | undefined;
  const match = async (notes: TextBatch['notes']): Promise<LineMatch[] | Refused> => {
    const max = bounds.count + 1 - matches.length;
    const task = { pattern, regex, caseSensitive, context, notes, after, max };
    const signal = AbortSignal.timeout(MAX_MATCHING_MS);
    try {
      const found = await sideThread.run(
        require.resolve('./match-lines'),
        matchLines,
        task,
        signal,
      );
      return Array.isArray(found) ? found : badPattern(found.syntaxError);
    } catch (error) {
      if (!signal.aborted) throw error;
      const hint = 'Use fewer repeats, or narrow the search with folder or tag.';
      return refuse('invalidArguments', 'pattern takes too long to match.', hint);
    }
  };
  const read = async (from: string): Promise<ReturnType<typeof vault.texts>> => {
    await nextTurn();
    return vault.texts({ folder, tag, containing, from });
  };

  let batch: Awaited<ReturnType<typeof read>> | undefined = await read(after.path);
  // A regular expression goes to the thread at least once, which is how a bad one is noticed.
  for (let isChecked = !regex; batch; isChecked = true) {
    if (isRefused(batch)) return batch;
    incomplete ??= batch.incomplete;
    // The next batch is read while the thread is at work on this one.
    const [found, next]: [LineMatch[] | Refused, typeof batch | Refused | undefined] =
      await Promise.all([
        batch.notes.length > 0 || !isChecked ? match(batch.notes) : [],
        batch.next === undefined ? undefined : read(batch.next),
      ]);
    if (isRefused(found)) return found;
    matches.push(...found);
    if (fill(matches, bounds, (each) => each).length < matches.length) break;
    batch = next;
  }
  return { matches, incomplete };
}

function badPattern(fault: string): Refused {
  return refuse(
    'invalidArguments',
    `pattern is not a regular expression that RE2 takes: ${fault}.`,
    'There are no lookarounds or backreferences. To find the text as it is, leave out regex.',
  );
}

/** Some ASCII text that every matching line has, so that notes without it need not be read. */
function requiredText(pattern: string, isRegex: boolean): string {
  const runs = (isRegex ? literalsOf(pattern) : pattern).normalize().split(/[^ -~]/);
  return runs.reduce((a, b) => (b.length > a.length ? b : a)).slice(0, MAX_REQUIRED_LENGTH);
}

/** The characters that a regular expression needs as they stand, with a line break for all else. */
function literalsOf(regex: string): string {
  const tokens: string[] = regex.match(REGEX_TOKEN) ?? [];
  if (tokens.some((token) => ['|', '(', '\\Q'].includes(token))) return '';
  return tokens
    .map((token, at) => {
      const isOptional = /^[?*{]/.test(tokens[at + 1] ?? '');
      const isLiteral = /^(?:[^.^$*+?]|\\[^a-zA-Z\d])$/.test(token);
      return isLiteral && !isOptional ? token.slice(-1) : '\n';
    })
    .join('');
}
