import { describeNote, sectionUnder } from '#markdown';
import { isRefused, noteNotFound } from '#proposals';
import { advance, characterCount } from '../arguments/characters';
import { Text, Integer } from '../arguments/fields';
import { NoteArguments } from './shared-arguments';
import { tool } from './tool';

class ReadNoteArguments extends NoteArguments {
  @Text('Give only the section under this heading.', { optional: true })
  heading?: string;

  @Integer('Characters to skip, within the section if a heading is given.', 0)
  offset?: number;

  @Integer('The most characters to give.', 1)
  limit?: number;
}

export const readNote = tool({
  name: 'read_note',
  title: 'Read a note',
  description:
    "A note's exact text as it is on disk, with its frontmatter, tags and version. " +
    'Pending proposals are not in the text; `pending` lists your own on this note.',
  Arguments: ReadNoteArguments,
  needs: 'read',
  run({ path: given, heading, offset = 0, limit }, { vault }) {
    const note = vault.note(given);
    if ('error' in note) return { error: note.error };
    const { path } = note;
    if (note.kind === 'absent') return noteNotFound(path, vault);

    const { text, version, stats } = note;
    const section =
      heading === undefined ? { from: 0, to: text.length } : sectionUnder(text, heading);
    if (isRefused(section)) return section;
    const from = advance(text, section.from, offset, section.to);
    const to = limit === undefined ? section.to : advance(text, from, limit, section.to);
    const attribution = vault.attribution(path, stats);
    return {
      path,
      version,
      length: characterCount(text),
      partial: to - from < text.length,
      nextOffset: to < section.to ? offset + (limit ?? 0) : undefined,
      ...describeNote(text),
      lastEdit: attribution && { agentLabel: attribution.agentLabel, at: attribution.at },
      lock: vault.lockOn(path, Date.now()),
      pending: vault.pendingOn(path).map(({ id }) => id),
      content: text.slice(from, to),
    };
  },
});
