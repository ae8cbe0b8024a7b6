import { nameKey, sectionUnder } from '#markdown';
import {
  type Draft,
  draftNote,
  draftOf,
  explainedByDraft,
  isRefused,
  partVersion,
  pathsOf,
  type Proposal,
  proposalNotFound,
  type Refused,
  refuse,
  type StaleReason,
} from '#proposals';
import { bytesOf, cursorAt, giveWay, positionOf, type VaultView } from '#vault';
import { advance, characterCount } from '../arguments/characters';
import { Flag, Integer, Text, Texts } from '../arguments/fields';
import { fillPage } from './answer-size';
import { isBareName, notOnDisk, onlyOne, pathMeant } from './note-meant';
import { parseNote } from './parse-note';
import {
  Cursor,
  LONG_ANSWER,
  NoteArguments,
  PATH_LENGTH,
  ProposalToRead,
} from './shared-arguments';
import { tool, type ToolContext } from './tool';

/** Parsing a longer text can take long enough for other callers to notice. */
const MAX_CHARACTERS_PARSED_AT_ONCE = 64 * 1024;

/** Room in an answer of `read_notes` for all but `notes` and `unread`. */
const HINT_BYTES = 500;

class ReadNoteArguments extends NoteArguments {
  @Text('Only this section, such as "Parent#Child".', { optional: true })
  heading?: string;

  @Integer('Characters to skip.', 0)
  offset?: number;

  @Integer('Most characters.', 1)
  limit?: number;

  @Cursor()
  cursor?: string;

  @Flag('Only the headings.')
  outline?: boolean;

  @ProposalToRead()
  proposal?: string;
}

class ReadNotesArguments {
  @Texts('The notes.', { max: 100, each: PATH_LENGTH })
  paths!: string[];

  @ProposalToRead()
  proposal?: string;
}

interface Source {
  path: string;
  text: string;
  /** That of the note on disk, which is what `ifVersion` is compared with. */
  version: string | null;
  lastEdit: { agentLabel: string; at: string } | null;
  /** For a draft whose note has changed since it was proposed. */
  staleReason?: StaleReason;
}

interface Drafted {
  proposal: Proposal;
  draft: Draft;
  vault: VaultView;
}

export const readNote = tool({
  name: 'read_note',
  title: 'Read a note',
  description:
    "A note's exact text on disk, by path or unique name. `pending` lists your proposals on it.",
  Arguments: ReadNoteArguments,
  needs: 'read',
  run: read,
});

export const readNotes = tool({
  name: 'read_notes',
  title: 'Read notes',
  description: 'read_note for several paths.',
  Arguments: ReadNotesArguments,
  needs: 'read',
  async run({ paths, proposal }, context) {
    const drafted = proposal === undefined ? undefined : openProposal(proposal, context.vault);
    if (isRefused(drafted)) return drafted;
    const [notes, unread]: [object[], string[]] = [[], []];
    const whole = { ...context, maxBytes: Infinity };
    let room = LONG_ANSWER;
    // If `unread` needs more than half of the answer, it is the one that gets truncated.
    let bytesLeft = context.maxBytes - Math.min(bytesOf(paths), context.maxBytes / 2) - HINT_BYTES;
    for (const path of paths) {
      const start = performance.now();
      const source = drafted ? fromProposal(drafted, path) : await fromDisk(path, context.vault);
      const mayFit = isRefused(source) || source.text.length <= room;
      const [read] = await Promise.all([
        mayFit && answerOf(source, { path }, whole),
        giveWay(start),
      ]);
      const answer = read && { path, ...read };
      const length = answer ? JSON.stringify(answer).length : Infinity;
      if (answer && length <= room && bytesOf(answer) < bytesLeft) {
        notes.push(answer);
        room -= length;
        bytesLeft -= bytesOf(answer) + 1;
      } else unread.push(path);
    }
    if (unread.length === 0) return { notes };
    return {
      notes,
      unread,
      hint: 'Ask for the unread notes again, and for a long one with read_note.',
    };
  },
});

async function read(args: ReadNoteArguments, context: ToolContext): Promise<object> {
  const { path, heading, proposal } = args;
  const { vault } = context;
  if (proposal !== undefined) {
    const drafted = openProposal(proposal, vault);
    return isRefused(drafted) ? drafted : answerOf(fromProposal(drafted, path), args, context);
  }
  const answer = await answerOf(await fromDisk(path, vault), args, context);
  if (!isRefused(answer)) return answer;
  return explainedByDraft(answer, { paths: [path], argument: 'proposal' }, vault, (draft) => {
    const note = draftNote(draft, path);
    if (isRefused(note)) return false;
    return heading === undefined || !isRefused(sectionUnder(note.text, heading));
  });
}

