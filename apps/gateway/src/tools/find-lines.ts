import { foldName } from '#markdown';
import { isRefused, LIMITS, type Refused, refuse } from '#proposals';
import { boundsOf, cursorAt, filterFiles, inSlices, positionOf, takeWhatFits } from '#vault';
import { Flag, Integer, Text } from '../arguments/fields';
import type { SideThread } from '../load/side-thread';
import { fillPage } from './answer-size';
import { missingFolderHint } from './list-notes';
import { type LineMatch, type LineSearch, matchLines } from './match-lines';
import { noteOrDraft } from './note-meant';
import { joinHints, type PendingPart, pendingFor, pendingPart, roomBeside } from './pending-work';
import { requiredTexts } from './required-text';
import { type Scan, scanTexts } from './scan-texts';
import { FilterArguments, PATH_LENGTH } from './shared-arguments';
import { tool, type ToolContext } from './tool';

type Task = Omit<LineSearch, 'notes'>;

const USUAL_COUNT = 200;
/** Pending matches beyond these are not even counted. */
const PENDING_BOUNDS = { count: 5000, bytes: 1024 * 1024 };
/** For each batch of notes. An ordinary pattern needs a few milliseconds. */
const MAX_MATCHING_MS = 5000;
/** Starting a thread takes longer than looking for a short text in this much. */
const WITHOUT_THREAD = { characters: 64, bytes: 512 * 1024 };

class FindLinesArguments extends FilterArguments {
  @Text('Literal text, such as "- [ ]" for open tasks.', { max: LIMITS.queryCharacters })
  pattern!: string;

  @Text('Only in this note.', { optional: true, ...PATH_LENGTH })
  path?: string;

  @Flag('pattern is RE2.')
  regex?: boolean;

  @Flag('Default false.')
  caseSensitive?: boolean;

  @Integer('Lines on each side.', 0, 20)
  context?: number;
}

export const findLines = tool({
  name: 'find_lines',
  title: 'Find lines',
  description: 'Like grep: every line that matches.',
  Arguments: FindLinesArguments,
  needs: 'read',
  async run(args, context) {
    const { pattern, regex = false, caseSensitive = false, tag } = args;
    if (/[\r\n]/.test(pattern)) {
      const message = 'pattern holds a line break, but each line is matched by itself.';
      return refuse('invalidArguments', message, 'Give one line, and context for those around it.');
    }
    const scope = ['lines', pattern, regex, caseSensitive, args.folder, tag, args.path];
    const position = positionOf<[string, number]>(scope, args.cursor, ['', 0]);
    if (isRefused(position)) return position;
    const folder = context.vault.files.folder(args.folder ?? '');
    if (isRefused(folder)) return folder;
    const note = args.path ? await noteOrDraft(args.path, context.vault) : undefined;
    if (isRefused(note)) return note;
    const filter = { ...args, folder, path: note?.path };
    const part = await searchInPending(filter, context);
    if (isRefused(part)) return part;
    const bounds = boundsOf({ ...args, ...roomBeside(part, args) }, USUAL_COUNT);
    const task = taskOf(args, { path: position[0], line: position[1] }, bounds);
    const found = await (note
      ? searchNote(note, filter, task, context)
      : searchIndex(filter, task, context));
    if (isRefused(found)) return found;
    const matches = takeWhatFits(found.matches, bounds);
    const last = matches.length < found.matches.length ? matches.at(-1) : undefined;
    const isEmpty = matches.length === 0 && !part.pending;
    const page = {
      matches,
      nextCursor: last && cursorAt(scope, [last.path, last.line]),
      incomplete: found.incomplete,
      ...part,
      hint: joinHints(
        isEmpty && (await missingFolderHint(args.folder, folder, context.vault)),
        part.hint,
      ),
    };
    const [only] = matches;
    if (matches.length !== 1 || !only?.before || !args.context) return page;
    // One match can be too long for an answer. It then keeps the lines nearest to it.
    const withContext = (lines: number): object => ({
      matches: [
        { ...only, before: only.before?.slice(-lines), after: only.after?.slice(0, lines) },
      ],
      hint: joinHints(
        lines !== args.context && `Only ${lines} lines of context fit on each side.`,
        part.hint,
      ),
    });
    return fillPage({ ...page, matches: undefined }, args.context, withContext, context.maxBytes);
  },
});

