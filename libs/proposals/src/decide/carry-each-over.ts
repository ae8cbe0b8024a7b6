import { Carrier } from './carry-over';
import { msUntilSettled } from './reconcile';
import { withChanges } from '../effects';
import type { Facts } from '../facts';
import { hasAccess } from '../forbidden';
import {
  type Change,
  type Effect,
  type Filing,
  oneNoteEffect,
  sourceOf,
  targetOf,
} from '../proposal';
import { isRefused } from '../refusal';
import { inspectorOf } from '../staleness';

/** A note that the person moved this long before an amendment is still looked for. */
const MOVE_MEMORY_MS = 60_000;

interface Carried {
  /** The very effect that was given, if nothing could be carried over. */
  effect: Effect;
  /** How long until a stale file that may be halfway through a save can be judged. */
  waitMs: number;
}

/**
 * Carries each stale change over to the vault as it is now. Unlike a reconcile pass it goes file by
 * file, so that one conflict does not keep the person's other saves out of the copy.
 */
export function carryEachOver(effect: Effect, filing: Filing, facts: Facts): Carried {
  const { vault } = facts;
  const timestamp = new Date(Date.parse(filing.timestamp) - MOVE_MEMORY_MS).toISOString();
  const carrier = new Carrier({ ...filing, ...effect, timestamp }, vault);
  const inspect = inspectorOf(effect);
  const taken = new Set(effect.changes.flatMap((change) => [sourceOf(change), targetOf(change)]));
  const mayPropose = (change: Change): boolean =>
    hasAccess(vault.access, oneNoteEffect(change), 'propose');
  let waitMs = 0;

  const pairs = effect.changes.flatMap((change): [Change, Change][] => {
    const inspection = mayPropose(change) && inspect(change, vault.files);
    if (!inspection || isRefused(inspection) || !inspection.staleReason) return [[change, change]];
    const wait = msUntilSettled([inspection], facts);
    waitMs = Math.max(waitMs, wait);
    const carried = wait > 0 ? 'conflict' : carrier.carryOver(inspection);
    if (carried === 'alreadyApplied') return [];
    if (carried === 'conflict' || !mayPropose(carried)) return [[change, change]];
    const collides =
      taken.has(carried.path) && ![change.path, change.newPath].includes(carried.path);
    taken.add(carried.path);
    return [[change, collides ? change : carried]];
  });
  const isSame = pairs.length === effect.changes.length && pairs.every(([old, now]) => old === now);
  return { effect: isSame ? effect : withChanges(effect, pairs), waitMs };
}
