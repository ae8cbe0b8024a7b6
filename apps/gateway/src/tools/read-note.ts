import { sectionUnder } from '#markdown';
import {
  draftNote,
  draftOf,
  explainedByDraft,
  isRefused,
  noteNotFound,
  proposalNotFound,
  type Refused,
} from '#proposals';
import type { VaultView } from '#vault';
import { advance, characterCount } from '../arguments/characters';
import { Text, Integer } from '../arguments/fields';
import { ID_FORMAT } from '../arguments/formats';
import { parseNote } from './parse-note';
import { NoteArguments } from './shared-arguments';
import { tool, type ToolContext } from './tool';

/** Parsing a longer text can take long enough for other callers to notice. */
const MAX_CHARACTERS_PARSED_AT_ONCE = 64 * 1024;

class ReadNoteArguments extends NoteArguments {
  @Text('Give only the section under this heading.', { optional: true })
  heading?: string;

  @Integer('Characters to skip, within the section if a heading is given.', 0)
  offset?: number;

  @Integer('The most characters to give.', 1)
  limit?: number;

  @Text('Read it as this pending proposal of yours would leave it.', {
    optional: true,
    format: ID_FORMAT,
  })
  proposal?: string;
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
    'Pending proposals are not in the text unless you pass one as proposal; `pending` lists your own on this note.',
  Arguments: ReadNoteArguments,
  needs: 'read',
  async run(args, context) {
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
  },
});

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
  { heading, offset = 0, limit }: ReadNoteArguments,
  { vault, sideThread }: ToolContext,
): Promise<object> {
  if (isRefused(source)) return source;
  const { path, text, version, lastEdit } = source;
  const parsed =
    text.length > MAX_CHARACTERS_PARSED_AT_ONCE
      ? await sideThread.run(require.resolve('./parse-note'), parseNote, { text, heading })
      : parseNote({ text, heading });
  if (isRefused(parsed)) return parsed;
  const { section, ...description } = parsed;
  const from = advance(text, section.from, offset, section.to);
  const to = limit === undefined ? section.to : advance(text, from, limit, section.to);
  return {
    path,
    version,
    length: characterCount(text),
    partial: to - from < text.length,
    nextOffset: to < section.to ? offset + (limit ?? 0) : undefined,
    ...description,
    lastEdit,
    lock: vault.lockOn(path, Date.now()),
    pending: vault.pendingOn(path).map(({ id }) => id),
    content: text.slice(from, to),
  };
}
