import { isDeepStrictEqual } from 'node:util';
import {
  ancestorsOf,
  type FrontmatterChange,
  type HeadingRename,
  type Move,
  type NoteOutline,
  type Outline,
  parseAnchors,
  type PathMap,
} from '#markdown';

export type Operation = 'create' | 'modify' | 'delete' | 'move' | 'changeset';

export type StaleReason =
  | 'contentDrifted'
  | 'sourceMissing'
  | 'targetAlreadyExists'
  | 'destinationOccupied'
  | 'invalidPath';

/** What reconciling needs to make an append or a frontmatter update again. */
export type RepeatableArgs = { content: string; heading?: string } | FrontmatterChange;

export interface Text {
  kind: 'text';
  text: string;
}

/** An attachment that is written, or the one that it replaces. */
export interface Bytes {
  kind: 'bytes';
  bytes: Buffer;
}

/** A file that is moved or deleted without being read. Its size and time stand in for its bytes. */
export interface Unread {
  kind: 'unread';
  size: number;
  /** Left out for a move, which loses nothing if the file has changed. */
  modified?: string;
}

export type Content = Text | Bytes | Unread;

/** What is to happen to one file. */
export type Change = ChangeWith<Text | Bytes, Unread>;

/** `Held` stands for a file's whole content, `Other` for one that is not read, and null for no file. */
export type ChangeWith<Held, Other> = (
  | { operation: 'create'; newPath?: undefined; before: null; after: Held }
  | { operation: 'modify'; newPath?: undefined; before: Held; after: Held }
  | { operation: 'delete'; newPath?: undefined; before: Held | Other; after: null }
  | { operation: 'move'; newPath: string; before: Held | Other; after: Held | Other }
) & {
  path: string;
  args?: RepeatableArgs;
  /** No step edited the text, so at most its links differ. */
  linksOnly?: true;
  /** `after` as its owner is shown it, if a link there depends on a hidden file. */
  afterAsSeen?: string;
};

/** A folder that moves, or with `null` is deleted. Its files are among the changes. */
export interface FolderChange {
  path: string;
  newPath: string | null;
}

/** A call that goes over every note in a folder, or in the vault. */
export type Job = { folder?: string } & (
  | { tool: 'rename_tag'; tag: string; newTag: string }
  | { tool: 'rename_property'; key: string; newKey: string }
  | { tool: 'replace_text'; oldText: string; newText: string }
);

/** What a proposal or a live write does: changes that are applied as one. */
export interface Effect {
  /** Never empty. */
  changes: Change[];
  folders: FolderChange[];
  /** Links to the deleted file at `path` are to lead to the one that ends up at `redirectTo`. */
  redirects: { path: string; redirectTo: string }[];
  headings: HeadingRename[];
  /** The final paths of changed files whose links could not be rewritten. */
  skipped: string[];
  /** The jobs that made it, by which a review finds the files that they have missed. */
  jobs?: Job[];
  /**
   * A changeset's texts have their final links. Any other effect is one change to one note, and is
   * stored and listed as that change.
   */
  isChangeset: boolean;
}

export type EffectLists = Pick<Effect, 'folders' | 'redirects' | 'headings' | 'skipped'>;

/** A pending proposal. It never changes once filed. */
export type Proposal = Effect & Filing;

export interface Filing {
  id: string;
  agentLabel: string;
  tool: string;
  timestamp: string;
  reason?: string;
}

/** A proposal without its texts. */
export interface ProposalSummary extends Filing {
  operation: Operation;
  path: string;
  newPath?: string;
  /** How many files it changes, besides link rewrites. */
  files: number;
}

/** A place in the oldest-first order. */
export type Position = Pick<ProposalSummary, 'timestamp' | 'id'>;

export const PROPOSAL_ID = /^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$/;

export function oldestFirst(a: Position, b: Position): number {
  const apart =
    sortsAsText(a.timestamp) && sortsAsText(b.timestamp)
      ? compare(a.timestamp, b.timestamp)
      : Date.parse(a.timestamp) - Date.parse(b.timestamp);
  return apart || compare(a.id, b.id);
}

