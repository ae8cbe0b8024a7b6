import fs from 'node:fs';
import { foldName } from '#markdown';
import {
  type Actor,
  type Announcement,
  type Attribution,
  fromStored,
  type Key,
  type Lock,
  type OAuthClient,
  RESOLUTIONS,
  sameLabel,
  type StateEvent,
  type StoredProposal,
} from '#proposals';
import { jsonLine, type Layout, type Vault } from '#vault';
import { type Disk, makeFolders, replaceDurably } from '../disk/disk';
import { indexFault } from '../disk/storage-fault';
import type { LogEntry } from '../event-log/log-entry';
import type { HidingChange } from '../hiding/hiding';
import type { Indexer } from '../indexing/local-indexer';
import { isVisible } from '../indexing/sweep';
import type { Staging } from '../write-path/staging';
import { BATCH_SIZE, type Clock } from '../write-path/task-queue';

/**
 * Puts events into Lettuce's own files, and announces them. Proposal files and attribution are
 * synced later, and until then the log stands for them. Keys, clients and locks are synced at once:
 * a gateway trusts them before any worker has recovered, so a revoked key must never come back.
 */
export class Projections {
  /** False at start-up and after a failed sync: the files may read well and yet not be on the disk. */
  isTrusted = false;
  /** Resolves once a search shows every change so far. */
  indexed: Promise<unknown> = Promise.resolve();
  /** By id: proposal files that have been written, and wait in the staging folder. */
  private readonly prepared = new Map<string, string>();

  constructor(
    private readonly vault: Vault,
    private readonly disk: Disk,
    private readonly clock: Clock,
    private readonly indexer: Indexer,
    private readonly staging: Staging,
    private readonly announce: (announcements: Announcement[], actor?: Actor) => void,
  ) {}

  /** Does what could fail before the events are logged, so that a full disk is a plain refusal. */
  prepare(events: readonly StateEvent[]): void {
    if (announcementsOf(events).length === 0) return;
    makeFolders(this.disk, this.vault.layout.proposals);
    fs.accessSync(this.vault.layout.proposals, fs.constants.W_OK);
    for (const event of events) if (event.type === 'proposalFiled') this.stage(event.proposal);
  }

  discardPrepared(): void {
    const files = [...this.prepared.values()];
    this.prepared.clear();
    for (const file of files) this.disk.remove(file);
  }

  async apply(events: readonly StateEvent[]): Promise<void> {
    for (const event of events) {
      if (event.type === 'pathsShown')
        await this.changeHiding([{ label: event.label, show: event.paths }]);
      else if (event.type === 'pathsKeptHidden')
        await this.changeHiding([{ label: event.label, keep: event.paths }]);
      else this.project(event);
    }
    // Any update makes the indexer follow the keys, so a folder is remembered from the answer on.
    if (events.some(({ type }) => type === 'keyCreated' || type === 'keyChanged')) {
      await this.indexer.update([]);
    }
    const announcements = [...announcementsOf(events), ...events.flatMap(keyAnnouncements)];
    if (announcements.length > 0) this.announce(announcements, events[0]?.actor);
  }

  /** Writes a finished entry's unsynced files again, but no proposal that the log goes on to resolve. */
  rewrite(entry: LogEntry, log: readonly LogEntry[]): Promise<void> {
    // An undo files a proposal that an earlier entry has resolved.
    const later = log.slice(log.indexOf(entry));
    const isResolved = (id: string): boolean =>
      later.some(({ changes }) => changes.some((event) => 'id' in event && event.id === id));
    const unsynced = entry.changes.filter((event) => {
      if (event.type === 'proposalFiled') return !isResolved(event.proposal.id);
      return unsyncedFiles(event, this.vault.layout).length > 0;
    });
    return this.apply(unsynced);
  }

  /** Syncs the entries' proposal files and attribution together, so that the log can be erased. */
  async sync(entries: readonly LogEntry[]): Promise<void> {
    const unsynced = entries.filter(({ isSynced }) => !isSynced || !this.isTrusted);
    const events = unsynced.flatMap(({ changes }) => changes);
    const left = [...new Set(events.flatMap((event) => unsyncedFiles(event, this.vault.layout)))];
    try {
      while (left.length > 0) {
        await Promise.all(left.splice(-BATCH_SIZE).map((file) => this.disk.syncInBackground(file)));
      }
    } catch (fault) {
      this.isTrusted = false;
      throw fault;
    }
    for (const entry of entries) entry.isSynced = true;
  }

  async changeHiding(changes: readonly HidingChange[]): Promise<void> {
    for (const change of changes) await this.indexer.changeHiding(change).catch(indexFault);
  }

