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
  /** The changes that are in the copy: not those that a newer proposal covers, or that the key may no longer make. */
  shown: Change[];
  isStale: boolean;
}

/** No two changes can be made to one file, or leave their files at one path. */
export class ClaimedPaths {
  private readonly sources = new Set<string>();
  private readonly targets = new Set<string>();

  add(change: Change): void {
    const [source, target] = [sourceOf(change), targetOf(change)];
    if (source) this.sources.add(source);
    if (target) this.targets.add(target);
  }

  has(change: Change): boolean {
    return this.sources.has(sourceOf(change) ?? '') || this.targets.has(targetOf(change) ?? '');
  }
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
  const claimed = new ClaimedPaths();
  const all = vault.proposals.pending().flatMap(({ id }) => vault.proposals.get(id) ?? []);
  return all.reverse().map((stored) => {
    const proposal = withFinalLinks(stored, vault, filesNamed);
    const inspect = inspectorOf(proposal);
    let isStale = false;
    const shown = proposal.changes.filter((change) => {
      if (!hasAccess(vault.access, oneNoteEffect(change), 'propose')) return false;
      if (claimed.has(change)) return false;
      if (!asked || asked.has(change.path) || asked.has(change.newPath ?? '')) {
        const inspection = inspect(change, vault.files);
        const staleReason = isRefused(inspection) ? null : inspection.staleReason;
        if (staleReason === 'invalidPath') return false;
        isStale ||= staleReason !== null;
      }
      claimed.add(change);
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
