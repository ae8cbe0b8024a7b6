import { keysOf } from '#markdown';
import type { Grant } from '../access';
import {
  type Change,
  type Changeset,
  changesetFrom,
  changesOf,
  type Effect,
  isAttachment,
  type NoteChange,
  pathMapOf,
  pathsOf,
} from '../proposal';
import type { Inspection } from '../staleness';
import type { TransactionPlan } from './facts';

/** The writes that bring an effect about. Undefined if it changes no file. */
export function transactionFor(
  effect: Effect,
  agentLabel: string,
  grant?: Grant,
): TransactionPlan | undefined {
  const isChangeset = effect.operation === 'changeset';
  const writes = changesOf(effect)
    .filter(({ operation, before, after }) => operation !== 'modify' || before !== after)
    .map((change) =>
      isAttachment(change) || change.linksOnly ? change : { ...change, agentLabel },
    );
  if (writes.length === 0) return undefined;
  const map = pathMapOf(effect);
  // A changeset's texts have their final links. Those of a note that moves alone have yet to follow.
  const also = effect.operation === 'move' && effect.before ? [effect.newPath] : [];
  const skipped = (isChangeset && effect.skipped) || [];
  const relink =
    keysOf(map).size > 0 ? { map, except: pathsOf(effect), also, skipped, grant } : undefined;
  return { writes, folders: isChangeset ? effect.folders : undefined, relink };
}

/** The disk may spell a path's accents, or a destination's folder, unlike the proposal. */
export function spelledAsOnDisk(effect: Effect, inspections: readonly Inspection[]): Effect {
  const pairs = inspections.map(({ change, note, destination }): [Change, Change] => [
    change,
    { ...change, path: note.path, newPath: destination?.path } as Change,
  ]);
  return effect.operation === 'changeset'
    ? withChanges(effect, pairs)
    : (pairs[0]?.[1] as NoteChange);
}

/** The changeset with the second change of each pair for the first, and its lists to match. */
export function withChanges(changeset: Changeset, pairs: readonly [Change, Change][]): Changeset {
  const finalPath = ({ path, newPath }: Change): string => newPath ?? path;
  const remaining = pairs.filter(([{ operation }]) => operation !== 'delete');
  const finals = new Map(remaining.map(([old, change]) => [finalPath(old), finalPath(change)]));
  const deleted = pairs.filter(([{ operation }]) => operation === 'delete');
  const sources = new Map(deleted.map(([old, change]) => [old.path, change.path]));
  const follow = (path: string): string => finals.get(path) ?? path;
  return changesetFrom(
    pairs.map(([, change]) => change),
    {
      folders: changeset.folders,
      redirects: changeset.redirects?.map(({ path, redirectTo }) => ({
        path: sources.get(path) ?? path,
        redirectTo: follow(redirectTo),
      })),
      headings: changeset.headings?.map((rename) => ({ ...rename, path: follow(rename.path) })),
      skipped: changeset.skipped?.map(follow),
    },
  );
}
