// A warning, as the person and an agent are given it.

/** The kinds of warning, gravest first. */
export type WarningKind =
  | 'reveals'
  | 'textLost'
  | 'changedInMove'
  | 'invalidSyntax'
  | 'invisibleText'
  | 'danglingLinks'
  | 'divertedLinks'
  | 'brokenLinks'
  | 'leftBehind'
  | 'mentions';

/** Something to know before accepting. A proposal has at most one warning of each kind. */
export interface Warning {
  kind: WarningKind;
  /** One sentence, without a full stop. */
  text: string;
  /** The files that it is about, each once. A long list is cut short. */
  paths: string[];
  items: WarningItem[];
  /** How many more items there are. */
  omitted?: number;
}

/** Some text in a file, or the file as a whole. */
export interface Excerpt {
  path: string;
  /** The position, from 0, of the change to this file, if the proposal has one. */
  change?: number;
  /** With `change`: which of its two texts `line` counts in. */
  side?: 'before' | 'after';
  /** From 1. */
  line?: number;
  /** Quoted from the file, and clipped if it is long. */
  text?: string;
}

export interface WarningItem extends Excerpt {
  /** What is wrong here, in words that follow the quotation, as in "will lead to Oak.md". */
  detail?: string;
  /** For `changedInMove`: the text as it arrives in the other note. */
  becomes?: Excerpt;
}
