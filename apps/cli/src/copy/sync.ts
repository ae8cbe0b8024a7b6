import { setTimeout as sleep } from 'node:timers/promises';
import { Access, type Announcement, type CopyListing } from '#proposals';
import { attempt } from '../attempt';
import { Failure, type Problem } from '../exit-codes';
import { orIfDenied } from './copy-folder';
import { Filer } from './filer';
import { explainFault, REPLACED, SUSPENDED } from './problems';
import type { Progress } from './progress';
import { deleteRepositories } from './repositories';
import type { CopyServer } from './server';
import type { StoredCopy } from './stored-copy';
import { removeAllButWork } from './tidy';
import { Updater } from './updater';
import { Watcher } from './watcher';

/** Announcements that come close together are handled in one step. */
const MIN_PAUSE_MS = 100;
const RETRY_MS = 1000;
/** The whole copy is compared now and then, since an announcement can be lost. */
const RECHECK = { minMs: 60_000, maxMs: 1_800_000, shareOfTime: 0.001 };
/** How long the end of a run waits for a server that is away, or for a save to end. */
const LAST_WAIT_MS = 3000;

/** Keeps a copy and the server in step, in both directions, one step at a time. */
export class Sync {
  private readonly watcher = new Watcher(() => this.wake());
  readonly filer = new Filer(this.copy, this.server, this.watcher, this.job.reason);
  private readonly updater = new Updater(
    this.copy,
    this.server,
    this.job.vault,
    this.filer.leftFolders,
  );
  /** What the server last said is pending. Undefined until the copy has been filled. */
  pending?: CopyListing['pending'];
  /** The paths to ask the server for. Undefined if nothing has changed there. */
  private outdated?: Set<string>;
  private updateAllAt = 0;
  private mustFile = false;
  private mustCheckKey = false;
  /** What the key could see and do when it was last checked, as JSON. */
  private lastAccess?: string;
  private isSuspended = false;
  private isStopping = false;
  private running?: Promise<void>;
  private wake = (): void => {};

  constructor(
    private readonly copy: StoredCopy,
    private readonly server: CopyServer,
    private readonly job: { vault: string; reason?: string },
  ) {}

  /** Files what an earlier run has left, fills the copy, and goes on in the background. */
  async start(progress: Progress): Promise<void> {
    this.fileAll();
    const problem = await this.step(false, progress);
    if (problem && (this.isSuspended || !this.pending)) throw new Failure(problem);
    // The person may have saved a note of a pending proposal since the last run.
    if (this.filer.isReconcileDue) await this.tryStep(false);
    // A scan would find the folders that were just made, but too late to see the first renames.
    const { folder, records } = this.copy;
    for (const path of records.folders())
      orIfDenied(() => folder.within(path, () => this.watcher.watch(path)), undefined);
    this.running = this.keepInStep();
  }

  /** Files the rest. Gives the problem that kept it from doing so, if there is one. */
  async finish(): Promise<Problem | undefined> {
    this.isStopping = true;
    this.wake();
    await this.running;
    const end = performance.now() + LAST_WAIT_MS;
    if (this.pending?.length) this.filer.reconcileAt = 0;
    for (;;) {
      this.fileAll();
      this.mustCheckKey = true;
      const problem = await this.tryStep(true);
      const isAway =
        problem && ['noServer', 'unavailable', 'outcomeUnknown'].includes(problem.code);
      const waitMs = isAway ? RETRY_MS : this.filer.reconcileAt - performance.now();
      if ((problem && !isAway) || performance.now() + waitMs > end) return problem;
      await sleep(Math.max(0, waitMs));
    }
  }

  close(): void {
    this.watcher.close();
    this.server.disconnect();
  }

  private fileAll(): void {
    this.watcher.add('');
    this.mustFile = true;
  }

  private async keepInStep(): Promise<void> {
    let notBefore = 0;
    while (!this.isStopping) {
      const waitMs = Math.max(notBefore, this.nextStepAt) - performance.now();
      if (waitMs > 0) {
        await this.sleepUnlessWoken(waitMs);
        continue;
      }
      const problem = await this.tryStep(false);
      // A revoked key sees nothing. If this fails, the end of the run tries again and reports it.
      if (problem?.code === 'keyNotFound')
        return void attempt(() => removeAllButWork(this.copy, this.updater.placer));
      notBefore = performance.now() + (problem ? RETRY_MS : MIN_PAUSE_MS);
    }
  }

