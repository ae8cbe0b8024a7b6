import { type Relocation, relocationOf } from '#markdown';
import { checkSize, newSyntaxFault } from '../draft/notes';
import { forbiddenEffect } from '../forbidden';
import { headingsStillFit } from '../merge/headings';
import { mergeRelinked, relinked, withoutLinkTargets } from '../merge/relinked';
import type { NoteState } from '../note-state';
import {
  asText,
  type Change,
  type Effect,
  pathMapOf,
  pathsOf,
  type Proposal,
  textIn,
} from '../proposal';
import { isRefused } from '../refusal';
import { holds, inspect, type Inspection, isSamePath } from '../staleness';
import { asSeenWith, isNoOp, withChanges } from '../effects';
import type { VaultFacts } from '../facts';

type Carried = Change | 'alreadyApplied' | 'conflict';

/** The paths of the changes that cannot be carried over. */
interface Conflicts {
  conflicts: string[];
}

/** Carries a stale proposal over to the files as they are now: all of its changes, or none. */
export function carryProposalOver(
  proposal: Proposal,
  inspections: Inspection[],
  vault: VaultFacts,
): Effect | 'alreadyApplied' | Conflicts {
  const carrier = new Carrier(proposal, vault);
  const pairs: [Change, Change][] = [];
  const conflicts: string[] = [];
  for (const inspection of inspections) {
    const change = asSeenWith(vault.access, inspection.change);
    const carried = inspection.staleReason ? carrier.carryOver({ ...inspection, change }) : change;
    if (carried === 'conflict') conflicts.push(change.path);
    else if (carried !== 'alreadyApplied') pairs.push([inspection.change, carried]);
  }
  if (conflicts.length > 0) return { conflicts };
  if (pairs.every(([, change]) => isNoOp(change))) return 'alreadyApplied';
  const effect = withChanges(proposal, pairs);
  const stale = inspections.filter(({ staleReason }) => staleReason);
  const allStale = { conflicts: stale.map(({ change }) => change.path) };
  if (forbiddenEffect(vault.access, effect)) return allStale;
  // A destination may be taken too, or have been freed only by a change that is now left out.
  const again = inspect(effect, vault.files);
  const pathsCollide =
    pathsOf(effect).length < pathsOf({ changes: pairs.map(([old]) => old) }).length;
  if (pathsCollide || isRefused(again)) return allStale;
  const blocked = pairs.filter((_, index) => again[index]?.staleReason).map(([old]) => old.path);
  return blocked.length > 0 ? { conflicts: blocked } : vault.withActualLinks(effect);
}

/** Carries single changes of one proposal over. */
export class Carrier {
  private readonly relocation: Relocation;
  /** The paths that the proposal's moves and creates fill. */
  private readonly filled: Set<string>;

  constructor(
    private readonly proposal: Proposal,
    private readonly vault: VaultFacts,
  ) {
    const map = pathMapOf(proposal);
    this.relocation = relocationOf(map, (key) => vault.index.filesNamed(key));
    this.filled = new Set([...map.moves.map(({ to }) => to), ...(map.created ?? [])]);
  }

  carryOver(inspection: Inspection): Carried {
    const { change, staleReason, note, missingTarget } = inspection;
    if (staleReason === 'invalidPath' || missingTarget || note.kind === 'offloaded')
      return 'conflict';
    if (this.isAlreadyApplied(inspection)) return 'alreadyApplied';
    if (change.operation === 'delete') return deleteAgain(change, note);
    if (change.after.kind === 'bytes') return 'conflict';
    if (change.operation === 'create') return this.createAsEdit(change, note);
    const [before, after] = [textIn(change.before), textIn(change.after)];
    if (before === null || after === null) {
      const size = staleReason === 'contentDrifted' && 'file' in note ? note.file?.size : undefined;
      if (size === undefined) return 'conflict';
      const unread = { kind: 'unread', size } as const;
      return { ...change, before: unread, after: unread } as Change;
    }
    if (staleReason === 'sourceMissing') return this.followMovedNote(change, before);
    const isEdited = staleReason === 'contentDrifted' && note.kind === 'present';
    return isEdited ? this.merge(change, before, after, note.text) : 'conflict';
  }

