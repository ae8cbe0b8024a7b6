import { foldName } from '#markdown';
import {
  BOUNDS,
  type Change,
  type ChangeDetail,
  type ChangesetDetail,
  type Checked,
  Checks,
  inReadingOrder,
  type Inspector,
  inspectorOf,
  isAttachment,
  isRefused,
  type LinkReport,
  type ListedChange,
  pathsOf,
  previewReconcile,
  type Proposal,
  type ProposalDetail,
  revealedTo,
  sizeOf,
  THE_PERSON,
  toStored,
  toStoredChange,
  unifiedDiff,
  warningsOf,
  type Work,
} from '#proposals';
import type { Vault, VaultView } from '#vault';
import { TRACING_BYTES } from '../../warnings/memory';

/** The longest that each list in an answer may be. */
const MAX_ITEMS = {
  affectedLinks: 10_000,
  danglingLinks: 10_000,
  mentions: 1000,
  brokenLinks: 1000,
  divertedLinks: 1000,
  lostText: 200,
};
const MAX_TARGET_CHARACTERS = 500;

type Lists = Partial<Record<keyof typeof MAX_ITEMS, unknown[]>>;
type Staleness = Pick<ChangeDetail, 'staleReason' | 'current' | 'missingTarget'>;
type ChangesetFields = Pick<
  ChangesetDetail,
  'summary' | 'changes' | 'groups' | 'lostText' | 'keepsAllText'
>;

/** One proposal under review. What follows from its texts is cached; the disk is read every time. */
export class Review {
  readonly checks: Checks;
  private readonly inspect: Inspector;

  constructor(readonly proposal: Proposal) {
    this.checks = new Checks(proposal, TRACING_BYTES);
    this.inspect = inspectorOf(proposal);
  }

  *detail(vault: Vault): Work<ProposalDetail> {
    const { proposal, checks } = this;
    const [view, keys] = [vault.as(THE_PERSON), vault.state.keys()];
    const states: Staleness[] = [];
    for (const change of proposal.changes) {
      const state = stalenessOf(this.inspect(change, view.files));
      states.push(proposal.isChangeset ? { ...state, current: undefined } : state);
      yield;
    }
    const staleReason = states.find((state) => state.staleReason)?.staleReason ?? null;
    const { value: checked, incomplete } = yield* view.index.withLinks((index) =>
      staleReason === 'invalidPath'
        ? checks.withoutVault(view.files, index)
        : checks.all(view, index, keys),
    );
    const { links, findings, traces } = checked;
    const common = {
      files: states.length,
      staleReason,
      warnings: warningsOf(proposal, findings, BOUNDS.person),
      incomplete,
      ...links,
      ...(yield* overlapsOf(proposal, links, view)),
      reconcileOutcome:
        staleReason && view.index.isReady() ? previewReconcile(proposal, view) : undefined,
      revealedTo: revealedTo(proposal, keys, view),
      ...firstLockOn(proposal, vault),
    };
    const stored = toStored(proposal);
    if (stored.operation === 'changeset')
      return truncated({ ...stored, ...common, ...(yield* this.changesetFields(checked, states)) });
    const { leaving } = traces.get(proposal.changes[0] as Change) ?? {};
    const current = states[0]?.current;
    return truncated({ ...stored, ...common, current, diff: unifiedDiff(stored), leaving });
  }

  *change(vault: Vault, change: Change): Work<ChangeDetail> {
    const { files, index } = vault.as(THE_PERSON);
    const { value } = yield* index.withLinks((links) => this.checks.ownTexts(files, links));
    const { leaving, arriving } = value.traces.get(change) ?? {};
    const stored = toStoredChange(change);
    const diff = isAttachment(change) ? '' : unifiedDiff(stored);
    return { ...stored, ...stalenessOf(this.inspect(change, files)), diff, leaving, arriving };
  }

  private *changesetFields(
    { findings, traces, keepsAllText }: Checked,
    states: Staleness[],
  ): Work<ChangesetFields> {
    const { proposal, checks } = this;
    const { edits, groups } = yield* checks.grouped();
    const changes = proposal.changes.map((change, at): ListedChange => {
      const { operation, path, newPath, before, after, linksOnly } = change;
      const amounts = isAttachment(change)
        ? {
            size: before ? sizeOf(before) : undefined,
            newSize: after?.kind === 'bytes' ? sizeOf(after) : undefined,
          }
        : { lines: traces.get(change)?.lines, linksOnly, tagOnly: edits.get(change)?.isTagRename };
      return { operation, path, newPath, staleReason: null, ...states[at], ...amounts };
    });
    const lostText = proposal.changes.flatMap((change, at) =>
      (traces.get(change)?.lost ?? []).map((lost) => ({ change: at, path: change.path, ...lost })),
    );
    const warnedOf = new Set(findings.map(({ path }) => path));
    return {
      summary: (yield* checks.summary()).summary,
      changes,
      groups: inReadingOrder(proposal.changes, groups, changes, warnedOf),
      lostText,
      keepsAllText: keepsAllText || undefined,
    };
  }
}

/** Whether a change is stale, as a preview: an accept looks again, in the worker. */
export function stalenessOf(inspection: ReturnType<Inspector>): Staleness {
  // One unreadable note must not hide the whole list. Accepting it will name the cause.
  if (isRefused(inspection)) return { staleReason: null };
  const { staleReason, note, missingTarget } = inspection;
  const drifted = staleReason === 'contentDrifted' && note.kind === 'present';
  return { staleReason, current: drifted ? note.text : undefined, missingTarget };
}

/** The other proposals on this one's files, and then those on the files whose links it rewrites. */
function* overlapsOf(
  proposal: Proposal,
  links: LinkReport,
  view: VaultView,
): Work<Pick<ProposalDetail, 'overlaps' | 'linkOverlaps'>> {
  const seen = new Set([proposal.id]);
  function* othersOn(paths: string[]): Work<string[]> {
    const { size } = seen;
    for (const path of paths) {
      for (const { id } of view.proposals.pendingOn(path)) seen.add(id);
      yield;
    }
    return [...seen].slice(size);
  }
  const overlaps = yield* othersOn(pathsOf(proposal));
  const dangling = new Set(links.danglingLinks);
  const linkOverlaps = yield* othersOn(links.affectedLinks.filter((path) => !dangling.has(path)));
  return { overlaps, linkOverlaps: linkOverlaps.length > 0 ? linkOverlaps : undefined };
}

function firstLockOn(
  proposal: Proposal,
  vault: Vault,
): Pick<ProposalDetail, 'lock' | 'lockedPath'> {
  const now = Date.now();
  const locked = new Set(vault.state.locks(now).map(({ path }) => foldName(path)));
  const lockedPath = proposal.changes.find(({ path }) => locked.has(foldName(path)))?.path;
  return { lock: lockedPath ? vault.state.lockOn(lockedPath, now) : null, lockedPath };
}

function truncated(detail: ProposalDetail): ProposalDetail {
  const lists: Lists = detail;
  for (const name of Object.keys(MAX_ITEMS) as (keyof Lists)[]) {
    const excess = (lists[name]?.length ?? 0) - MAX_ITEMS[name];
    if (excess <= 0) continue;
    lists[name] = lists[name]?.slice(0, MAX_ITEMS[name]);
    detail.omitted = { ...detail.omitted, [name]: excess };
  }
  for (const link of detail.brokenLinks) {
    link.target = link.target.slice(0, MAX_TARGET_CHARACTERS).toWellFormed();
  }
  return detail;
}
