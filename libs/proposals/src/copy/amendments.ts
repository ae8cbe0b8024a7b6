import { type FilesNamed, foldName, type PathMap, relocationOf, remembering } from '#markdown';
import { isNoOp, listsWithPaths, simplest } from '../effects';
import type { VaultFacts } from '../facts';
import { forbiddenBelow } from '../forbidden';
import { carryOver } from '../merge';
import {
  asText,
  type Change,
  type Effect,
  isAttachment,
  NO_LISTS,
  sizeOf,
  sourceOf,
  targetOf,
  textIn,
} from '../proposal';
import { isRefused, type Refused } from '../refusal';
import { changeFor, checkEdit, findSource, joinedChange, spelledOtherwise } from './change';
import type { CopyEdit } from '../copy-contract';
import { folderChanges } from './folders';
import { type Comparable, likelyMoves, pairByTrait } from './likeness';
import { followLinks, mendLinks, PendingLinks } from './links';
import { ClaimedPaths, type Pending } from './pending';
import { textOrFingerprint } from './fingerprints';

/** The `tool` of a proposal that a working copy has filed. */
export const RUN = 'run';

/** A proposal that is being amended, or without `pending` a new one. */
export interface Amendment {
  pending?: Pending;
  files: HeldChange[];
  /** Its changes that are not in the copy. */
  unshown?: ClaimedPaths;
  isTouched: boolean;
}

/** A change that one of the proposals holds. */
interface HeldChange {
  /** Null once the file is as in the vault again. */
  change: Change | null;
  amendment: Amendment;
  /** Whether the copy has it. */
  isShown: boolean;
  /** What the edits that are being filed have done to the file. */
  done?: 'written' | 'moved';
}

/** Puts a working copy's edits into the key's proposals. A file stays in the proposal that has it. */
export class Amendments {
  readonly all: Amendment[];
  /** The run's own proposal, which takes the files that no proposal has. */
  readonly run: Amendment;
  /** Takes the changes that their own proposal cannot, since it has an unshown one at that path. */
  private readonly spare: Amendment = { files: [], isTouched: false };
  private readonly byTarget = new Map<string, HeldChange>();
  private readonly bySource = new Map<string, HeldChange>();
  /** The paths in `byTarget`, by their folded forms. */
  private readonly spellings = new Map<string, string>();
  private readonly filesNamed: FilesNamed = remembering((key) => this.vault.index.filesNamed(key));
  /** The moves and deletes among the edits, by the paths that the files had in the copy. */
  private readonly pathMap: Required<Pick<PathMap, 'moves' | 'deleted'>> = {
    moves: [],
    deleted: [],
  };
  private readonly linksBefore: PendingLinks;
  private readonly vacated: Set<string>;

  constructor(
    private readonly vault: VaultFacts,
    private readonly goneFolders: string[],
    pending: Pending[] = [],
    run?: Pending,
  ) {
    this.all = pending.map((each) => {
      const unshown = new ClaimedPaths();
      const amendment: Amendment = { pending: each, files: [], unshown, isTouched: false };
      const shown = new Set(each.shown);
      for (const change of each.proposal.changes) {
        const file = { change, amendment, isShown: shown.has(change) };
        amendment.files.push(file);
        if (file.isShown) this.enter(file);
        else unshown.add(change);
      }
      return amendment;
    });
    this.run = this.all.find((each) => each.pending === run) ?? { files: [], isTouched: false };
    if (!this.run.pending) this.all.push(this.run);
    this.all.unshift(this.spare);
    this.linksBefore = new PendingLinks(this.shownEffects(), this.filesNamed);
    this.vacated = new Set([...goneFolders, ...this.bySource.keys()]);
    for (const path of this.byTarget.keys()) this.vacated.delete(path);
    for (const { proposal } of pending)
      for (const { path } of proposal.folders) this.vacated.add(path);
  }

  /** Gives for each edit the proposal that has taken it, or why none has. */
  add(edits: readonly CopyEdit[]): (Amendment | Refused)[] {
    for (const { path, newPath } of edits) if (path && path !== newPath) this.vacated.add(path);
    // All the held changes are found first, since one file may take the place of another.
    const taken = new Set<HeldChange | undefined>();
    const held = edits.map((edit) => {
      const file = this.findHeld(edit);
      if (!file || taken.has(file)) return undefined;
      taken.add(file);
      return file;
    });
    for (const file of held) if (file) this.leave(file);
    const results = edits.map((edit, at) => {
      const file = held[at];
      const result = checkEdit(edit, this.vault, this.vacated) ?? this.addOne(edit, file);
      if (file && isRefused(result)) this.enter(file);
      return result;
    });
    this.followMoves(this.joinDeletesAndCreates());
    return results;
  }

