import { crc32 } from 'node:zlib';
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

interface Entry {
  summary: ProposalSummary;
  /** The file's size and time when it was read. */
  stamp: string;
  checksum: number;
}

/** Summaries of proposals, kept oldest first in one list for all, one an agent and one a path. */
export class Catalogue {
  private readonly entries = new Map<string, Entry>();
  private readonly lists = new Map<string, ProposalSummary[]>();

  summary(id: string): ProposalSummary | undefined {
    return this.entries.get(id)?.summary;
  }

  stampOf(id: string): string | undefined {
    return this.entries.get(id)?.stamp;
  }

  add(proposal: Proposal, stamp: string): void {
    if (this.stampOf(proposal.id) === stamp) return;
    this.remove(proposal.id);
    const summary = summarize(proposal);
    this.entries.set(summary.id, { summary, stamp, checksum: checksumOf(proposal) });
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

  /** The agent's proposals that may be this very change, which saves reading the others. */
  like(change: Change, agentLabel: string): ProposalSummary[] {
    const checksum = checksumOf(change);
    return this.pendingOn(change.path, agentLabel).filter(
      ({ id }) => this.entries.get(id)?.checksum === checksum,
    );
  }
}

function checksumOf({ newPath, after }: Change): number {
  return crc32(newPath ?? after ?? '');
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
