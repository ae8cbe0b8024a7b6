import type fs from 'node:fs';
import {
  type Attribution,
  type Change,
  isRefused,
  type Key,
  type Lock,
  noteNotFound,
  type Principal,
  type Proposal,
  type ProposalSummary,
  type Refused,
  sameLabel,
  type VaultFacts,
} from '#proposals';
import type { NoteFiles, NoteOnDisk } from './paths/note-files';
import type { ProposalFiles } from './proposals/proposal-files';
import type { IndexReader } from './search';
import type { StateFiles } from './state/state-files';

interface Sources {
  notes: NoteFiles;
  proposals: ProposalFiles;
  state: StateFiles;
  index: IndexReader;
}

type Query = 'search' | 'listNotes' | 'listTags' | 'links';
type ArgumentsOf<Name extends Query> = Parameters<IndexReader[Name]>[0];

/** The vault as one principal may see it, and so the one place that filters what it is told. */
export class VaultView implements VaultFacts {
  /** The agent whose proposals alone exist in this view. The person sees everyone's. */
  private readonly owner?: string;

  constructor(
    private readonly vault: Sources,
    principal: Principal,
  ) {
    this.owner = principal.kind === 'person' ? undefined : principal.label;
  }

  note(path: string): NoteOnDisk {
    return this.vault.notes.note(path);
  }

  destination(newPath: string, source: string): NoteOnDisk {
    return this.vault.notes.destination(newPath, source);
  }

  attribution(path: string, stats: fs.BigIntStats): Attribution | null {
    return this.vault.state.attribution(path, stats);
  }

  lockOn(path: string, now: number): Lock | null {
    return this.vault.state.lockOn(path, now);
  }

  key(label: string): Key | undefined {
    return this.owns(label) ? this.vault.state.key(label) : undefined;
  }

  proposal(id: string): Proposal | undefined {
    const proposal = this.vault.proposals.get(id);
    return proposal && this.owns(proposal.agentLabel) ? proposal : undefined;
  }

  pending(agentLabel = this.owner): readonly ProposalSummary[] {
    return agentLabel === undefined || this.owns(agentLabel)
      ? this.vault.proposals.pending(agentLabel)
      : [];
  }

  /** Like `pending`, but it also notices proposal files that were overwritten in place. */
  pendingAfresh(): readonly ProposalSummary[] {
    this.vault.proposals.recheck(this.owner);
    return this.pending();
  }

  pendingOn(path: string): ProposalSummary[] {
    return this.vault.proposals.pendingOn(path, this.owner);
  }

  identicalTo(change: Change, agentLabel: string): string | undefined {
    return this.owns(agentLabel) ? this.vault.proposals.identicalTo(change, agentLabel) : undefined;
  }

  nearNames(path: string): string[] {
    return this.vault.index.nearNames(path);
  }

  search(args: ArgumentsOf<'search'>): object {
    const folder = this.vault.notes.folder(args.folder ?? '') || undefined;
    return isRefused(folder) ? folder : this.vault.index.search({ ...args, folder });
  }

  listNotes(args: ArgumentsOf<'listNotes'>): object {
    const folder = this.vault.notes.folder(args.folder ?? '') || undefined;
    return isRefused(folder) ? folder : this.vault.index.listNotes({ ...args, folder });
  }

  listTags(args: ArgumentsOf<'listTags'>): object {
    return this.vault.index.listTags(args);
  }

  links(args: ArgumentsOf<'links'>): object | Refused {
    const found = this.vault.notes.locate(args.path);
    if ('error' in found) return { error: found.error };
    if (found.kind === 'absent') return noteNotFound(found.path, this);
    return this.vault.index.links({ ...args, path: found.path });
  }

  private owns(label: string): boolean {
    return this.owner === undefined || sameLabel(label, this.owner);
  }
}