async function fromDisk(given: string, vault: VaultView): Promise<Source | Refused> {
  const meant = pathMeant(given, vault);
  if (isRefused(meant)) return meant;
  const note = vault.files.note(meant);
  if ('error' in note) return { error: note.error };
  if (note.kind === 'absent') return notOnDisk(note.path, vault);
  const { path, text, version, stats } = note;
  const writer = vault.files.attribution(path, stats);
  return {
    path,
    text,
    version,
    lastEdit: writer && { agentLabel: writer.agentLabel, at: writer.at },
  };
}

function openProposal(id: string, vault: VaultView): Drafted | Refused {
  const proposal = vault.proposals.get(id);
  if (!proposal) return proposalNotFound(id);
  const draft = draftOf(proposal, vault);
  return isRefused(draft) ? draft : { proposal, draft, vault };
}

function fromProposal({ proposal, draft, vault }: Drafted, given: string): Source | Refused {
  let note = draftNote(draft, given);
  if (isRefused(note) && isBareName(given)) {
    const key = nameKey(given);
    const named = [...vault.index.namesakes(key), ...pathsOf(proposal)].filter(
      (path) => nameKey(path) === key && !isRefused(draftNote(draft, path)),
    );
    const meant = onlyOne(given, [...new Set(named)]);
    note = isRefused(meant) ? meant : draftNote(draft, meant);
  }
  if (isRefused(note)) return note;
  return {
    path: note.path,
    text: note.text,
    version: note.file.origin?.version ?? null,
    lastEdit: null,
    staleReason: draft.stale.get(note.file)?.staleReason ?? undefined,
  };
}

async function answerOf(
  source: Source | Refused,
  args: ReadNoteArguments,
  { vault, sideThread, maxBytes }: ToolContext,
): Promise<object> {
  if (isRefused(source)) return source;
  const { path, text, version, lastEdit, staleReason } = source;
  const { heading, limit = Infinity } = args;
  const offset = args.cursor ? offsetAtCursor(source, args) : (args.offset ?? 0);
  if (isRefused(offset)) return offset;
  const note = { path, text, heading, outline: args.outline ? { offset, limit } : undefined };
  const parsed =
    text.length > MAX_CHARACTERS_PARSED_AT_ONCE
      ? await sideThread.run<typeof parseNote>({ module: 'parse-note', name: 'parseNote' }, note)
      : parseNote(note);
  if (isRefused(parsed)) return parsed;
  const { section, outline, ...description } = parsed;
  const fixed = {
    path,
    version,
    length: characterCount(text),
    ...description,
    lastEdit,
    staleReason,
    lock: vault.lockOn(path, Date.now()),
    pending: vault.proposals.pendingOn(path).map(({ id }) => id),
  };
  if (outline) {
    const { entries, hasMore } = outline;
    const headingsFor = (count: number): object => ({
      version: versionOfPart(source),
      nextOffset: hasMore || count < entries.length ? offset + count : undefined,
      outline: entries.slice(0, count),
    });
    return fillPage(fixed, entries.length, headingsFor, maxBytes);
  }
  const from = advance(text, section.from, offset, section.to);
  const hasAllBefore = !!args.cursor || (from === 0 && section.to === text.length);
  const textFor = (count: number): object => {
    const to = count < section.to - from ? advance(text, from, count, section.to) : section.to;
    const nextOffset = to < section.to ? offset + count : undefined;
    return {
      version: hasAllBefore && to === text.length ? version : versionOfPart(source),
      partial: to - from < text.length,
      nextOffset,
      nextCursor: hasAllBefore && nextOffset ? cursorFor(source, args, nextOffset) : undefined,
      content: text.slice(from, to),
    };
  };
  return fillPage(fixed, Math.min(limit, section.to - from), textFor, maxBytes);
}

function versionOfPart({ version }: Source): string | null {
  return version && partVersion(version);
}

/** A cursor shows that its holder was given all of this version's text before `offset`. */
function cursorFor(source: Source, { proposal }: ReadNoteArguments, offset: number): string {
  return cursorAt(['note', source.path, proposal], [versionOfPart(source) ?? '', offset]);
}

function offsetAtCursor(source: Source, args: ReadNoteArguments): number | Refused {
  const scope = ['note', source.path, args.proposal];
  const position = positionOf<[string, number]>(scope, args.cursor, ['', 0]);
  if (isRefused(position)) return position;
  const [version, offset] = position;
  if (args.heading !== undefined || args.outline || (args.offset ?? offset) !== offset) {
    const message =
      'cursor continues the whole text, and takes no heading, outline or other offset.';
    return refuse('invalidArguments', message);
  }
  if (version === (versionOfPart(source) ?? '')) return offset;
  const message = `${source.path} has changed since you read the page before this one.`;
  return refuse('contentDrifted', message, 'Read it again from the start, without cursor.');
}
