import type { FilesNamed } from '#markdown';
import { groupBy } from '#markdown';
import { asText, type Change, type Effect, isAttachment, textIn } from '../../proposal';
import type { Work } from '../../work';
import type { LineCounts, Passage } from '../answers';
import { changedLines, lineAt, lineBreakIn, lineCount, spanOf } from '../changed-lines';
import { clipped } from '../wording';
import {
  findHeadings,
  findInTarget,
  findProperties,
  findRepeats,
  unmatchedDefinitions,
  receiversOf,
} from './kept-text';
import { matchExactly } from './match-exact';
import {
  findCuts,
  findEditsInPlace,
  matchAlterations,
  matchReplacements,
  matchRewordings,
} from './match-similar';
import { MoveKeys } from './move-keys';
import {
  type Alteration,
  alterationsOf,
  byLine,
  lostIn,
  MAX_QUOTED,
  otherNoteOf,
  passagesOf,
  type Quotation,
} from './passages';
import { type Note, type Piece, piecesOf } from './pieces';

/** Where the text that one change removes has gone, and where the text that it adds came from. */
export interface TextTrace {
  lines: LineCounts;
  leaving: Passage[];
  arriving: Passage[];
  lost: Quotation[];
  altered: Alteration[];
  /** The other notes that gain some of its text, or may, by their paths afterwards. */
  receivers: readonly string[];
  /** Whether some of its text is in another note, or was there already. */
  movesText: boolean;
  /** Whether all that it removes is still there, exactly. */
  keepsAll: boolean;
}

interface Context {
  /** The changes that are known to alter nothing but a tag. */
  tagsOnly?: Pick<ReadonlySet<Change>, 'has'>;
  /** The texts, by path, of the unchanged notes that take over the links of deleted ones. */
  redirectTargets?: ReadonlyMap<string, string>;
  /** The vault's files, by which a rewritten link is told from an altered one. */
  filesNamed?: FilesNamed;
  /** The memory that the tracing may take. Text beyond it is not traced, and so counts as lost. */
  maxBytes: number;
}

/** Roughly what tracing holds in memory for each character, and for each line or sentence. */
const BYTES_PER = { character: 16, part: 700 };
const PART_END = /\r\n?|[\n.!?…。！？]/g;
/** A note's properties and definitions are looked for in this many of the notes that gain its text. */
const MAX_TARGETS = 3;
const NOTHING_TRACED = {
  leaving: [],
  arriving: [],
  lost: [],
  altered: [],
  receivers: [],
  movesText: false,
};

/**
 * Looks for each removed line, and failing that for each of its sentences: first as it was, then
 * reworded in its own note or altered in another. What is found nowhere is lost.
 */
export function* traceText(effect: Effect, context: Context): Work<Map<Change, TextTrace>> {
  const traces = new Map<Change, TextTrace>();
  const notes: Note[] = [];
  const reserve = memoryBudget(context.maxBytes);
  const gaining: string[] = [];
  let hasUntraced = false;
  for (const change of effect.changes) {
    yield;
    if (isAttachment(change)) continue;
    const [before, after] = [textIn(change.before) ?? '', textIn(change.after) ?? ''];
    const span = spanOf(change);
    const changed = changedLines(before, after, span);
    const added = changed?.added.length ?? lineCount(span.now, lineBreakIn(after));
    const removed = changed?.removed.length ?? lineCount(span.old, lineBreakIn(before));
    const lines = { added, removed, moved: 0, lost: 0 };
    const keepsAll = !!change.linksOnly || removed === 0;
    const trace: TextTrace = { ...NOTHING_TRACED, lines, keepsAll };
    traces.set(change, trace);
    if (change.linksOnly || context.tagsOnly?.has(change)) continue;
    const note: Note = { change, path: change.newPath ?? change.path, removed: [], added: [] };
    if (added > 0) gaining.push(note.path);
    if (changed && reserve([...changed.removed, ...changed.added].map(({ text }) => text))) {
      note.removed = piecesOf(note, 'before', changed.removed);
      note.added = piecesOf(note, 'after', changed.added);
      notes.push(note);
      continue;
    }
    hasUntraced ||= added > 0;
    if (removed === 0) continue;
    lines.lost = removed;
    trace.lost = [{ line: lineAt(before, span.start), text: clipped(span.old, MAX_QUOTED) }];
    trace.receivers = gaining;
  }
  if (notes.every(({ removed }) => removed.length === 0)) return traces;

  const named = yield* findFates(notes, effect, context, reserve);
  for (const note of notes) {
    const trace = traces.get(note.change) as TextTrace;
    const others = byLine(note.removed).map((line) => otherNoteOf(line, named));
    trace.lines.moved = others.filter(Boolean).length;
    trace.lines.lost = others.filter((path) => path === null).length;
    trace.leaving = passagesOf(note.removed, named);
    trace.arriving = passagesOf(note.added, named);
    trace.lost = lostIn(note.removed);
    trace.altered = alterationsOf(note.removed);
    const titled = note.removed.flatMap((piece) => named.get(piece) ?? []);
    const mayBeAnywhere = hasUntraced && trace.lost.length > 0;
    trace.receivers = mayBeAnywhere
      ? gaining
      : [...receiversOf(note).map(({ path }) => path), ...titled];
    const isKept = ({ fate }: Piece): boolean => fate === 'kept';
    trace.movesText = trace.lines.moved > 0 || (!note.change.after && note.removed.some(isKept));
    trace.keepsAll =
      trace.altered.length === 0 &&
      note.removed.every((piece) => piece.fate === 'same' || isKept(piece));
    yield;
  }
  return traces;
}