  /** Has the index read these files again, on its own thread, and then announces them. */
  reindex(files: readonly string[]): void {
    const paths = files.filter(isVisible);
    if (paths.length === 0) return;
    const announcements = paths.map((path) => ({ type: 'noteChanged', path }) as const);
    // The indexer works in order, so the last update is the one to wait for.
    this.indexed = this.indexer.update(paths).then(() => this.announce(announcements));
  }

  private project(event: Exclude<StateEvent, { type: 'pathsShown' | 'pathsKeptHidden' }>): void {
    if ('key' in event) return this.setKey(event.key.label, event.key);
    switch (event.type) {
      case 'proposalFiled':
        return this.file(event.proposal);
      case 'proposalAccepted':
      case 'proposalRejected':
      case 'proposalWithdrawn':
      case 'proposalReissued':
        this.disk.remove(this.vault.layout.proposal(event.id));
        return this.vault.proposals.notice(event.id);
      case 'noteAttributed':
        return this.setAttribution(event.path, event.attribution);
      case 'noteLocked':
        return this.setLock(event.path, event.lock);
      case 'noteUnlocked':
        return this.setLock(event.path, null);
      case 'keyRevoked':
        return this.setKey(event.label, null);
      case 'clientApproved':
        return this.setClient(event.client);
      default:
        throw new Error(`Unknown event ${(event satisfies never as StateEvent).type}.`);
    }
  }

  private stage(proposal: StoredProposal): string {
    const staged = this.staging.temporaryFile();
    this.prepared.set(proposal.id, staged);
    this.disk.write(staged, jsonLine(proposal, 2));
    return staged;
  }

  private file(proposal: StoredProposal): void {
    const file = this.vault.layout.proposal(proposal.id);
    makeFolders(this.disk, this.vault.layout.proposals);
    this.disk.rename(this.prepared.get(proposal.id) ?? this.stage(proposal), file);
    this.prepared.delete(proposal.id);
    this.vault.proposals.noticeFiled(fromStored(proposal));
  }

  private setKey(label: string, key: Key | null): void {
    const { state, layout } = this.vault;
    const others = state.keys().filter((other) => !sameLabel(other.label, label));
    const keys = key ? [...others, key] : others;
    keys.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
    this.store(layout.keys, { keys });
  }

  private setClient(client: OAuthClient): void {
    const { state, layout } = this.vault;
    const others = state.oauthClients().filter(({ id }) => id !== client.id);
    this.store(layout.oauthClients, { clients: [...others, client] });
  }

  private setLock(path: string, lock: Lock | null): void {
    const { state, layout } = this.vault;
    const others = state
      .locks(this.clock.now())
      .filter((other) => foldName(other.path) !== foldName(path));
    this.store(layout.softLocks, { locks: lock ? [...others, { path, ...lock }] : others });
  }

  private store(file: string, content: object): void {
    replaceDurably(this.disk, file, `${JSON.stringify(content, null, 2)}\n`);
  }

  /** The file is written in place: a torn one reads as no attribution until the log is replayed. */
  private setAttribution(path: string, attribution: Attribution | null): void {
    const file = this.vault.layout.attribution(path);
    if (!attribution) return this.disk.remove(file);
    makeFolders(this.disk, this.vault.layout.attributions);
    this.disk.write(file, `${JSON.stringify(attribution)}\n`);
  }
}

/** The files and folders that projecting the event leaves unsynced. */
function unsyncedFiles(event: StateEvent, layout: Layout): string[] {
  if (event.type === 'proposalFiled') return [layout.proposal(event.proposal.id), layout.proposals];
  if ('id' in event) return [layout.proposals];
  // A removal needs no sync: attribution that came back would fit only the note that it describes.
  const isAttributed = event.type === 'noteAttributed' && event.attribution;
  return isAttributed ? [layout.attribution(event.path), layout.attributions] : [];
}

type AboutProposal = Extract<Announcement, { id: string }>;

export function announcementsOf(events: readonly StateEvent[]): AboutProposal[] {
  return events.flatMap((event): AboutProposal[] => {
    if (event.type === 'proposalFiled') {
      return [{ type: event.type, id: event.proposal.id, path: event.proposal.path }];
    }
    if (!('id' in event && 'path' in event)) return [];
    const { type, id, path } = event;
    return [{ type: 'proposalResolved', id, path, outcome: RESOLUTIONS[type] }];
  });
}

function keyAnnouncements(event: StateEvent): Announcement[] {
  if (event.type === 'keyChanged') return [{ type: 'keyChanged', label: event.key.label }];
  return event.type === 'keyRevoked' ? [{ type: 'keyChanged', label: event.label }] : [];
}
