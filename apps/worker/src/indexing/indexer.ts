import fs from 'node:fs';
import { nameKey, type FilesNamed, type Move } from '#markdown';
import { filesNamedIn, indexFileOf } from '#vault';
import { type Affected, affectedBy } from './affected';
import { isDamaged } from './integrity';
import { Store, TAMPERED, discard } from './store';
import { Upkeep } from './upkeep';

const HEARTBEAT_MS = 1000;
const BUSY_MS = 100;
const MAX_PROBLEMS = 20;

interface Options {
  root: string;
  stateDir: string;
  vaultIsPresent: () => boolean;
  onOutsideChange: (path: string) => void;
}

class VaultAway extends Error {
  override message = 'The vault folder is not there.';
}

/** The index's life: opened, set aside while the vault is away, and rebuilt after any fault. */
export class Indexer {
  private readonly file: string;
  private upkeep?: Upkeep;
  /** The files as they were last known in full, while the index is not ready. */
  private namesSetAside?: Map<string, string[]>;
  private vaultIdentity?: string;
  private fault?: { message: string; count: number; retryAt: number };
  private heartbeat?: NodeJS.Timeout;
  private checking?: Promise<void>;
  private nextPollAt = 0;
  private busyUntil = 0;
  private closed = false;

  constructor(private readonly options: Options) {
    this.file = indexFileOf(options.stateDir);
  }

  start(): void {
    this.heartbeat ??= setInterval(() => this.beat(), HEARTBEAT_MS).unref();
    setImmediate(() => this.beat());
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    await this.checking;
    if (this.upkeep) this.attempt((upkeep) => upkeep.finish());
    this.closed = true;
    await this.setAside(new Error('The index was closed.'));
  }

  status(): { state: 'building' | 'ready'; done: number; total: number; problems: string[] } {
    const { upkeep, fault } = this;
    const files = [...(upkeep?.survey.passedOver ?? []), ...(upkeep?.store.faults ?? [])];
    const problems = files.slice(0, MAX_PROBLEMS).map(([path, why]) => `${path || '.'} ${why}.`);
    if (files.length > MAX_PROBLEMS) {
      problems.push(`${files.length - MAX_PROBLEMS} more files could not be indexed.`);
    }
    if (upkeep?.watcher.failure) {
      problems.unshift(
        `The vault cannot be watched (${upkeep.watcher.failure}), so other programs' changes ` +
          'show late. On Linux, raise fs.inotify.max_user_watches and max_user_instances.',
      );
    }
    if (fault && !upkeep?.ready) problems.unshift(`The index is being rebuilt: ${fault.message}`);
    if (!upkeep?.ready)
      return { state: 'building', done: 0, total: 0, ...upkeep?.progress, problems };
    const total = upkeep.store.stamps.size;
    return { state: 'ready', done: total, total, problems };
  }

  /** Background work takes less of the time during a command, and while another may follow. */
  givingWayTo<Answer>(command: Promise<Answer>): Promise<Answer> {
    this.busyUntil = Infinity;
    return command.finally(() => (this.busyUntil = performance.now() + BUSY_MS));
  }

  /** Reads these files again, now. A fault is never the caller's: the index is rebuilt instead. */
  update(paths: readonly string[]): void {
    this.attempt((upkeep) => upkeep.update(paths));
  }

