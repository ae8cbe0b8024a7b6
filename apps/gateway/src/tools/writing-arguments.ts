import { LIMITS } from '#proposals';
import { Flag, List, Mapping, Text, Texts } from '../arguments/fields';
import { ID_FORMAT } from '../arguments/formats';
import { NoteArguments, NotePath } from './shared-arguments';

const SOME = { optional: true, max: 1000 };

export class WriteArguments extends NoteArguments {
  @Text('Why, in one line, for the person who reviews it.', {
    optional: true,
    max: LIMITS.reasonCharacters,
  })
  reason?: string;

  @Text('The version from read_note. If the note has changed since, the call is refused.', {
    optional: true,
  })
  ifVersion?: string;
}

class AmendableArguments extends WriteArguments {
  @Text('Your pending proposal on this note to build on. The new one replaces it.', {
    optional: true,
    format: ID_FORMAT,
  })
  amend?: string;
}

export class WriteNoteArguments extends AmendableArguments {
  @Text("The note's whole new text.")
  content!: string;
}

class EditArguments {
  @Text('The exact text to replace. It must occur once, unless replaceAll is set.')
  oldText!: string;

  @Text('What takes its place.')
  newText!: string;

  @Flag('Replace every occurrence.')
  replaceAll?: boolean;
}

export class ApplyEditsArguments extends AmendableArguments {
  @List('Applied in order; all or none.', EditArguments, LIMITS.editsPerCall)
  edits!: EditArguments[];
}

export class AppendArguments extends AmendableArguments {
  @Text('The text to add. It starts on a new line.')
  content!: string;

  @Text('Add at the end of the section under this heading.', { optional: true })
  heading?: string;
}

export class FrontmatterArguments extends AmendableArguments {
  @Mapping('Keys to set, with their values.')
  set?: Record<string, unknown>;

  @Texts('Keys to remove.', SOME)
  remove?: string[];

  @Texts('Tags to add.', SOME)
  addTags?: string[];

  @Texts('Tags to remove from the frontmatter.', SOME)
  removeTags?: string[];
}

export class MoveArguments extends WriteArguments {
  @NotePath('Where the note goes, with its name. Missing folders are made.')
  newPath!: string;
}
