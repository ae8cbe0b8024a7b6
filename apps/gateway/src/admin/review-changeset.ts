import { isDeepStrictEqual } from 'node:util';
import {
  type Change,
  type ChangeDetail,
  type Changeset,
  type ChangesetDetail,
  inspect,
  isAttachment,
  isRefused,
  type LinkReport,
  type ListedChange,
  type ListedProposal,
  type Notes,
  type Outline,
  outlineOf,
  type Proposal,
  summarize,
  type TextTrace,
  traceText,
  vacatedBy,
} from '#proposals';
import { type Freshness, freshnessOf } from './review-freshness';
import { Turns } from './review-turns';
import { unifiedDiff } from './unified-diff';

type Traces = Map<Change, TextTrace>;
/** The part of the answer that needs no index, lock or other proposal. */
type OwnDetail = Omit<ChangesetDetail, keyof LinkReport | 'overlaps' | 'lock'>;

/** One changeset under review. What follows from its texts is worked out once; the disk is not. */
export class ChangesetReview {
  private readonly vacated: Set<string>;
  /** The redirects, by their deleted path, to files that the changeset does not itself put there. */
  private readonly outsideRedirects: Map<string, string>;
  private outline?: Promise<Outline>;
  private traced?: { redirectTargets: Map<string, string>; traces: Promise<Traces> };

  constructor(readonly proposal: Proposal & Changeset) {
    const { changes, redirects = [] } = proposal;
    this.vacated = vacatedBy(proposal);
    const kept = new Set(
      changes.flatMap(({ operation, path, newPath = path }) =>
        operation === 'delete' ? [] : newPath,
      ),
    );
    this.outsideRedirects = new Map(
      redirects.flatMap(({ path, redirectTo }) =>
        kept.has(redirectTo) ? [] : [[path, redirectTo]],
      ),
    );
  }

  async row(notes: Notes, turns: Turns): Promise<ListedProposal> {
    const { summary, inFolders, deletes } = await this.outlined();
    let staleReason = null;
    for (const change of this.proposal.changes) {
      if ((staleReason = this.freshnessOf(change, notes).staleReason)) break;
      await turns.giveWay();
    }
    return { ...summarize(this.proposal), staleReason, summary, inFolders, deletes };
  }

  async detail(notes: Notes, turns: Turns): Promise<OwnDetail> {
    const { proposal } = this;
    const { summary, tagRenames } = await this.outlined();
    const traces = await this.tracedAfresh(notes, turns);
    const changes: ListedChange[] = [];
    for (const change of proposal.changes) {
      const { operation, path, newPath } = change;
      const { staleReason } = this.freshnessOf(change, notes);
      const kind = isAttachment(change)
        ? { size: change.size }
        : { lines: traces.get(change)?.lines, linksOnly: change.linksOnly };
      const tagOnly = tagRenames.has(change) || undefined;
      changes.push({ operation, path, newPath, staleReason, ...kind, tagOnly });
      await turns.giveWay();
    }
    const lostText = proposal.changes.flatMap((change, position) =>
      (traces.get(change)?.lost ?? []).map((lost) => ({
        change: position,
        path: change.path,
        ...lost,
      })),
    );
    const staleReason = changes.find((change) => change.staleReason)?.staleReason ?? null;
    return { ...proposal, files: changes.length, summary, staleReason, changes, lostText };
  }

  async change(change: Change, notes: Notes): Promise<ChangeDetail> {
    const traces = await (this.traced?.traces ?? this.tracedAfresh(notes, new Turns()));
    const { leaving, arriving } = traces.get(change) ?? {};
    const diff = isAttachment(change) ? '' : unifiedDiff(change);
    return { ...change, ...this.freshnessOf(change, notes), diff, leaving, arriving };
  }

  private freshnessOf(change: Change, notes: Notes): Freshness {
    const { operation, path } = change;
    const freshness = freshnessOf(change, notes, this.vacated);
    const redirectTo = operation === 'delete' && this.outsideRedirects.get(path);
    if (freshness.staleReason || !redirectTo) return freshness;
    // Only `inspect` knows when a redirect is stale, so it is asked about this one alone.
    const redirects = [{ path, redirectTo }];
    const alone = inspect({ operation: 'changeset', path, changes: [change], redirects }, notes);
    return { staleReason: isRefused(alone) ? null : (alone[0]?.staleReason ?? null) };
  }

  private outlined(): Promise<Outline> {
    return (this.outline ??= new Turns().run(outlineOf(this.proposal)));
  }

  /** Text is not lost if the note that takes over the links has it, and that note can change. */
  private async tracedAfresh(notes: Notes, turns: Turns): Promise<Traces> {
    const { tagRenames: tagsOnly } = await this.outlined();
    const redirectTargets = new Map<string, string>();
    for (const path of new Set(this.outsideRedirects.values())) {
      const note = notes.note(path, { exact: true });
      if (note.kind === 'present') redirectTargets.set(path, note.text);
      await turns.giveWay();
    }
    if (!this.traced || !isDeepStrictEqual(this.traced.redirectTargets, redirectTargets)) {
      const traces = turns.run(traceText(this.proposal, { tagsOnly, redirectTargets }));
      this.traced = { redirectTargets, traces };
    }
    return this.traced.traces;
  }
}
