import { describeNote, sectionUnder } from '#markdown';
import {
  type Draft,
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
import { NoteArguments } from './shared-arguments';
import { tool } from './tool';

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
  run(args, { vault }) {
    const { path, proposal } = args;
    if (proposal !== undefined) return answerOf(fromProposal(proposal, path, vault), args, vault);
    const answer = answerOf(fromDisk(path, vault), args, vault);
    if (!isRefused(answer)) return answer;
    return explainedByDraft(answer, { paths: [path], argument: 'proposal' }, vault, (draft) => {
      return !isRefused(answerOf(fromDraft(draft, path), args, vault));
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
  return isRefused(draft) ? draft : fromDraft(draft, path);
}

function fromDraft(draft: Draft, given: string): Source | Refused {
  const note = draftNote(draft, given);
  if (isRefused(note)) return note;
  return {
    path: note.path,
    text: note.text,
    version: note.file.origin?.version ?? null,
    lastEdit: null,
  };
}

function answerOf(
  source: Source | Refused,
  { heading, offset = 0, limit }: ReadNoteArguments,
  vault: VaultView,
): object {
  if (isRefused(source)) return source;
  const { path, text, version, lastEdit } = source;
  const section =
    heading === undefined ? { from: 0, to: text.length } : sectionUnder(text, heading);
  if (isRefused(section)) return section;
  const from = advance(text, section.from, offset, section.to);
  const to = limit === undefined ? section.to : advance(text, from, limit, section.to);
  return {
    path,
    version,
    length: characterCount(text),
    partial: to - from < text.length,
    nextOffset: to < section.to ? offset + (limit ?? 0) : undefined,
    ...describeNote(text),
    lastEdit,
    lock: vault.lockOn(path, Date.now()),
    pending: vault.pendingOn(path).map(({ id }) => id),
    content: text.slice(from, to),
  };
}