  private isAlreadyApplied({ change, note, staleReason }: Inspection): boolean {
    if (change.operation === 'delete') return note.kind === 'absent';
    const { path, newPath = path, after } = change;
    const lookup = { exact: true, withBytes: after.kind === 'bytes' };
    const hasArrived = (): boolean => holds(this.vault.files.note(newPath, lookup), after);
    if (change.operation !== 'move') return staleReason !== 'sourceMissing' && hasArrived();
    const hasLeft =
      staleReason === 'sourceMissing' ||
      (staleReason === 'contentDrifted' && this.filled.has(change.path));
    return hasLeft && hasArrived();
  }

  /** The note has appeared, as a daily note does. A create that keeps all its lines becomes an edit. */
  private createAsEdit(create: Change, note: NoteState): Carried {
    if (note.kind !== 'present' || !isSamePath(note.path, create.path)) return 'conflict';
    const after = textIn(create.after) ?? '';
    if (!hasAllLines(after, note.text)) return 'conflict';
    // Merged against this, the result keeps the note's byte order mark and line ends.
    const plain = note.text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
    return this.merge({ ...create, operation: 'modify' } as Change, plain, after, note.text);
  }

  /** Looks for the one note that has since arrived with the very text that the change expects. */
  private followMovedNote(change: Change, before: string): Carried {
    const since = Date.parse(this.proposal.timestamp);
    const [path, other] = before ? this.vault.index.arrivals(before, since) : [];
    if (path === undefined || other !== undefined) return 'conflict';
    if (path !== change.newPath) return { ...change, path };
    // The note was moved there by hand, and the new text remains to be written.
    return { ...change, operation: 'modify', path, newPath: undefined } as Change;
  }

  private merge(change: Change, before: string, after: string, current: string): Carried {
    const path = change.newPath ?? change.path;
    const relink = (text: string): string =>
      this.proposal.isChangeset ? relinked(path, text, this.relocation) : text;
    const result = mergeRelinked({ before, after, args: change.args }, current, relink);
    if (result === undefined) return 'conflict';
    if (change.operation === 'modify' && result === current && relink(current) === current)
      return 'alreadyApplied';
    const versions = { before, after, current, merged: result };
    if (checkSize(result) || newSyntaxFault(path, result, { path, text: current }))
      return 'conflict';
    if (!headingsStillFit(path, this.proposal.headings, versions)) return 'conflict';
    return { ...change, before: asText(current), after: asText(result) } as Change;
  }
}

/** A delete still stands if only the note's link targets have changed, as when those files move. */
function deleteAgain(change: Change, note: NoteState): Carried {
  const before = textIn(change.before);
  if (before === null || note.kind !== 'present' || !isSamePath(note.path, change.path))
    return 'conflict';
  const [then, now] = [before, note.text].map(withoutLinkTargets);
  return then === now ? ({ ...change, before: asText(note.text) } as Change) : 'conflict';
}

/** Whether `text` has each line of `other` as often. Blank lines and trailing spaces do not count. */
function hasAllLines(text: string, other: string): boolean {
  const linesIn = (each: string): string[] =>
    each
      .replace(/^\ufeff/, '')
      .normalize()
      .split('\n')
      .map((line) => line.trimEnd())
      .filter(Boolean);
  const counts = new Map<string, number>();
  for (const line of linesIn(other)) counts.set(line, (counts.get(line) ?? 0) + 1);
  for (const line of linesIn(text))
    if (counts.has(line)) counts.set(line, (counts.get(line) ?? 0) - 1);
  return [...counts.values()].every((count) => count <= 0);
}