/** In UTC with milliseconds, as the worker writes them, times sort as text, and much faster. */
function sortsAsText(timestamp: string): boolean {
  return timestamp.length === 24 && timestamp.endsWith('Z');
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function summarize(proposal: Proposal): ProposalSummary {
  const { id, agentLabel, tool, timestamp, reason, changes } = proposal;
  return { id, agentLabel, tool, timestamp, ...headline(proposal), reason, files: changes.length };
}

/** How lists and answers name an effect: by its first folder, or else by its first file. */
export function headline(effect: Effect): Pick<ProposalSummary, 'operation' | 'path' | 'newPath'> {
  const { operation, path, newPath } = effect.changes[0] as Change;
  if (!effect.isChangeset) return { operation, path, newPath };
  const [folder] = effect.folders;
  return { operation: 'changeset', path: folder ? `${folder.path}/` : path };
}

/** The index of the first of `sorted` that is newer than `position`. */
export function positionAfter(sorted: readonly Position[], position: Position): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (oldestFirst(sorted[middle] as Position, position) <= 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const NO_LISTS: EffectLists = { folders: [], redirects: [], headings: [], skipped: [] };

export function oneNoteEffect(change: Change): Effect {
  return { changes: [change], ...NO_LISTS, isChangeset: false };
}

/** A note that moves alone keeps its text. Its own links are rewritten with those in other notes. */
export function loneMove({ isChangeset, changes: [change] }: Effect): Move | undefined {
  return !isChangeset && change?.newPath ? { from: change.path, to: change.newPath } : undefined;
}

export function asText(text: string): Text {
  return { kind: 'text', text };
}

export function asBytes(bytes: Buffer): Bytes {
  return { kind: 'bytes', bytes };
}

/** In bytes. */
export function sizeOf(content: Content | null): number {
  if (content?.kind === 'text') return Buffer.byteLength(content.text);
  return content?.kind === 'bytes' ? content.bytes.length : (content?.size ?? 0);
}

/** Undefined for no file, and for one that is not read. */
export function dataIn(content: Content | null): string | Buffer | undefined {
  if (content?.kind === 'bytes') return content.bytes;
  return content?.kind === 'text' ? content.text : undefined;
}

/** Null for no file, and for one that is no text. */
export function textIn(content: Content | null): string | null {
  return content?.kind === 'text' ? content.text : null;
}

/** The texts that the changes hold, before and after. */
export function textsIn(changes: readonly Change[]): string[] {
  return changes.flatMap(({ before, after }) => [textIn(before) ?? '', textIn(after) ?? '']);
}

export function isUnread(change: Change): change is Change & { before: Unread } {
  return change.before?.kind === 'unread';
}

/** Whether the file is written as bytes, or moved or deleted unread. */
export function isAttachment({ before, after }: Change): boolean {
  return (before ?? after).kind !== 'text';
}

type Paths = Pick<Change, 'operation' | 'path' | 'newPath'>;

/** The file in the vault that the change is made to. Undefined for a create. */
export function sourceOf({ operation, path }: Paths): string | undefined {
  return operation === 'create' ? undefined : path;
}

/** Where the change leaves the file. Undefined for a delete. */
export function targetOf({ operation, path, newPath }: Paths): string | undefined {
  return operation === 'delete' ? undefined : (newPath ?? path);
}

/** The create, modify or move that leaves `after` at `newPath`. A new file has no `path`. */
export function changeBetween(
  path: string | undefined,
  newPath: string,
  before: Content | null,
  after: Content,
): Change {
  if (path === undefined) return { operation: 'create', path: newPath, before, after } as Change;
  const paths =
    path === newPath ? { operation: 'modify', path } : { operation: 'move', path, newPath };
  return { ...paths, before, after } as Change;
}

/** Every path that the changes touch or move a file to. */
export function pathsOf({ changes }: Pick<Effect, 'changes'>): string[] {
  return [...new Set(changes.flatMap(({ path, newPath = path }) => [path, newPath]))];
}

/** The folders that hold those paths at any depth, each with a closing slash. */
export function foldersOf(effect: Effect): string[] {
  return [...new Set(pathsOf(effect).flatMap(ancestorsOf))].map((folder) => `${folder}/`);
}

/** What the links in other files have to follow. A lone create or delete rewrites none. */
export function pathMapOf({ changes, headings, isChangeset, ...effect }: Effect): PathMap {
  const moves = changes.flatMap(({ path, newPath }) =>
    newPath ? { from: path, to: newPath } : [],
  );
  if (!isChangeset) return { moves };
  const pathsWhere = (operation: Operation): string[] =>
    changes.filter((change) => change.operation === operation).map(({ path }) => path);
  const redirects = effect.redirects.map(({ path, redirectTo }) => ({
    from: path,
    to: redirectTo,
  }));
  const deleted = new Set([...pathsWhere('delete'), ...redirects.map(({ from }) => from)]);
  const outlines = outlinesOf(changes, headings);
  return {
    moves,
    created: pathsWhere('create'),
    deleted: [...deleted],
    redirects,
    headings,
    outlines,
  };
}

/** A changeset's map is asked for several times, and parsing is its slow part. */
const parsedOutlines = new WeakMap<Content, Outline>();

/** The headings of the notes in which some are renamed, leave or arrive. */
function outlinesOf(changes: Change[], headings: HeadingRename[]): NoteOutline[] {
  const sources = new Set(headings.map(({ path }) => path));
  const targets = new Set(headings.map(({ newPath }) => newPath));
  const outlineIn = (content: Content | null): Outline | undefined => {
    if (content?.kind !== 'text') return undefined;
    const outline = parsedOutlines.get(content) ?? parseAnchors(content.text).headings;
    parsedOutlines.set(content, outline);
    return outline;
  };
  return changes.flatMap(({ path: oldPath, newPath: path = oldPath, before, after }) => {
    if (sources.has(path)) return { path, before: outlineIn(before), after: outlineIn(after) };
    return targets.has(path) ? { path, after: outlineIn(after) } : [];
  });
}

/** Whether both would do the same to the vault, however they were made. */
export function sameEffect(a: Effect, b: Effect): boolean {
  const outcome = ({ changes, folders, redirects, headings }: Effect): unknown[] => [
    changes.map(({ path, newPath, before, after }) => [path, newPath, before, after]),
    [folders, redirects, headings],
  ];
  return isDeepStrictEqual(outcome(a), outcome(b));
}
