import fs from 'node:fs';
import { ancestorsOf } from '#markdown';
import { isLeftAlone } from './stored-copy';

/** The kernel queues 16,384 events by default, and Node does not say when it dropped more. */
const FLOOD = 4096;
const QUIET_MS = 700;
/** A command that never stops writing has its work filed this often. */
const MAX_WAIT_MS = 10_000;
/** How often the whole copy is scanned if it cannot be watched. */
const POLL_MS = 2000;

/** Gathers the paths at or below which a copy has changed. Linux takes a watch for each folder. */
export class Watcher {
  private readonly recursive = process.platform !== 'linux';
  private readonly watches = new Map<string, fs.FSWatcher>();
  private paths = new Set<string>();
  private renames = new Map<string, string>();
  /** By its path, where each file that has appeared without being written seems to come from. */
  private readonly arrivals = new Map<string, string>();
  /** The path of the last event, if that was a file's coming or going. */
  private lastRenamed?: string;
  private firstAt = 0;
  private lastAt = 0;
  private takenAt = 0;
  private eventsThisTurn = 0;
  private hasFailed = false;

  constructor(private readonly onChange: () => void) {}

  /** To be called with the folder as the current one, before it is listed. */
  watch(folder: string): void {
    const { recursive } = this;
    if (this.watches.has(folder) || (recursive && folder !== '')) return;
    try {
      const watch = fs.watch('.', { persistent: false, recursive }, (type, name) =>
        this.onEvent(type, folder, name),
      );
      this.watches.set(
        folder,
        watch.on('error', () => this.add(folder)),
      );
    } catch {
      this.hasFailed = true;
    }
  }

  add(path: string): void {
    this.lastAt = performance.now();
    if (this.paths.size === 0) this.firstAt = this.lastAt;
    this.paths.add(path);
    this.onChange();
  }

  get hasChanges(): boolean {
    return this.paths.size > 0;
  }

  /** When the next scan is due, unless more changes come. */
  get scanAt(): number {
    if (this.hasChanges) return Math.min(this.lastAt + QUIET_MS, this.firstAt + MAX_WAIT_MS);
    return this.hasFailed ? this.takenAt + POLL_MS : Infinity;
  }

  /** A watch follows its folder through a rename, so the scan of these paths has to make new ones. */
  take(): { paths: Set<string>; renames: Map<string, string> } {
    const { paths, renames } = this;
    if (this.hasFailed) paths.add('');
    [this.paths, this.takenAt, this.hasFailed] = [new Set(), performance.now(), false];
    this.forget((folder) => ['', ...ancestorsOf(folder), folder].some((each) => paths.has(each)));
    this.renames = new Map();
    this.arrivals.clear();
    return { paths, renames };
  }

  close(): void {
    this.forget(() => true);
  }

  private onEvent(type: fs.WatchEventType, folder: string, name: string | null): void {
    if (this.eventsThisTurn++ === 0) setImmediate(() => (this.eventsThisTurn = 0));
    const path = folder ? `${folder}/${name}` : name;
    if (path && !this.recursive) this.traceRename(type, path);
    if (this.eventsThisTurn === FLOOD) this.add('');
    else if (!path || !name || name === '.') this.add(folder);
    else if (!/(^|\/)\./.test(path) && !isLeftAlone(path)) this.add(path);
  }

  /**
   * After `mv a b; sed -i … b`, only the events show that b was a. Linux reports a rename as two in
   * a row. So it does `rm a; echo > b`, but then b is written to before it is replaced.
   */
  private traceRename(type: fs.WatchEventType, path: string): void {
    const [previous, source] = [this.lastRenamed, this.arrivals.get(path)];
    this.lastRenamed = type === 'rename' ? path : undefined;
    this.arrivals.delete(path);
    if (type !== 'rename' || this.renames.has(path)) return;
    if (source !== undefined) this.renames.set(path, source);
    else if (previous !== undefined) this.arrivals.set(path, previous);
  }

  private forget(isChosen: (folder: string) => boolean): void {
    for (const [folder, watch] of this.watches) {
      if (!isChosen(folder)) continue;
      watch.close();
      this.watches.delete(folder);
    }
  }
}