/** Sets the fate of each removed piece. Returns the headings that became a new note's name, with its path. */
function* findFates(
  notes: Note[],
  effect: Effect,
  context: Context,
  reserve: (texts: string[]) => boolean,
): Work<Map<Piece, string>> {
  const keys = new MoveKeys(effect, context.filesNamed);
  yield* matchExactly(notes, keys);

  const targets = redirectTargetsOf(notes, effect, context);
  const sources = groupBy(notes.flatMap(receiversOf), (note) => note);
  // A new note with the text of one other has no properties of its own to join with that one's.
  const isMerged = (note: Note): boolean => !!note.change.before || sources.get(note)?.length !== 1;
  for (const note of notes) {
    const target = targets.get(note.change.path);
    const hasUnmatched = note.removed.some(({ fate }) => !fate);
    const merged = note.change.after ? [note] : receiversOf(note).filter(isMerged);
    if (
      hasUnmatched &&
      target &&
      !note.change.after &&
      reserve([textIn(target.change.after) ?? ''])
    ) {
      yield* findInTarget(note, note.removed, target, keys);
      merged.unshift(target);
    }
    const definitions = unmatchedDefinitions(note);
    for (const other of definitions.length > 0 ? receiversOf(note).slice(0, MAX_TARGETS) : []) {
      if (reserve([textIn(other.change.after) ?? '']))
        yield* findInTarget(note, definitions, other, keys);
    }
    yield* findProperties(note, merged.slice(0, MAX_TARGETS));
    yield* matchReplacements(note, effect.jobs ?? []);
    yield* matchRewordings(note);
    yield;
  }
  yield* matchAlterations(notes);

  const named = new Map<Piece, string>();
  for (const note of notes) {
    for (const [piece, path] of findHeadings(note, effect, keys)) named.set(piece, path);
    yield* findEditsInPlace(note);
    yield* findCuts(note);
    findRepeats(note);
    yield;
  }
  return named;
}

/** The note that takes over each deleted note's links. */
function redirectTargetsOf(
  notes: Note[],
  { changes, redirects }: Effect,
  context: Context,
): Map<string, Note> {
  if (redirects.length === 0) return new Map();
  const unchanged = [...(context.redirectTargets ?? [])].map(([path, text]): Change => {
    const content = asText(text);
    return { operation: 'modify', path, before: content, after: content };
  });
  const all = [
    ...[...unchanged, ...changes].map((change): Note => {
      return { change, path: change.newPath ?? change.path, removed: [], added: [] };
    }),
    ...notes,
  ];
  const byPath = new Map(all.filter(({ change }) => change.after).map((note) => [note.path, note]));
  return new Map(
    redirects.flatMap(({ path, redirectTo }) => {
      const target = byPath.get(redirectTo);
      return target ? [[path, target] as const] : [];
    }),
  );
}

/** Makes a function that reserves the memory to trace some texts, or returns false if too little is left. */
function memoryBudget(maxBytes: number): (texts: string[]) => boolean {
  let reserved = 0;
  return (texts) => {
    let bytes = 0;
    for (const text of texts) {
      bytes += text.length * BYTES_PER.character;
      while (PART_END.test(text)) bytes += BYTES_PER.part;
    }
    const fits = reserved + bytes <= maxBytes;
    if (fits) reserved += bytes;
    return fits;
  };
}