  /** Makes the index match the disk as it is now, whatever the watcher has reported. */
  async catchUp(): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.open().catchUp();
      } catch (error) {
        // Damage that this very sweep came upon is mended by the next.
        if (tries === 3 || this.closed || error instanceof VaultAway) throw error;
      }
    }
  }

  /** Outlasts a fault of the index, so that a move that is under way can finish its rewrites. */
  readonly filesNamed: FilesNamed = (key) => {
    try {
      return this.ask(({ store }) => filesNamedIn(store.db, key));
    } catch (error) {
      if (!this.namesSetAside) throw error;
      return this.namesSetAside.get(key) ?? [];
    }
  };

  affectedByMove(move: Move): Affected {
    return this.ask(({ survey }) => affectedBy(survey, move));
  }

  /** Checks the whole index in the background, and rebuilds it if it is missing or damaged. */
  repair(): void {
    this.attempt((upkeep) => this.check(upkeep));
  }

  private check(upkeep: Upkeep): void {
    this.checking ??= isDamaged(this.file).then((damaged) => {
      this.checking = undefined;
      if (damaged && this.upkeep === upkeep) this.fail(new Error('Its file was damaged.'));
    });
  }

  private beat(): void {
    if (this.upkeep?.ready) this.namesSetAside = undefined;
    this.attempt((upkeep) => {
      if (!upkeep.watcher.failure || !upkeep.ready || Date.now() < this.nextPollAt) return;
      // A second for every 5,000 files keeps sweeping to a few hundredths of one core.
      this.nextPollAt = Date.now() + Math.max(2000, upkeep.store.stamps.size / 5);
      upkeep.report('');
    });
  }

  /** An incomplete answer here would break links, so there is none. */
  private ask<Answer>(query: (upkeep: Upkeep) => Answer): Answer {
    if (!this.upkeep?.ready) throw new Error('The index is not ready.');
    try {
      return query(this.upkeep);
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  private attempt(work: (upkeep: Upkeep) => void): void {
    if (this.closed || (!this.upkeep && Date.now() < (this.fault?.retryAt ?? 0))) return;
    try {
      work(this.open());
    } catch (error) {
      if (this.upkeep) this.fail(error);
    }
  }

  /** The index as it should be open now. Whatever throws here has been dealt with. */
  private open(): Upkeep {
    if (this.closed) throw new Error('The index was closed.');
    try {
      const identity = this.identifyVault();
      if (this.upkeep && !this.upkeep.store.isUntouched()) this.fail(new Error(TAMPERED));
      if (identity !== this.vaultIdentity) void this.setAside(new Error('The vault was replaced.'));
      if (this.upkeep) return this.upkeep;
      this.vaultIdentity = identity;
      const root = this.realRoot();
      const store = new Store(this.file);
      this.upkeep = new Upkeep({
        store,
        root,
        confirmVault: () => {
          if (this.identifyVault() !== identity) throw new VaultAway();
        },
        isBusy: () => performance.now() < this.busyUntil,
        isInCommand: () => this.busyUntil === Infinity,
        onChange: this.options.onOutsideChange,
        onFault: (error) => this.fail(error),
      });
      if (!store.isNew) this.check(this.upkeep);
      return this.upkeep;
    } catch (error) {
      this.fail(error);
      throw error;
    }
  }

  private realRoot(): string {
    return fs.realpathSync.native(this.options.root);
  }

  private identifyVault(): string {
    try {
      const { dev, ino } = fs.statSync(this.options.root);
      if (this.options.vaultIsPresent()) return `${dev}:${ino}`;
    } catch (cause) {
      throw new VaultAway(undefined, { cause });
    }
    throw new VaultAway();
  }

  /** A stale index would give wrong answers and keep old text, so it goes at once. */
  private fail(error: unknown): void {
    void this.setAside(error);
    if (error instanceof VaultAway) return;
    const isAgain = Date.now() < (this.fault?.retryAt ?? 0) + 60_000;
    const count = isAgain ? (this.fault?.count ?? 0) + 1 : 1;
    const retryAt = Date.now() + Math.min(5000, Math.max(0, count - 3) * 1000);
    this.fault = { message: (error as Error).message, count, retryAt };
    try {
      discard(this.file);
    } catch {
      // The next attempt to open it says why.
    }
  }

  private setAside(cause: unknown): Promise<void> | undefined {
    const { upkeep } = this;
    this.upkeep = undefined;
    if (upkeep?.ready && !this.closed) this.namesSetAside = byName(upkeep.store.stamps.keys());
    return upkeep?.close(cause);
  }
}

function byName(paths: Iterable<string>): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const path of paths) {
    const key = nameKey(path);
    if (!names.get(key)?.push(path)) names.set(key, [path]);
  }
  return names;
}
