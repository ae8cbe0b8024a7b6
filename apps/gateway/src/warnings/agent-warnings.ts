// An agent's warnings, worked out from what its key can see.
import {
  asSeenWith,
  BOUNDS,
  Checks,
  checkSelfContained,
  type Effect,
  effectOf,
  hasAccess,
  isSelfContained,
  pathsOf,
  type Warning,
  warningsOf,
  type WriteCall,
} from '#proposals';
import { inSlices, type VaultView } from '#vault';
import { inTurn, TRACING_BYTES } from './memory';

/** The calls that change one note's text. Any other may take in a whole folder. */
const SMALL_CALLS = ['write_note', 'append_to_note', 'apply_edits', 'update_frontmatter'];

/** None for a proposal that has been resolved meanwhile, or that has a file which is hidden by now. */
export function warningsForProposal(id: string, view: VaultView): Promise<Warning[]> {
  const { access, proposals } = view;
  return inTurn(proposals.bytes(id), async () => {
    const proposal = proposals.get(id);
    if (!proposal || !pathsOf(proposal).every((path) => access.canSee(path))) return [];
    const changes = proposal.changes.map((change) => asSeenWith(access, change));
    return check({ ...proposal, changes }, view);
  });
}

/**
 * A write that is made at once leaves no proposal to look at, so it is drafted here before it is
 * sent. Checking it in the worker would hold up every other write. Only a small call can be drafted
 * while the index is being built.
 */
export function warningsForCall(call: WriteCall, view: VaultView): Promise<Warning[]> {
  const isSmall = SMALL_CALLS.includes(call.tool);
  return inTurn(isSmall ? 0 : Infinity, async () => {
    const effect = isSmall || view.index.isReady() ? effectOf(call, view) : undefined;
    return effect && hasAccess(view.access, effect, 'write') ? check(effect, view) : [];
  });
}

async function check(effect: Effect, view: VaultView): Promise<Warning[]> {
  if (isSelfContained(effect)) {
    const findings = await inSlices(checkSelfContained(effect, TRACING_BYTES));
    return warningsOf(effect, findings, BOUNDS.agent);
  }
  const checks = new Checks(effect, TRACING_BYTES);
  const { value } = await inSlices(view.index.withLinks((index) => checks.all(view, index)));
  return warningsOf(effect, value.findings, BOUNDS.agent);
}
