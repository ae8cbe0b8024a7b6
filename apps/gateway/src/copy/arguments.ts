import { type CopyEdit, type CopyFiling, LIMITS } from '#proposals';
import { Flag, List, Text, Texts } from '../arguments/fields';

const MAX_PATHS = 10_000;
const OPTIONAL = { optional: true };

export class KeyLabel {
  @Text("The key's label.")
  label!: string;
}

export class CopyArguments {
  @Text("The key's createdAt, so that a later key with the same label is not taken for it.")
  createdAt!: string;
}

export class ListArguments extends CopyArguments {
  @Texts('The files to list. All, if left out.', {
    max: MAX_PATHS,
    optional: true,
  })
  paths?: string[];

  @Flag('List all that the pending proposals change, too.')
  withPending?: boolean;
}

export class ReadArguments extends CopyArguments {
  @Texts('The files to read.', { max: MAX_PATHS })
  paths!: string[];
}

class Edit implements CopyEdit {
  @Text('Where the command found the file. Left out for a new one.', OPTIONAL)
  path?: string;

  @Text('Where the file is now. Left out for a deleted one.', OPTIONAL)
  newPath?: string;

  @Flag('Whether it is a note.')
  isNote = false;

  @Text('The text or the fingerprint of the file as the command found it.')
  seen!: string;

  @Text('Where the file is in the vault.', OPTIONAL)
  originPath?: string;

  @Text('The text or the fingerprint in the vault, unless it is seen.', OPTIONAL)
  origin?: string;

  @Text("A note's new text, or another file's bytes in base64.", OPTIONAL)
  content?: string;
}

export class FileArguments extends CopyArguments implements CopyFiling {
  @List('What the command has done to each file.', Edit, LIMITS.changesetFiles, OPTIONAL)
  edits: Edit[] = [];

  @Texts('The folders that are no longer in the copy.', { max: MAX_PATHS })
  goneFolders!: string[];

  @Texts("Some files of the run's proposal.", { max: MAX_PATHS })
  runPaths!: string[];

  @Flag('Apply nothing at once.')
  onlyPropose?: boolean;

  @Text("The reason for the run's proposal.", { max: LIMITS.reasonCharacters, optional: true })
  reason?: string;
}
