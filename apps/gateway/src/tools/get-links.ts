import { bodyStartOf, isTextFile, lastPart, parseFile } from '#markdown';
import { isRefused, type Refused } from '#proposals';
import { boundsOf, bytesOf, cursorAt, type Paging, positionOf, takeWhatFits } from '#vault';
import { Flag } from '../arguments/fields';
import type { SideThread } from '../load/side-thread';
import { matchNames, type Mention, type NameSearch } from './match-names';
import { newestDraft, notOnDisk, pathMeant } from './note-meant';
import { type PendingPart, pendingFor, pendingPart } from './pending-work';
import { requiredTexts } from './required-text';
import { type Scan, scanTexts } from './scan-texts';
import { NotePath, PageArguments } from './shared-arguments';
import { tool, type ToolContext } from './tool';

const USUAL_COUNT = 200;
const MAX_NAMES = 30;
/** Pending mentions beyond these are not even counted. */
const MAX_PENDING = 5000;
/** Parsing more can take long enough for other callers to notice. */
const MAX_BYTES_WITHOUT_THREAD = 64 * 1024;

class LinksArguments extends PageArguments {
  @NotePath()
  path!: string;

  @Flag("Add each backlink's line and #heading.")
  details?: boolean;

  @Flag('Add the lines that name it without a link.')
  unlinked?: boolean;
}

export const getLinks = tool({
  name: 'get_links',
  title: "Get a note's links",
  description: "Where a note's links lead, and the files that link to it.",
  Arguments: LinksArguments,
  needs: 'read',
  async run(args, context) {
    const { vault } = context;
    const meant = pathMeant(args.path, vault);
    const found = isRefused(meant) ? meant : vault.files.locate(meant);
    if (isRefused(found)) return found;
    const { path, exists } = found;
    if (!args.unlinked)
      return exists ? vault.index.links({ ...args, path }) : notOnDisk(path, vault);
    // A note that is only proposed has no links yet, but others may already name it.
    const note = exists ? vault.files.note(path) : await newestDraft(path, vault);
    if (!note) return notOnDisk(path, vault);
    const names = namesOf(note.path, ('text' in note && note.text) || '');
    return withUnlinked({ ...args, path: note.path }, names, context);
  },
});

/** The links and the mentions advance together. In a cursor, an empty part is a list that has ended. */
async function withUnlinked(
  args: LinksArguments & Paging,
  names: string[],
  context: ToolContext,
): Promise<object> {
  const { cursor, maxBytes = Infinity } = args;
  const scope = ['unlinked', args.path];
  const position = positionOf<[string, string, number]>(scope, cursor, ['', '', 0]);
  if (isRefused(position)) return position;
  const [linksCursor, path, line] = position;
  const { count, bytes } = boundsOf(args, USUAL_COUNT);
  const found: Scan<Mention> | Refused =
    cursor && !path
      ? { matches: [] }
      : await findMentions(args.path, { names, after: { path, line }, count }, context);
  if (isRefused(found)) return found;
  const unlinked = takeWhatFits(found.matches, { count, bytes: bytes / 2 }, placeOf);
  const last =
    unlinked.length < found.matches.length ? found.matches[unlinked.length - 1] : undefined;
  const part = await pendingMentions({ ...args, maxBytes: bytes / 2 }, names, context);
  const rest = { ...args, cursor: linksCursor, maxBytes: maxBytes - bytesOf([unlinked, part]) };
  const links =
    cursor && !linksCursor
      ? { outgoing: [], backlinks: [], nextCursor: undefined }
      : context.vault.index.links(rest);
  if (isRefused(links)) return links;
  const next = [links.nextCursor ?? '', last?.path ?? '', last?.line ?? 0];
  return {
    ...links,
    unlinked,
    ...part,
    nextCursor: links.nextCursor || last ? cursorAt(scope, next) : undefined,
    ...(found.incomplete && { incomplete: true }),
  };
}

/** Goes through the other notes until it has more than `count`. */
function findMentions(
  path: string,
  task: Omit<NameSearch, 'notes'>,
  { vault, sideThread }: ToolContext,
): Promise<Scan<Mention> | Refused> {
  const required = task.names.map((name) => requiredTexts(name, false));
  const containing = required.every(({ length }) => length > 0) ? required.flat() : [];
  return scanTexts(
    vault,
    { containing, from: task.after.path },
    (all) => matchBatch({ ...task, notes: all.filter((note) => note.path !== path) }, sideThread),
    (mentions) => mentions.length > task.count,
  );
}

async function pendingMentions(
  args: LinksArguments & Paging,
  names: string[],
  { vault, sideThread }: ToolContext,
): Promise<PendingPart> {
  const pending = await pendingFor(args, vault);
  if (!pending) return {};
  const files = pending.files.filter(({ path }) => path !== args.path);
  const notes = files.map(({ path, text = '' }) => ({ path, bytes: Buffer.from(text) }));
  const search = { names, notes, after: { path: '', line: 0 }, count: MAX_PENDING };
  const mentions = await matchBatch(search, sideThread);
  return pendingPart(mentions, pending, { ...args, usualCount: USUAL_COUNT }, (mention) => ({
    proposal: files[mention.note]?.proposal,
    ...placeOf(mention),
  }));
}

function placeOf({ path, line }: Mention): object {
  return { path, line };
}

async function matchBatch(search: NameSearch, sideThread: SideThread): Promise<Mention[]> {
  const bytes = search.notes.reduce((sum, note) => sum + note.bytes.length, 0);
  if (bytes <= MAX_BYTES_WITHOUT_THREAD) return matchNames(search);
  return sideThread.run<typeof matchNames>({ module: 'match-names', name: 'matchNames' }, search);
}

function namesOf(path: string, text: string): string[] {
  const name = isTextFile(path) ? lastPart(path).replace(/\.[^.]+$/, '') : lastPart(path);
  const { aliases } = parseFile(path, text.slice(0, bodyStartOf(text)));
  return [...new Set([name, ...aliases])].slice(0, MAX_NAMES);
}
