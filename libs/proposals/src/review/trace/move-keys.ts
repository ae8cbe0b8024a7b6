import {
  type FilesNamed,
  filesNamedAmong,
  foldName,
  labelsIn,
  lastPart,
  nameKey,
  outlineOf,
  type Relocation,
  relocationOf,
  resolveLink,
  scanFile,
} from '#markdown';
import { type Effect, pathMapOf, textIn } from '../../proposal';
import { isRefused } from '../../refusal';
import { composed, type Note, type Piece, wordsIn } from './pieces';

const HEADING_MARKS = /^ {0,3}#{1,6}(?=[ \t])/;
const MAY_LINK = /[[<]/;
const MAX_DEFINITION = 200;
/** `[label]`, `[text][label]`, or the start of a definition. */
const LABELLED = /(?<!\[)\[([^[\]]{1,999})\](?:(:)|\[([^[\]]{0,999})\]|(?![(\]]))/g;

/** Gives equal keys to texts that differ only in a heading's level, or in how their links are written. */
export class MoveKeys {
  /** Whether equal keys can come from unequal texts. A change to one note moves no text and rewrites no link. */
  readonly mayDiffer: boolean;
  private relocation?: Relocation;
  private readonly headingLines = perText(headingLinesIn);
  private readonly definitions = perText(definitionsIn);
  /** The notes that a heading or block may move between. */
  private readonly changed = new Set<string>();
  /** New notes by the words of their names, since a split makes a heading into a note. */
  readonly created = new Map<string, string>();
  /** The new name of each renamed heading, by the words of its old and of its new one. */
  private readonly renamed = new Map<string, string>();

  constructor(
    private readonly effect: Effect,
    private readonly filesNamed: FilesNamed = () => [],
  ) {
    this.mayDiffer = effect.isChangeset;
    for (const { operation, path, newPath = path, linksOnly } of effect.changes) {
      if (!linksOnly) this.changed.add(newPath);
      if (operation === 'create') this.created.set(wordsOfName(nameKey(path)), path);
    }
    for (const { redirectTo } of effect.redirects) this.changed.add(redirectTo);
    for (const { heading, newHeading } of effect.headings) {
      if (heading === newHeading) continue;
      for (const each of [heading, newHeading]) this.renamed.set(wordsOfName(each), newHeading);
    }
  }

  of(piece: Piece): string {
    const text = this.isHeading(piece) ? piece.text.replace(HEADING_MARKS, '\0') : piece.text;
    if (!MAY_LINK.test(text)) return composed(text);
    return composed(this.withDefinitions(piece, this.withDestinations(piece, text)));
  }

  /** A line in a code block can look like a heading. */
  isHeading(piece: Piece): boolean {
    const { line, from, text } = piece;
    return from <= 1 && HEADING_MARKS.test(text) && this.headingLines(piece).has(line.number);
  }

  /** A footnote or a reference gets another label if its new note has that one already. */
  private withDefinitions(piece: Piece, text: string): string {
    return text.replace(LABELLED, (written, first: string, colon?: string, second?: string) => {
      const definitionOf = (label: string): string =>
        this.definitions(piece).get(foldName(label)) ?? label;
      if (colon) return `[${definitionOf(first)}]:`;
      if (first.startsWith('^'))
        return `[${definitionOf(first)}]${second === undefined ? '' : `[${definitionOf(second)}]`}`;
      const label = second || first;
      return definitionOf(label) === label ? written : `[${first}][${definitionOf(label)}]`;
    });
  }

  /** The text with each link that leads somewhere spelled as that place. */
  private withDestinations(piece: Piece, text: string): string {
    const indent = text.length - text.trimStart().length;
    let [key, done] = ['', 0];
    for (const link of scanFile('', text.slice(indent)).links.toSorted((a, b) => a.from - b.from)) {
      const place = this.destinationOf(piece, link.target, link.fragment?.target);
      if (place === undefined || indent + link.from < done) continue;
      key += `${text.slice(done, indent + link.from)}\0${place}\0`;
      done = indent + (link.fragment ?? link).to;
    }
    return key + text.slice(done);
  }

  private destinationOf({ note, side }: Piece, target: string, fragment = ''): string | undefined {
    const relocation = (this.relocation ??= this.relocate());
    let file: string | null | undefined = note.path;
    if (target !== '' && side === 'before') file = relocation.follow(target, note.change.path)?.to;
    else if (target !== '') file = resolveLink(target, note.path, relocation.filesNamed);
    if (!file || fragment === '') return file ?? undefined;
    if (!this.changed.has(file)) return `${file}#${fragment}`;
    // A heading may need its parent's name in front, to be told from a namesake in its new note.
    const heading = fragment.slice(fragment.lastIndexOf('#') + 1);
    const anchor = this.renamed.get(wordsOfName(heading)) ?? heading;
    return this.created.get(wordsOfName(anchor)) ?? `#${anchor}`;
  }

  /** The proposal's own files are known even while the index is being built. */
  private relocate(): Relocation {
    const own = filesNamedAmong(this.effect.changes.map(({ path }) => path));
    const named: FilesNamed = (key) => [...new Set([...this.filesNamed(key), ...own(key)])];
    return relocationOf(pathMapOf(this.effect), named);
  }
}

/** Computes something once for the whole text that a piece is in. */
function perText<Value>(compute: (text: string) => Value): (piece: Piece) => Value {
  const known = { before: new Map<Note, Value>(), after: new Map<Note, Value>() };
  return ({ note, side }) => {
    const value = known[side].get(note) ?? compute(textIn(note.change[side]) ?? '');
    known[side].set(note, value);
    return value;
  };
}

function headingLinesIn(text: string): Set<number> {
  const outline = outlineOf(text, { from: 0, to: text.length });
  return new Set(isRefused(outline) ? [] : outline.map(({ line }) => line));
}

/** What replaces each defined label in a key: the first words of its definition, or if nothing uses it, its name without a number. */
function definitionsIn(text: string): Map<string, string> {
  if (!text.includes(']:')) return new Map();
  const { uses, definitions } = labelsIn(text);
  const used = new Set(uses.map(({ label }) => label));
  return new Map(
    definitions.map(({ label, to, lines }) => {
      // Without its links and folders, which may be rewritten too.
      const line =
        text.slice(to, Math.min(lines.to, to + MAX_DEFINITION)).split(/[\r\n[<]/, 1)[0] ?? '';
      const start = line.split(/\s+/).map(lastPart).join(' ').trim();
      return [label, `\0${used.has(label) ? start : label.replace(/(?:-|^\^?)\d+$/, '')}`];
    }),
  );
}

/** A name's folded words, which are equal for a heading and for a file that is named after it. */
export function wordsOfName(text: string): string {
  return wordsIn(text.replace(/[-:./_]/g, ' ')).join(' ');
}