  /** Whether a pending change has a file at that path, before or after. */
  has(path: string | undefined): boolean {
    return path !== undefined && (this.byTarget.has(path) || this.bySource.has(path));
  }

  /** The amendment as it stands. It has no changes if nothing is left of it. */
  effectOf({ pending, files }: Amendment): Effect {
    const changes = files.flatMap(({ change }) => change ?? []);
    const targets = new Set(changes.map(targetOf));
    const deleted = new Set(changes.filter(({ after }) => !after).map(({ path }) => path));
    const old = pending?.proposal ?? NO_LISTS;
    const folders = [...old.folders.map(({ path }) => path), ...this.goneFolders];
    const redirects = old.redirects.filter(
      ({ path, redirectTo }) => deleted.has(path) && !this.pathMap.deleted.includes(redirectTo),
    );
    const moved = new Map(this.pathMap.moves.map(({ from, to }) => [from, to]));
    const lists = listsWithPaths({ ...old, redirects }, moved);
    return {
      changes,
      folders: folderChanges(folders, changes, this.vault),
      ...lists,
      headings: lists.headings.filter(
        ({ path, newPath }) =>
          targets.has(newPath ?? path) && (targets.has(path) || deleted.has(path)),
      ),
      skipped: lists.skipped.filter((path) => targets.has(path)),
      isChangeset: true,
    };
  }

  /** The pending change on the edit's file. A new file revives one that is to be deleted there. */
  private findHeld({ path, newPath = '', originPath = '' }: CopyEdit): HeldChange | undefined {
    const file = this.byTarget.get(path ?? newPath);
    if (file) return file;
    // A copy that never got the answer to its move or delete still has the file at the old path.
    const left = this.bySource.get(path === undefined ? newPath : originPath);
    const operation = left?.change?.operation;
    return operation === 'delete' || (operation === 'move' && path !== undefined)
      ? left
      : undefined;
  }

  private addOne(given: CopyEdit, found?: HeldChange): Amendment | Refused {
    const twin = this.spellings.get(foldName(given.newPath ?? ''));
    if (twin !== undefined && given.newPath !== given.path) return spelledOtherwise(twin);
    const edit = found?.change ? withOthersWork(given, found.change, found.amendment) : given;
    // Work that came through the tools and conflicts with the edit stays, in a proposal of its own.
    const amended = edit && found;
    const held = amended?.change ?? undefined;
    const source = findSource(edit ?? given, this.vault, held);
    const forbidden =
      source && forbiddenBelow('propose', this.vault.access.at(source.path), source.path);
    if (forbidden) return forbidden;
    // Only one file of the copy can stand for a file of the vault. Any other is new.
    const isTaken = !found && source && this.bySource.has(source.path);
    const change = changeFor(edit ?? given, isTaken ? undefined : source, this.vault, held);
    if (isRefused(change)) return change;

    const own = amended?.amendment ?? this.run;
    const amendment = change && own.unshown?.has(change) ? this.spare : own;
    if (amended) {
      amended.change = null;
      own.isTouched = true;
    }
    const file: HeldChange =
      amended?.amendment === amendment ? amended : { change, amendment, isShown: true };
    if (file !== amended) amendment.files.push(file);
    file.change = change;
    file.done = given.content === undefined ? 'moved' : 'written';
    this.enter(file);
    amendment.isTouched = true;
    const { path, newPath } = given;
    if (path !== undefined && newPath === undefined) this.pathMap.deleted.push(path);
    if (path && newPath && path !== newPath) this.pathMap.moves.push({ from: path, to: newPath });
    return amendment;
  }

