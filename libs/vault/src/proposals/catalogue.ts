import { foldName } from '#markdown';
import {
  type Change,
  foldLabel,
  positionAfter,
  type Proposal,
  type ProposalSummary,
  sameLabel,
  summarize,
} from '#proposals';

const EVERYONE = '*';

/** Summaries of proposals, kept oldest first in one list for all, one an agent and one a path. */
export class Catalogue {
  private readonly entries = new Map<string, { summary: ProposalSummary; afterLength?: number }>();
  private readonly lists = new Map<string, ProposalSummary[]>();

  has(id: string): boolean {
    return this.entries.has(id);
  }

  add(proposal: Proposal): void {
    if (this.entries.has(proposal.id)) return;
    const summary = summarize(proposal);
    this.entries.set(summary.id, { summary, afterLength: proposal.after?.length });
    for (const name of listsOf(summary)) {
      const list = this.lists.get(name) ?? [];
      list.splice(positionAfter(list, summary), 0, summary);
      this.lists.set(name, list);
    }
  }

  remove(id: string): void {
    const summary = this.entries.get(id)?.summary;
    if (!summary) return;
    this.entries.delete(id);
    for (const name of listsOf(summary)) {
      const list = this.lists.get(name) ?? [];
      list.splice(positionAfter(list, summary) - 1, 1);
      if (list.length === 0) this.lists.delete(name);
    }
  }

  retain(keep: (id: string) => boolean): void {
    for (const id of this.entries.keys()) if (!keep(id)) this.remove(id);
  }

  /** The catalogue's own list: copy it before reading proposals, which may change it. */
  pending(agentLabel?: string): readonly ProposalSummary[] {
    return this.lists.get(agentLabel === undefined ? EVERYONE : agentList(agentLabel)) ?? [];
  }

  pendingOn(path: string, agentLabel?: string): ProposalSummary[] {
    return (this.lists.get(pathList(path)) ?? []).filter(
      (summary) => agentLabel === undefined || sameLabel(summary.agentLabel, agentLabel),
    );
  }

  /** False if that proposal is sure to differ, which saves reading its file. */
  mayEqual(id: string, change: Change): boolean {
    return this.entries.get(id)?.afterLength === change.after?.length;
  }
}

function listsOf({ agentLabel, path, newPath }: ProposalSummary): Set<string> {
  return new Set([EVERYONE, agentList(agentLabel), pathList(path), pathList(newPath ?? path)]);
}

function agentList(label: string): string {
  return `agent ${foldLabel(label)}`;
}

function pathList(path: string): string {
  return `path ${foldName(path)}`;
}
