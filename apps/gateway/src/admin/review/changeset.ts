import { isDeepStrictEqual } from 'node:util';
import {
  type Change,
  type ChangeDetail,
  type Changeset,
  type ChangesetDetail,
  type Inspector,
  inspectorOf,
  isAttachment,
  type LinkReport,
  type ListedChange,
  type ListedProposal,
  type Notes,
  type Outline,
  outlineOf,
  outsideRedirectsOf,
  type Proposal,
  summarize,
  type TextTrace,
  traceText,
} from '#proposals';
import { freshnessOf } from './note';
import { TimeSlicer } from './time-slicer';
import { unifiedDiff } from './unified-diff';

type Traces = Map<Change, TextTrace>;
/** The part of the answer that needs no index, lock or other proposal. */
type OwnDetail = Omit<ChangesetDetail, keyof LinkReport | 'overlaps' | 'revealedTo' | 'lock'>;

/** One changeset under review. What follows from its texts is kept; the disk is read every time. */
export class ChangesetReview {
  private readonly inspect: Inspector;
  private outline?: Promise<Outline>;
  private traced?: { redirectTargets: Map<string, string>; traces: Promise<Traces> };

  constructor(readonly proposal: Proposal & Changeset) {
    this.inspect = inspectorOf(proposal);
  }

  async row(notes: Notes, slicer: TimeSlicer): Promise<ListedProposal> {
    const { summary, inFolders, inRoot, deletes } = await this.outlined();
    let staleReason = null;
    for (const change of this.proposal.changes) {
      staleReason = freshnessOf(this.inspect(change, notes)).staleReason;
      if (staleReason) break;
      await slicer.yieldIfDue();
    }
    return { ...summarize(this.proposal), staleReason, summary, inFolders, inRoot, deletes };
  }

  async detail(notes: Notes, slicer: TimeSlicer): Promise<OwnDetail> {
    const { proposal } = this;
    const { summary, tagRenames } = await this.outlined();
    const traces = await this.refreshTraces(notes, slicer);
    const changes: ListedChange[] = [];
    for (const change of proposal.changes) {
      const { operation, path, newPath } = change;
      const { staleReason, missingTarget } = freshnessOf(this.inspect(change, notes));
      const kind = isAttachment(change)
        ? { size: change.size }
        : { lines: traces.get(change)?.lines, linksOnly: change.linksOnly };
      const tagOnly = tagRenames.has(change) || undefined;
      changes.push({ operation, path, newPath, staleReason, missingTarget, ...kind, tagOnly });
      await slicer.yieldIfDue();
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

  async change(notes: Notes, change: Change): Promise<ChangeDetail> {
    const traces = await (this.traced?.traces ?? this.refreshTraces(notes, new TimeSlicer()));
    const { leaving, arriving } = traces.get(change) ?? {};
    const diff = isAttachment(change) ? '' : unifiedDiff(change);
    return { ...change, ...freshnessOf(this.inspect(change, notes)), diff, leaving, arriving };
  }

  private outlined(): Promise<Outline> {
    return (this.outline ??= new TimeSlicer().run(outlineOf(this.proposal)));
  }

  /** Text is not lost if the note that takes over the links has it, and that note can change. */
  private async refreshTraces(notes: Notes, slicer: TimeSlicer): Promise<Traces> {
    const { tagRenames: tagsOnly } = await this.outlined();
    const redirectTargets = new Map<string, string>();
    for (const path of new Set(outsideRedirectsOf(this.proposal).values())) {
      const note = notes.note(path, { exact: true });
      if (note.kind === 'present') redirectTargets.set(path, note.text);
      await slicer.yieldIfDue();
    }
    if (!this.traced || !isDeepStrictEqual(this.traced.redirectTargets, redirectTargets)) {
      const traces = slicer.run(traceText(this.proposal, { tagsOnly, redirectTargets }));
      this.traced = { redirectTargets, traces };
    }
    return this.traced.traces;
  }
}
