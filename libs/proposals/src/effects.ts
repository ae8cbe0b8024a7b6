import { isDeepStrictEqual } from 'node:util';
import { keysOf } from '#markdown';
import type { Access, AccessRules } from './keys/access';
import {
  asText,
  type Change,
  type Effect,
  isAttachment,
  isUnread,
  loneMove,
  oneNoteEffect,
  pathMapOf,
  pathsOf,
  targetOf,
  textIn,
} from './proposal';
import type { Inspection } from './staleness';
import type { TransactionPlan } from './facts';

/**
 * The writes that bring an effect about. Undefined if it changes no file. `folderRules` are those
 * of a key that writes live, and bound the rewriting of links.
 */
export function planTransaction(
  effect: Effect,
  agentLabel: string,
  folderRules?: AccessRules,
): TransactionPlan | undefined {
  const writes = effect.changes
    .filter((change) => !isNoOp(change))
    .map((change) => (isUnread(change) || change.linksOnly ? change : { ...change, agentLabel }));
  if (writes.length === 0) return undefined;
  const map = pathMapOf(effect);
  const { folders, skipped } = effect;
  // A note that moves alone keeps its text, so its own links are rewritten with the others.
  const alone = loneMove(effect);
  const rewriteToo = alone && textIn(writes[0]?.before ?? null) ? [alone.to] : [];
  const relink = { map, ownPaths: pathsOf(effect), rewriteToo, skipped, folderRules };
  return { writes, folders, relink: keysOf(map).size > 0 ? relink : undefined };
}

/** The disk may spell a path's accents, or a destination's folder, unlike the proposal. */
export function spelledAsOnDisk(effect: Effect, inspections: readonly Inspection[]): Effect {
  const pairs = inspections.map(({ change, staleReason, note, destination }): [Change, Change] => [
    change,
    staleReason ? change : ({ ...change, path: note.path, newPath: destination?.path } as Change),
  ]);
  return withChanges(effect, pairs);
}

/** The change as its owner drafted it, before `withActualLinks`, unless nothing is hidden any more. */
export function asSeenWith(access: Access, change: Change): Change {
  if (change.afterAsSeen === undefined) return change;
  const { afterAsSeen, ...rest } = change;
  return access.hidesAny ? ({ ...rest, after: asText(afterAsSeen) } as Change) : rest;
}

/** True for a modify that leaves the file as it is. */
export function isNoOp({ operation, before, after }: Change): boolean {
  return operation === 'modify' && isDeepStrictEqual(before, after);
}

/** The effect in the form in which it is stored. Null if it changes nothing. */
export function simplest(effect: Effect): Effect | null {
  const { changes, folders, redirects, headings, jobs } = effect;
  const [change] = changes;
  if (!change || changes.every(isNoOp)) return null;
  const hasLists = folders.length + redirects.length + headings.length > 0;
  if (changes.length > 1 || hasLists || isAttachment(change)) return effect;
  const { linksOnly, ...lone } = change;
  // Only a changeset can store a move that edits the text, or an edit that is marked `linksOnly`.
  if (lone.operation === 'move' ? !linksOnly : linksOnly) return effect;
  // A note that moves alone keeps its text: its links are rewritten with all the others.
  const stored = lone.operation === 'move' ? { ...lone, after: lone.before } : lone;
  return { ...oneNoteEffect(stored), ...(jobs && { jobs }) };
}

/** The effect with each old change replaced by its new one. Its lists follow the paths. */
export function withChanges(
  effect: Effect,
  pairs: readonly [old: Change, fresh: Change][],
): Effect {
  const [targets, deleted] = [new Map<string, string>(), new Map<string, string>()];
  for (const [old, change] of pairs) {
    const target = targetOf(old);
    if (target === undefined) deleted.set(old.path, change.path);
    else targets.set(target, change.newPath ?? change.path);
  }
  return {
    changes: pairs.map(([, change]) => change),
    folders: effect.folders,
    ...listsWithPaths(effect, targets, deleted),
    isChangeset: effect.isChangeset,
  };
}

type Lists = Pick<Effect, 'redirects' | 'headings' | 'skipped' | 'jobs'>;

/** An effect's lists, once some of the files that it leaves, or that it deletes, have other paths. */
export function listsWithPaths(
  { redirects, headings, skipped, jobs }: Lists,
  targets: ReadonlyMap<string, string>,
  deleted?: ReadonlyMap<string, string>,
): Lists {
  const follow = (path: string): string => targets.get(path) ?? path;
  return {
    redirects: redirects.map(({ path, redirectTo }) => ({
      path: deleted?.get(path) ?? path,
      redirectTo: follow(redirectTo),
    })),
    headings: headings.map((rename) => ({
      ...rename,
      path: deleted?.get(rename.path) ?? follow(rename.path),
      ...(rename.newPath !== undefined && { newPath: follow(rename.newPath) }),
    })),
    skipped: skipped.map(follow),
    ...(jobs && { jobs }),
  };
}