  private get nextStepAt(): number {
    const { watcher, filer, updater, server } = this;
    const hasWork = this.mustFile || this.mustCheckKey || this.outdated || updater.placer.isBusy;
    if (hasWork || !server.isFollowing) return 0;
    return Math.min(watcher.scanAt, filer.reconcileAt, this.updateAllAt);
  }

  private sleepUnlessWoken(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  private async tryStep(isLast: boolean): Promise<Problem | undefined> {
    const problem = await this.step(isLast).catch((fault) => explainFault(fault, this.copy.home));
    if (problem) this.mustCheckKey = true;
    if (problem && ['noServer', 'unauthorized'].includes(problem.code)) this.server.disconnect();
    return problem;
  }

  /** Work that cannot be filed now does not keep saves out of the copy, so its problem is returned. */
  private async step(isLast: boolean, progress?: Progress): Promise<Problem | undefined> {
    const { filer, server, updater } = this;
    updater.placer.checkDisplaced({ isLast });
    if (!server.isFollowing) {
      await server.follow((announcement) => this.onAnnouncement(announcement));
      this.updateAllAt = 0;
    }
    if (this.mustCheckKey || performance.now() >= this.updateAllAt) await this.checkKey();

    const problem = this.isSuspended
      ? SUSPENDED
      : await this.file(isLast).catch((fault) => explainFault(fault, this.copy.home));
    if (isLast) filer.undoRefusedDeletes();
    if (isLast || filer.filed.size > 0)
      this.outdated = new Set([...(this.outdated ?? []), ...filer.filed]);
    filer.filed.clear();
    await this.update(progress);
    if (isLast) updater.placer.checkDisplaced({ isLast });
    return problem;
  }

  private async checkKey(): Promise<void> {
    this.mustCheckKey = false;
    const key = await this.server.currentKey();
    const { folder, records } = this.copy;
    const rules = JSON.stringify(key.rules);
    // A repository may hold notes of a newly hidden folder that are no longer in the copy.
    if (rules !== records.fact('rules') && key.rules.some(({ access }) => access === 'hidden'))
      deleteRepositories(folder);
    records.setFact('rules', rules);

    const access = JSON.stringify([key.mode, key.rules, key.stillHidden]);
    if (access === this.lastAccess) return;
    [this.lastAccess, this.updateAllAt] = [access, 0];
    this.isSuspended = new Access(key).mostWithin('') === 'hidden';
    this.filer.forgetRefusals();
  }

  private async file(isLast: boolean): Promise<undefined> {
    const { copy, filer, watcher } = this;
    this.mustFile ||= performance.now() >= watcher.scanAt;
    if (this.mustFile) {
      for (let tries = 1; !copy.isIntact() || !(await filer.file({ isLast })); tries++) {
        if (tries > 2) throw new Failure(REPLACED);
        filer.isCopySuspect = true;
        if (copy.adoptFolder()) filer.wasReplaced = true;
        watcher.add('');
        this.updateAllAt = 0;
      }
      this.mustFile = false;
      if (this.updater.hasLeftFiles) this.outdated ??= new Set();
    }
    if (filer.isReconcileDue) await filer.reconcile();
    return undefined;
  }

  private async update(progress?: Progress): Promise<void> {
    const { outdated, copy, filer, watcher } = this;
    const start = performance.now();
    const isWhole = start >= this.updateAllAt;
    if (!isWhole && !outdated) return;
    // Filling a copy that is still being deleted would make the new files look deleted too.
    if (!copy.isIntact()) return void (watcher.hasChanges || watcher.add(''));
    this.outdated = undefined;
    try {
      const listing = await this.updater.update(isWhole ? undefined : outdated, progress);
      const now = performance.now();
      const ms = now - start;
      const pauseMs = Math.min(RECHECK.maxMs, Math.max(RECHECK.minMs, ms / RECHECK.shareOfTime));
      if (isWhole) this.updateAllAt = now + pauseMs;
      if (listing.isIncomplete)
        this.updateAllAt = Math.min(this.updateAllAt, now + RETRY_MS + 2 * ms);
      if (listing.isStale && !this.isStopping) filer.reconcileAt = Math.min(filer.reconcileAt, now);
      this.pending = listing.pending;
    } catch (fault) {
      this.updateAllAt = 0;
      this.updater.placer.discardStaged();
      throw fault;
    }
  }

  /** Without an announcement, the server has stopped sending them. */
  private onAnnouncement(announcement?: Announcement): void {
    if (announcement?.type === 'keyChanged') this.mustCheckKey = true;
    else this.outdated ??= new Set();
    if (announcement?.type === 'noteChanged') this.outdated?.add(announcement.path);
    this.wake();
  }
}
