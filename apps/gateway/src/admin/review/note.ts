import {
  type ChangeDetail,
  type Inspection,
  inspectorOf,
  isRefused,
  type ListedProposal,
  type NoteChange,
  type Notes,
  type Proposal,
  type Refused,
  summarize,
} from '#proposals';
import { unifiedDiff } from './unified-diff';

type Freshness = Pick<ChangeDetail, 'staleReason' | 'current' | 'missingTarget'>;

/** A proposal on one note under review. It answers the same questions as a `ChangesetReview`. */
export class NoteReview {
  constructor(readonly proposal: Proposal & NoteChange) {}

  row(notes: Notes): ListedProposal {
    return { ...summarize(this.proposal), staleReason: this.freshness(notes).staleReason };
  }

  detail(notes: Notes): Proposal & NoteChange & Freshness & { files: number; diff: string } {
    const { proposal } = this;
    return { ...proposal, files: 1, ...this.freshness(notes), diff: unifiedDiff(proposal) };
  }

  change(notes: Notes): ChangeDetail {
    const { id, agentLabel, tool, timestamp, reason, ...change } = this.proposal;
    return { ...change, ...this.freshness(notes), diff: unifiedDiff(change) };
  }

  private freshness(notes: Notes): Freshness {
    return freshnessOf(inspectorOf(this.proposal)(this.proposal, notes));
  }
}

/** Whether a change is stale, as a preview: an accept looks again, in the worker. */
export function freshnessOf(inspection: Inspection | Refused): Freshness {
  // One unreadable note must not hide the whole list. Accepting it will name the cause.
  if (isRefused(inspection)) return { staleReason: null };
  const { staleReason, note, missingTarget } = inspection;
  const drifted = staleReason === 'contentDrifted' && note.kind === 'present';
  return { staleReason, current: drifted ? note.text : undefined, missingTarget };
}
