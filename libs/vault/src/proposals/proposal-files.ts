import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import {
  LIMITS,
  parseProposal,
  type Proposal,
  PROPOSAL_ID,
  type ProposalSummary,
} from '#proposals';
import { decodeLarge } from '../large-json';
import type { Layout } from '../layout';
import { errorCode, readBytes, statsOf, unlessMissing } from '../read-file';
import { Catalogue } from './catalogue';

/** Two texts and the call's arguments, with every character escaped in six. No changeset is larger. */
const FILE_BYTES = 12 * LIMITS.noteBytes + LIMITS.requestBytes;
/** Listing a large folder again may take one part in this many of the time. */
const SCAN_SHARE = 50;
/** A scan of fewer files is cheap enough never to be put off. */
const FEW_FILES = 30;
/** Beyond these, an overwritten file shows once the person's list or a command reads it. */
const RECHECKED_FILES = 1000;
/** A folder changed this recently may change again without getting a later time. */
const TIMESTAMP_GRAIN_MS = 2000;

/**
 * The pending proposals. `get` always reads the file. Lists come from a catalogue in memory,
 * which follows the folder: at once for what Lettuce itself did, as told through `notice`, and
 * within moments for files that another program added or removed.
 */
export class ProposalFiles {
  private readonly catalogue = new Catalogue();
  /** The files that are no proposals, by name, each with its size and time when it was read. */
  private readonly unparsable = new Map<string, string>();
  private readonly unread = new Set<string>();
  private scannedFolder?: string;
  private nextScanAt = 0;

  constructor(private readonly layout: Layout) {}

  get(id: string): Proposal | undefined {
    return PROPOSAL_ID.test(id) ? this.load(`${id}.json`) : undefined;
  }

  /** This proposal's file may have come, gone or changed. */
  notice(id: string): void {
    this.unread.delete(id);
    try {
      if (this.stampOf(`${id}.json`) !== this.catalogue.stampOf(id)) this.get(id);
    } catch {
      // The next list looks at the whole folder, and fails there if the fault lasts.
      this.scannedFolder = undefined;
      this.nextScanAt = 0;
    }
  }

  /** Like `notice`, but the file is read only once a list needs it. */
  noticeLater(id: string): void {
    this.unread.add(id);
  }

  /** For the worker, which has just written this proposal's file and need not read it back. */
  noticeFiled(proposal: Proposal): void {
    const stamp = this.stampOf(`${proposal.id}.json`);
    if (stamp) this.catalogue.add(proposal, stamp);
  }

  /** Notices files that were overwritten in place, which the folder's time does not show. */
  recheck(agentLabel?: string): void {
    for (const { id } of this.pending(agentLabel).slice(0, RECHECKED_FILES)) this.notice(id);
  }

  summary(id: string): ProposalSummary | undefined {
    this.notice(id);
    return this.catalogue.summary(id);
  }

  /** The size of its file, or 0 if there is none. */
  bytes(id: string): number {
    return parseInt(this.stampOf(`${id}.json`) ?? '0');
  }

  /** Oldest first; every agent's if none is named. */
  pending(agentLabel?: string): readonly ProposalSummary[] {
    return this.current().pending(agentLabel);
  }

  /** The time of the newest proposal before `limit`, without looking at the folder again. */
  newestBefore(limit: number): number {
    const known = this.catalogue.pending();
    const newest = known.findLast(({ timestamp }) => Date.parse(timestamp) < limit);
    return newest ? Date.parse(newest.timestamp) : 0;
  }

  /** The names of the files that are not proposals. */
  unreadable(): string[] {
    this.recheck();
    return [...this.unparsable.keys()].sort();
  }

  /** The catalogue, brought up to date with the folder. */
  current(): Catalogue {
    for (const id of this.unread) this.notice(id);
    const started = performance.now();
    if (started < this.nextScanAt) return this.catalogue;
    const stats = statsOf(this.layout.proposals);
    const folder = `${stats?.ino}:${stats?.ctimeNs}`;
    // A file that could not be parsed may have been caught halfway through being copied in.
    if (folder === this.scannedFolder && this.unparsable.size === 0) return this.catalogue;

    // File managers leave hidden files of their own, such as .DS_Store.
    const all = unlessMissing(() => fs.readdirSync(this.layout.proposals)) ?? [];
    const names = new Set(all.filter((name) => !name.startsWith('.')));
    this.catalogue.retain((id) => names.delete(`${id}.json`));
    const spent = performance.now() - started;
    for (const name of new Set([...names, ...this.unparsable.keys()])) {
      if (this.stampOf(name) !== this.unparsable.get(name)) this.load(name);
    }
    const settled = Date.now() - Number(stats?.ctimeMs ?? 0) > TIMESTAMP_GRAIN_MS;
    this.scannedFolder = settled ? folder : undefined;
    const isLarge = this.catalogue.pending().length > FEW_FILES;
    this.nextScanAt = isLarge ? performance.now() + Math.min(spent * SCAN_SHARE, 1000) : 0;
    return this.catalogue;
  }

  private load(name: string): Proposal | undefined {
    const stamp = this.stampOf(name);
    const id = name.endsWith('.json') ? name.slice(0, -'.json'.length) : '';
    const proposal = stamp && PROPOSAL_ID.test(id) ? this.read(id) : undefined;
    this.unparsable.delete(name);
    if (proposal && stamp) this.catalogue.add(proposal, stamp);
    else this.catalogue.remove(id);
    if (!proposal && stamp) this.unparsable.set(name, stamp);
    return proposal;
  }

  private read(id: string): Proposal | undefined {
    try {
      const reading = readBytes(this.layout.proposal(id), FILE_BYTES);
      const isText = reading.kind === 'bytes' && isUtf8(reading.bytes);
      return isText ? parseProposal(decodeLarge(reading.bytes), id) : undefined;
    } catch (error) {
      if (errorCode(error) === 'EACCES') return undefined;
      throw error;
    }
  }

  /** The file's size, and then its time. */
  private stampOf(name: string): string | undefined {
    const stats = statsOf(`${this.layout.proposals}/${name}`);
    return stats && `${stats.size}:${stats.ctimeNs}`;
  }
}
