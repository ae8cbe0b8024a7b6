import fs from 'node:fs';
import {
  type Change,
  LIMITS,
  parseProposal,
  type Proposal,
  PROPOSAL_ID,
  type ProposalSummary,
  sameChange,
} from '#proposals';
import type { Layout } from '../layout';
import { errorCode, isMissing, readFile, statsOf } from '../read-file';
import { Catalogue } from './catalogue';

/** Two texts and the call's arguments, with every character escaped in six. */
const FILE_BYTES = 12 * LIMITS.noteBytes + LIMITS.requestBytes;
/** Listing a large folder again may take one part in this many of the time. */
const SCAN_SHARE = 50;
/** A scan of fewer files is cheap enough never to be put off. */
const FEW_FILES = 200;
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
  private unparsable = new Map<string, string>();
  private scannedFolder?: string;
  private nextScanAt = 0;

  constructor(private readonly layout: Layout) {}

  get(id: string): Proposal | undefined {
    const proposal = PROPOSAL_ID.test(id) ? this.read(id) : undefined;
    if (proposal) this.catalogue.add(proposal);
    else this.catalogue.remove(id);
    return proposal;
  }

  /** This proposal has just been filed or resolved. */
  notice(id: string): void {
    if (!this.catalogue.has(id)) this.get(id);
    else if (!statsOf(this.layout.proposal(id))) this.catalogue.remove(id);
  }

  /** Oldest first; every agent's if none is named. */
  pending(agentLabel?: string): readonly ProposalSummary[] {
    return this.current().pending(agentLabel);
  }

  /** Those that change the note at `path` or move one there, oldest first. */
  pendingOn(path: string, agentLabel?: string): ProposalSummary[] {
    return this.current().pendingOn(path, agentLabel);
  }

  identicalTo(change: Change, agentLabel: string): string | undefined {
    return this.pendingOn(change.path, agentLabel).find(({ id }) => {
      const candidate = this.catalogue.mayEqual(id, change) && this.get(id);
      return candidate && sameChange(candidate, change);
    })?.id;
  }

  /** The names of the files that are not proposals. */
  unreadable(): string[] {
    this.current();
    return [...this.unparsable.keys()].sort();
  }

  private read(id: string): Proposal | undefined {
    try {
      const reading = readFile(this.layout.proposal(id), FILE_BYTES);
      return reading.kind === 'text' ? parseProposal(reading.text, id) : undefined;
    } catch (error) {
      if (errorCode(error) === 'EACCES') return undefined;
      throw error;
    }
  }

  private current(): Catalogue {
    const started = performance.now();
    if (started < this.nextScanAt) return this.catalogue;
    const stats = statsOf(this.layout.proposals);
    const folder = `${stats?.ino}:${stats?.ctimeNs}`;
    // A file that could not be parsed may have been caught halfway through being copied in.
    if (folder === this.scannedFolder && this.unparsable.size === 0) return this.catalogue;

    const names = new Set(this.names());
    this.catalogue.retain((id) => names.delete(`${id}.json`));
    const spent = performance.now() - started;
    this.admit(names);
    const settled = Date.now() - Number(stats?.ctimeMs ?? 0) > TIMESTAMP_GRAIN_MS;
    this.scannedFolder = settled ? folder : undefined;
    const isLarge = this.catalogue.pending().length > FEW_FILES;
    this.nextScanAt = isLarge ? performance.now() + Math.min(spent * SCAN_SHARE, 1000) : 0;
    return this.catalogue;
  }

  /** Reads the files that the catalogue lacks, but for those that still cannot be proposals. */
  private admit(names: Iterable<string>): void {
    const known = this.unparsable;
    this.unparsable = new Map();
    for (const name of names) {
      const stats = statsOf(`${this.layout.proposals}/${name}`);
      if (!stats) continue;
      const stamp = `${stats.size}:${stats.ctimeNs}`;
      const mayParse = name.endsWith('.json') && known.get(name) !== stamp;
      if (!mayParse || !this.get(name.slice(0, -'.json'.length))) this.unparsable.set(name, stamp);
    }
  }

  private names(): string[] {
    try {
      // File managers leave hidden files of their own, such as .DS_Store.
      return fs.readdirSync(this.layout.proposals).filter((name) => !name.startsWith('.'));
    } catch (error) {
      if (isMissing(error)) return [];
      throw error;
    }
  }
}
