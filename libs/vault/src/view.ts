import type fs from 'node:fs';
import {
  type Attribution,
  type Effect,
  IndexNeeded,
  type Lookup,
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
import type { Listings } from './paths/locate';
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

/**
 * The vault as one principal may see it, and so the one place that filters what it is told. It
 * remembers folders' listings, so make a new one for each command or request.
 */
export class VaultView implements VaultFacts {
  /** The agent whose proposals alone exist in this view. The person sees everyone's. */
  private readonly owner?: string;
  private readonly listings: Listings = new Map();

  constructor(
    private readonly vault: Sources,
    principal: Principal,
    /** If true, facts that need every link or tag throw `IndexNeeded`. */
    private readonly indexMayLag: boolean,
  ) {
    this.owner = principal.kind === 'person' ? undefined : principal.label;
  }

  note(path: string, lookup?: Lookup): NoteOnDisk {
    return this.vault.notes.note(path, { ...lookup, listings: this.listings });
  }

  folder(path: string, vacated?: ReadonlySet<string>): string | Refused {
    return this.vault.notes.folder(path, { vacated, listings: this.listings });
  }

  filesIn(folder: string, max: number): string[] | undefined {
    return this.vault.notes.filesIn(folder, max);
  }

  changedAt(path: string): number {
    return this.vault.notes.changedAt(path);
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

  pendingBytes(): number {
    return this.vault.proposals.pendingBytes(this.owner);
  }

  pendingOn(path: string): ProposalSummary[] {
    return this.vault.proposals.pendingOn(path, this.owner);
  }

  identicalTo(effect: Effect, agentLabel: string): string | undefined {
    return this.owns(agentLabel) ? this.vault.proposals.identicalTo(effect, agentLabel) : undefined;
  }

  nearNames(path: string): string[] {
    return this.vault.index.nearNames(path);
  }

  filesNamed(key: string): string[] {
    return this.wholeIndex().filesNamed(key);
  }

  notesTagged(tag: string): string[] {
    return this.wholeIndex().notesTagged(tag);
  }

  arrivals(text: string, since: number): string[] {
    return this.wholeIndex().arrivals(text, since);
  }

  search(args: ArgumentsOf<'search'>): object {
    const folder = this.folder(args.folder ?? '') || undefined;
    return isRefused(folder) ? folder : this.vault.index.search({ ...args, folder });
  }

  listNotes(args: ArgumentsOf<'listNotes'>): object {
    const folder = this.folder(args.folder ?? '') || undefined;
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

  private wholeIndex(): IndexReader {
    if (this.indexMayLag) throw new IndexNeeded();
    return this.vault.index;
  }

  private owns(label: string): boolean {
    return this.owner === undefined || sameLabel(label, this.owner);
  }
}
