import { type FilesNamed, relocationOf } from '#markdown';
import { asSeenWith } from '../effects';
import type { VaultFacts } from '../facts';
import { hasAccess } from '../forbidden';
import {
  asText,
  type Change,
  loneMove,
  oneNoteEffect,
  pathMapOf,
  type Proposal,
  sourceOf,
  targetOf,
  textIn,
} from '../proposal';
import { isRefused } from '../refusal';
import { inspectorOf } from '../staleness';
import { followLinks } from './links';

/** One of the key's proposals, as its working copy has it. */
export interface Pending {
  stored: Proposal;
  /** Every text has its final links, as the key sees them. */
  proposal: Proposal;
  /** The changes that are in the copy: not those that the key's rules have since put out of reach. */
  shown: Change[];
  isStale: boolean;
}

/**
 * Newest first. Of two proposals on one file, the copy shows the newer. With `asked`, only the
 * changes at those paths are compared with the vault.
 */
export function pendingInCopy(
  vault: VaultFacts,
  filesNamed: FilesNamed,
  asked?: ReadonlySet<string>,
): Pending[] {
  const [sources, targets] = [new Set<string>(), new Set<string>()];
  const claim = (change: Change): boolean => {
    const [source, target] = [sourceOf(change), targetOf(change)];
    if ((source && sources.has(source)) || (target && targets.has(target))) return false;
    if (source) sources.add(source);
    if (target) targets.add(target);
    return true;
  };
  const all = vault.proposals.pending().flatMap(({ id }) => vault.proposals.get(id) ?? []);
  return all.reverse().map((stored) => {
    const proposal = withFinalLinks(stored, vault, filesNamed);
    const inspect = inspectorOf(proposal);
    let isStale = false;
    const shown = proposal.changes.filter((change) => {
      if (!hasAccess(vault.access, oneNoteEffect(change), 'propose')) return false;
      if (asked && !asked.has(change.path) && !asked.has(change.newPath ?? ''))
        return claim(change);
      const inspection = inspect(change, vault.files);
      const staleReason = isRefused(inspection) ? null : inspection.staleReason;
      if (staleReason === 'invalidPath' || !claim(change)) return false;
      isStale ||= staleReason !== null;
      return true;
    });
    return { stored, proposal, shown, isStale };
  });
}

function withFinalLinks(stored: Proposal, vault: VaultFacts, filesNamed: FilesNamed): Proposal {
  const move = loneMove(stored);
  const changes = stored.changes.map((change): Change => {
    if (!move) return asSeenWith(vault.access, change);
    const relocation = relocationOf(pathMapOf(stored), filesNamed);
    const after = asText(followLinks(move.to, textIn(change.after) ?? '', relocation));
    return { ...change, after, linksOnly: true } as Change;
  });
  return { ...stored, changes };
}