function taskOf(
  { pattern, regex = false, caseSensitive = false, context = 0 }: FindLinesArguments,
  after: Task['after'],
  bounds: Task['bounds'],
): Task {
  return { pattern, regex, caseSensitive, context, after, bounds };
}

async function searchInPending(
  args: FindLinesArguments,
  { vault, sideThread }: ToolContext,
): Promise<PendingPart | Refused> {
  const pending = await pendingFor(args, vault);
  if (!pending) return {};
  const only = args.path && foldName(args.path);
  const required = requiredTexts(args.pattern, args.regex ?? false);
  const mayMatch = new RegExp(required.map((text) => text.replace(/\W/g, '\\$&')).join('|'), 'i');
  const files = pending.files.filter(
    ({ path, text = '' }) => (!only || foldName(path) === only) && mayMatch.test(text),
  );
  // Two proposals may have a text for one path, so each goes by its position here.
  const notes = files.map(({ text = '' }, at) => ({ path: `${at}`, bytes: Buffer.from(text) }));
  const task = taskOf(args, { path: '', line: 0 }, PENDING_BOUNDS);
  const matches = notes.length > 0 ? await matchBatch({ ...task, notes }, sideThread) : [];
  if (isRefused(matches)) return matches;
  return pendingPart(matches, pending, { ...args, usualCount: USUAL_COUNT }, (match) => {
    const file = files[Number(match.path)];
    return { proposal: file?.proposal, ...match, path: file?.path };
  });
}

/** One note is read from the disk, and not from the index. */
async function searchNote(
  note: { path: string; text: string; isDraft: boolean },
  filter: FindLinesArguments,
  task: Task,
  { sideThread }: ToolContext,
): Promise<Scan<LineMatch> | Refused> {
  const passed = await inSlices(filterFiles(note.isDraft ? [] : [note], filter));
  const notes = passed.map(({ path, text }) => ({ path, bytes: Buffer.from(text) }));
  const matches = await matchBatch({ ...task, notes }, sideThread);
  return isRefused(matches) ? matches : { matches };
}

/** Goes through the notes until it has more matches than the page holds. */
function searchIndex(
  { folder, tag }: FindLinesArguments,
  task: Task,
  { vault, sideThread }: ToolContext,
): Promise<Scan<LineMatch> | Refused> {
  const { pattern, regex, after, bounds } = task;
  const containing = requiredTexts(pattern, regex);
  return scanTexts(
    vault,
    { folder, tag, containing, from: after.path },
    (notes) => matchBatch({ ...task, notes }, sideThread),
    (matches) => takeWhatFits(matches, bounds).length < matches.length,
  );
}

async function matchBatch(
  task: LineSearch,
  sideThread: SideThread,
): Promise<LineMatch[] | Refused> {
  const isQuick =
    !task.regex &&
    task.pattern.length <= WITHOUT_THREAD.characters &&
    task.notes.reduce((sum, { bytes }) => sum + bytes.length, 0) <= WITHOUT_THREAD.bytes;
  const signal = isQuick ? undefined : AbortSignal.timeout(MAX_MATCHING_MS);
  try {
    const found = isQuick
      ? matchLines(task)
      : await sideThread.run<typeof matchLines>(
          { module: 'match-lines', name: 'matchLines' },
          task,
          signal,
        );
    if (Array.isArray(found)) return found;
    return refuse(
      'invalidArguments',
      `pattern is not a regular expression that RE2 takes: ${found.syntaxError}.`,
      'There are no lookarounds or backreferences. To find the text as it is, leave out regex.',
    );
  } catch (error) {
    if (!signal?.aborted) throw error;
    const hint = 'Use fewer repeats, or narrow the search with folder or tag.';
    return refuse('invalidArguments', 'pattern takes too long to match.', hint);
  }
}
