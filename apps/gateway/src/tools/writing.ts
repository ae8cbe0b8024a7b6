import { LIMITS, refuse, type WriteCall } from '#proposals';
import { type Tool, tool } from './tool';
import {
  AppendArguments,
  ApplyEditsArguments,
  FrontmatterArguments,
  MoveArguments,
  WriteArguments,
  WriteNoteArguments,
} from './writing-arguments';

type Definition = Pick<
  Tool<WriteArguments & { amend?: string }>,
  'title' | 'description' | 'Arguments' | 'destructive'
>;

const TOO_LARGE = refuse(
  'tooLarge',
  'content is larger than the limit of 5 MiB for a note.',
  'Split it into several notes.',
);

function writing(name: WriteCall['tool'], definition: Definition): Tool {
  return tool({
    ...definition,
    name,
    needs: 'propose',
    run({ reason, ifVersion, amend, ...args }, { principal, commands }) {
      const call = { tool: name, ...args } as WriteCall;
      // The worker would refuse it too, but only after it had crossed Redis and held up the queue.
      if ('content' in call && Buffer.byteLength(call.content) > LIMITS.noteBytes) return TOO_LARGE;
      return commands.send(principal, { type: 'write', call, reason, ifVersion, amend });
    },
  });
}

export const WRITING_TOOLS = [
  writing('write_note', {
    title: 'Write a note',
    description:
      'Creates a note, or replaces its whole text with exactly what you give. ' +
      'For part of a note, prefer apply_edits.',
    Arguments: WriteNoteArguments,
    destructive: true,
  }),
  writing('apply_edits', {
    title: 'Edit a note',
    description: 'Replaces exact pieces of text in a note. Nothing is matched loosely.',
    Arguments: ApplyEditsArguments,
    destructive: true,
  }),
  writing('append_to_note', {
    title: 'Append to a note',
    description: 'Adds text at the end of an existing note, or of one of its sections.',
    Arguments: AppendArguments,
  }),
  writing('update_frontmatter', {
    title: 'Update frontmatter',
    description: "Sets or removes a note's frontmatter keys and tags. No other line changes.",
    Arguments: FrontmatterArguments,
    destructive: true,
  }),
  writing('move_note', {
    title: 'Move a note',
    description:
      'Renames or moves a note. Links to it are rewritten, so do not edit them yourself.',
    Arguments: MoveArguments,
    destructive: true,
  }),
  writing('delete_note', {
    title: 'Delete a note',
    description: "Moves a note to the vault's trash.",
    Arguments: WriteArguments,
    destructive: true,
  }),
];
