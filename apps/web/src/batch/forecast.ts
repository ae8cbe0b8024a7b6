// Which proposals of a batch the server will refuse, going by what it has said of each.
import { foldName } from '#markdown';
import type { ListedProposal } from '#proposals';

/** What accepting a proposal affects. Its detail says so, and its row in the list does not. */
export interface Impact {
  /** The files that it changes. A lock on any of them stops it. */
  paths: string[];
  /** The other proposals on those files. */
  overlaps: string[];
  /** The proposals that become stale when it rewrites links. */
  linkOverlaps: string[];
}

export type Cause = 'gone' | 'stale' | 'locked' | 'overlaps';

interface Known {
  /** By id, the pending proposals as they are listed now. */
  pending: ReadonlyMap<string, ListedProposal>;
  /** By id, for each proposal that `mayChangeOtherFiles`. */
  impacts: ReadonlyMap<string, Impact>;
  lockedPaths: string[];
}

/** Whether accepting it can change more than the file that its row names. */
export function mayChangeOtherFiles({ operation }: ListedProposal): boolean {
  return operation !== 'create' && operation !== 'modify';
}

/** By id, what will stop each accept that is refused when they are sent in this order. */
export function forecastRefusals(ids: string[], known: Known): Map<string, Cause> {
  const locked = new Set(known.lockedPaths.map(foldName));
  const accepted = new Set<string>();
  const changed = new Set<string>();
  const madeStale = new Set<string>();
  const refusals = new Map<string, Cause>();
  for (const id of ids) {
    const proposal = known.pending.get(id);
    if (!proposal) {
      refusals.set(id, 'gone');
      continue;
    }
    const impact = known.impacts.get(id) ?? {
      paths: [proposal.path],
      overlaps: [],
      linkOverlaps: [],
    };
    const paths = impact.paths.map(foldName);
    const overlapsEarlier =
      madeStale.has(id) ||
      paths.some((path) => changed.has(path)) ||
      impact.overlaps.some((other) => accepted.has(other));
    if (proposal.staleReason) refusals.set(id, 'stale');
    else if (overlapsEarlier) refusals.set(id, 'overlaps');
    else if (paths.some((path) => locked.has(path))) refusals.set(id, 'locked');
    else {
      accepted.add(id);
      for (const path of paths) changed.add(path);
      for (const other of [...impact.overlaps, ...impact.linkOverlaps]) madeStale.add(other);
    }
  }
  return refusals;
}