  /**
   * A command may copy a file now and delete the original later, or the other way round. The two
   * become one move, or one edit if they have one path. False if there are no such pairs.
   */
  private joinDeletesAndCreates(): boolean {
    const changesOf = (
      operation: 'delete' | 'create',
    ): (Comparable & { file: HeldChange; change: Change })[] =>
      this.run.files.flatMap((file) => {
        const { change, isShown } = file;
        if (!isShown || change?.operation !== operation) return [];
        const content = change.after ?? change.before;
        const text = textIn(content) ?? undefined;
        return { file, change, path: change.path, size: sizeOf(content), text };
      });
    const [deletes, creates] = [changesOf('delete'), changesOf('create')];
    if (![...deletes, ...creates].some(({ file }) => file.done)) return false;
    const pairs = [
      ...pairByTrait(deletes, creates, ({ path }) => path),
      // Where another file has taken a deleted one's place, the links to that path still work.
      ...likelyMoves(
        deletes.filter(({ path }) => !this.byTarget.has(path)),
        creates.filter(({ path }) => !this.bySource.has(path)),
      ),
    ];
    for (const [deleted, created] of pairs) {
      const change = joinedChange(deleted.change, created.change, this.vault);
      if (!change) continue;
      deleted.file.change = null;
      this.enter(Object.assign(created.file, { change, done: 'written' }));
    }
    return pairs.length > 0;
  }

  /** Puts the links in the amended texts right, and drops the changes that an accept makes anyway. */
  private followMoves(hasJoined: boolean): void {
    const byEdits = relocationOf(this.pathMap, this.linksBefore.whole.filesNamed);
    const links = new PendingLinks(this.shownEffects(), this.filesNamed);
    const inCopy = { ...byEdits, filesNamed: links.whole.filesNamed };
    const hasOtherMoves = hasJoined || this.linksBefore.keys.size > 0;
    const hasMoves = hasJoined || this.pathMap.moves.length > 0;
    for (const file of this.all.flatMap(({ files, isTouched }) => (isTouched ? files : []))) {
      const { change, done } = file;
      const path = change && targetOf(change);
      if (!path || !file.isShown || !(done || hasMoves)) continue;
      if (change.after?.kind !== 'text') {
        if (isNoOp(change)) file.change = null;
        continue;
      }
      const relink = done === 'written' ? mendLinks : followLinks;
      const followed = relink(path, change.after.text, inCopy);
      // The copy's links may still lag behind the moves that were filed earlier.
      const text =
        hasOtherMoves && (done || hasJoined) ? mendLinks(path, followed, links.whole) : followed;
      const before = textIn(change.before);
      // Parsing takes most of the time, so a note that has only moved is spared a second rewrite.
      const hasOnlyMoved = !hasOtherMoves && done === 'moved' && change.after.text === before;
      const isLinksOnly = hasOnlyMoved || (before !== null && text === links.follow(path, before));
      const linksOnly = isLinksOnly || (change.linksOnly && !done) ? true : undefined;
      const isImplied = isLinksOnly && change.operation === 'modify';
      file.change = isImplied ? null : ({ ...change, after: asText(text), linksOnly } as Change);
    }
  }

  private shownEffects(): Effect[] {
    return this.all.flatMap((amendment) => {
      const files = amendment.files.filter(({ isShown }) => isShown);
      return simplest(this.effectOf({ ...amendment, files })) ?? [];
    });
  }

  private enter(file: HeldChange): void {
    if (!file.change) return;
    const [source, target] = [sourceOf(file.change), targetOf(file.change)];
    if (source) this.bySource.set(source, file);
    if (!target) return;
    this.byTarget.set(target, file);
    this.spellings.set(foldName(target), target);
  }

  private leave({ change }: HeldChange): void {
    const target = change && targetOf(change);
    if (!target) return;
    this.byTarget.delete(target);
    this.spellings.delete(foldName(target));
  }
}

/**
 * The edit, with what the key's tools have done to the file since the copy got it. Undefined if the
 * two conflict. What the copy itself has filed is replaced, since the command's file includes it.
 */
function withOthersWork(
  edit: CopyEdit,
  held: Change,
  { pending }: Amendment,
): CopyEdit | undefined {
  const isRevived = edit.path === undefined && held.after === null;
  if (isRevived) return isAttachment(held) === edit.isNote ? undefined : edit;
  const current = held.after && textOrFingerprint(held.after);
  const isMoveOnly = edit.content === undefined && edit.newPath !== undefined;
  if (pending?.stored.tool === RUN || current === edit.seen || isMoveOnly) return edit;
  if (!edit.isNote || current === null || edit.content === undefined) return undefined;
  const content = carryOver({ before: edit.seen, after: edit.content }, current);
  return content === undefined ? undefined : { ...edit, seen: current, content };
}
