import type { FilesNamed } from '#markdown';

/** What a report on links asks of the vault as it is now. */
export interface LinkIndex {
  /** False while the index is being built, when every answer may lack files. */
  isReady: boolean;
  filesNamed: FilesNamed;
  /** Every link whose target has this `nameKey`, and the file that it is in. */
  linksNamed(key: string): { path: string; target: string }[];
  /** The files in which the words of this name follow one another. */
  filesWithWords(name: string): string[];
  textOf(path: string): string | undefined;
}
