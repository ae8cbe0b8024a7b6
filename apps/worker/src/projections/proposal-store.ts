import fs from 'node:fs';
import type { Proposal } from '#proposals';
import { statsOf, type Vault } from '#vault';
import type { Disk } from '../disk/disk';
import { makeFolders } from '../disk/durable';
import type { Staging } from '../write-path/staging';

/** Writes and removes the files in `.lettuce/proposals`. */
export class ProposalStore {
  private readonly drafts = new Map<string, string>();

  constructor(
    private readonly vault: Vault,
    private readonly disk: Disk,
    private readonly staging: Staging,
  ) {}

  /** Throws if the folder cannot be changed. */
  checkWritable(): void {
    makeFolders(this.disk, this.vault.layout.proposals);
    fs.accessSync(this.vault.layout.proposals, fs.constants.W_OK);
  }

  /** Writes the file's bytes aside, where a full disk can still be a plain refusal. */
  draft(proposal: Proposal): string {
    const draft = this.drafts.get(proposal.id) ?? this.staging.file(this.staging.draftName());
    if (this.drafts.has(proposal.id)) return draft;
    this.drafts.set(proposal.id, draft);
    this.disk.write(draft, `${JSON.stringify(proposal, null, 2)}\n`);
    this.disk.sync(draft);
    return draft;
  }

  discardDrafts(): void {
    const drafts = [...this.drafts.values()];
    this.drafts.clear();
    for (const draft of drafts) this.disk.remove(draft);
  }

  file(proposal: Proposal): void {
    const file = this.vault.layout.proposal(proposal.id);
    if (!statsOf(file)) {
      makeFolders(this.disk, this.vault.layout.proposals);
      this.disk.rename(this.draft(proposal), file);
      this.drafts.delete(proposal.id);
    }
    this.vault.proposals.notice(proposal.id);
  }

  remove(id: string): void {
    this.disk.remove(this.vault.layout.proposal(id));
    this.vault.proposals.notice(id);
  }

  sync(): void {
    makeFolders(this.disk, this.vault.layout.proposals);
    this.disk.sync(this.vault.layout.proposals);
  }
}
