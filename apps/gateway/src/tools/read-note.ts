import { setImmediate as nextTurn } from 'node:timers/promises';
import { sectionUnder } from '#markdown';
import {
  draftNote,
  draftOf,
  explainedByDraft,
  isRefused,
  LIMITS,
  noteNotFound,
  proposalNotFound,
  type Refused,
  refuse,
} from '#proposals';
import type { VaultView } from '#vault';
import { advance, characterCount } from '../arguments/characters';
import { Flag, Integer, Text, Texts } from '../arguments/fields';
import { ID_FORMAT } from '../arguments/formats';
import { parseNote } from './parse-note';
import { LONG_ANSWER, NoteArguments } from './shared-arguments';
import { tool, type ToolContext } from './tool';

/** Parsing a longer text can take long enough for other callers to notice. */
const MAX_CHARACTERS_PARSED_AT_ONCE = 64 * 1024;

const IN_PARTS =
  'Many clients cut an answer this long, so never write the note back from what you see of it. ' +
  'To read it in parts, pass outline: true and then heading, or pass offset and limit.';

class ReadNoteArguments extends NoteArguments {
  @Text('Only this section. "Parent#Child" picks among namesakes.', { optional: true })
  heading?: string;

  @Integer('Characters to skip.', 0)
  offset?: number;

  @Integer('Most characters.', 1)
  limit?: number;

  @Flag('Give the headings, not the text.')
  outline?: boolean;

  @Text('Read it as this proposal of yours would leave it.', {
    optional: true,
    format: ID_FORMAT,
  })
  proposal?: string;
}

class ReadNotesArguments {
  @Texts('The notes.', { max: 100 })
  paths!: string[];
}

interface Source {
  path: string;
  text: string;
  /** That of the note on disk, which is what `ifVersion` is compared with. */
  version: string | null;
  lastEdit: { agentLabel: string; at: string } | null;
}

export const readNote = tool({
  name: 'read_note',
  title: 'Read a note',
  description:
    "A note's exact text as it is on disk, with its frontmatter, tags and version. " +
    '`pending` lists your proposals on it.',
  Arguments: ReadNoteArguments,
  needs: 'read',
  run: read,
});

export const readNotes = tool({
  name: 'read_notes',
  title: 'Read notes',
  description: 'read_note for several paths. Those that do not fit are named in `unread`.',
  Arguments: ReadNotesArguments,
  needs: 'read',
  async run({ paths }, context) {
    if (paths.some((path) => Buffer.byteLength(path) > LIMITS.pathBytes)) {
      return refuse('invalidArguments', 'A path is longer than the limit of 1,024 bytes.');
    }
    const [notes, unread]: [object[], string[]] = [[], []];
    let room = LONG_ANSWER;
    for (const path of paths) {
      const source = fromDisk(path, context.vault);
      const mayFit = isRefused(source) || source.text.length <= room;
      const answer = mayFit && { path, ...(await answerOf(source, { path }, context)) };
      const length = answer ? JSON.stringify(answer).length : Infinity;
      if (answer && length <= room) {
        notes.push(answer);
        room -= length;
      } else unread.push(path);
      await nextTurn();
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
  if (proposal !== undefined) return answerOf(fromProposal(proposal, path, vault), args, context);
  const answer = await answerOf(fromDisk(path, vault), args, context);
  if (!isRefused(answer)) return answer;
  return explainedByDraft(answer, { paths: [path], argument: 'proposal' }, vault, (draft) => {
    const note = draftNote(draft, path);
    if (isRefused(note)) return false;
    return heading === undefined || !isRefused(sectionUnder(note.text, heading));
  });
}

function fromDisk(given: string, vault: VaultView): Source | Refused {
  const note = vault.note(given);
  if ('error' in note) return { error: note.error };
  if (note.kind === 'absent') return noteNotFound(note.path, vault);
  const { path, text, version, stats } = note;
  const writer = vault.attribution(path, stats);
  return {
    path,
    text,
    version,
    lastEdit: writer && { agentLabel: writer.agentLabel, at: writer.at },
  };
}

function fromProposal(id: string, path: string, vault: VaultView): Source | Refused {
  const proposal = vault.proposal(id);
  const draft = proposal ? draftOf(proposal, vault) : proposalNotFound(id);
  if (isRefused(draft)) return draft;
  const note = draftNote(draft, path);
  if (isRefused(note)) return note;
  return {
    path: note.path,
    text: note.text,
    version: note.file.origin?.version ?? null,
    lastEdit: null,
  };
}

async function answerOf(
  source: Source | Refused,
  { heading, offset = 0, limit, outline: wantsOutline }: ReadNoteArguments,
  { vault, sideThread }: ToolContext,
): Promise<object> {
  if (isRefused(source)) return source;
  const { path, text, version, lastEdit } = source;
  const note = {
    text,
    heading,
    outline: wantsOutline ? { offset, limit: limit ?? Infinity } : undefined,
  };
  const parsed =
    text.length > MAX_CHARACTERS_PARSED_AT_ONCE
      ? await sideThread.run(require.resolve('./parse-note'), parseNote, note)
      : parseNote(note);
  if (isRefused(parsed)) return parsed;
  const { section, outline, ...description } = parsed;
  const identity = { path, version, length: characterCount(text) };
  const state = {
    lastEdit,
    lock: vault.lockOn(path, Date.now()),
    pending: vault.pendingOn(path).map(({ id }) => id),
  };
  if (outline) {
    const nextOffset = outline.hasMore ? offset + outline.entries.length : undefined;
    return { ...identity, nextOffset, ...description, ...state, outline: outline.entries };
  }
  const from = advance(text, section.from, offset, section.to);
  const to = limit === undefined ? section.to : advance(text, from, limit, section.to);
  const content = text.slice(from, to);
  return {
    ...identity,
    partial: to - from < text.length,
    nextOffset: to < section.to ? offset + (limit ?? 0) : undefined,
    ...description,
    ...state,
    hint: characterCount(content) > LONG_ANSWER ? IN_PARTS : undefined,
    content,
  };
}
