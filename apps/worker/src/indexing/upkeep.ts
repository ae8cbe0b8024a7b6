import { FINISHING_TOUCHES } from '#vault';
import { erase, oweMerge } from './erase';
import { FormerLinks } from './former-links';
import { Pacer, SHORT_SLICE_MS } from './pacer';
import { refresh } from './refresh';
import type { Store } from './store';
import { isVisible, sweep, type Progress, type Survey } from './sweep';
import { watch, type Watcher } from './watcher';

/** Lets a save finish, and its timestamp settle, before the file is read. */
const GATHER_MS = 50;
/** Changes that come close together are erased together. */
const ERASE_DELAY_MS = 700;

interface Options {
  store: Store;
  root: string;
  /** Throws if the vault has gone, before anything that was concluded from it is committed. */
  confirmVault: () => void;
  isBusy: () => boolean;
  isInCommand: () => boolean;
  onChange: (path: string) => void;
  /** The store is not to be used again. */
  onFault: (error: unknown) => void;
}

/** Keeps one open index current with one vault folder, in slices between the worker's commands. */
export class Upkeep {
  readonly store: Store;
  readonly watcher: Watcher;
  readonly survey: Survey;
  ready = false;
  progress: Progress = { done: 0, total: 0 };
  private wholeSweep?: Generator<void, void>;
  private partSweep?: Generator<void, void>;
  private erasing?: Generator<void, void>;
  /** Paths that the watcher has reported, with the time each is due. */
  private readonly reported = new Map<string, number>();
  private eraseAt = Infinity;
  private changed: string[] = [];
  private waiting: { resolve: () => void; reject: (error: unknown) => void }[] = [];
  private readonly pacer = new Pacer(
    (milliseconds) => this.slice(milliseconds),
    () => this.options.isBusy(),
  );
  private closed = false;

  constructor(private readonly options: Options) {
    const { store, root } = options;
    this.store = store;
    this.watcher = watch(root, (path) => this.report(path));
    this.survey = {
      store,
      root,
      passedOver: new Map(),
      formerLinks: new FormerLinks(store.db),
      onFolder: (folder) => this.watcher.cover(folder),
      onChange: (path) => (this.ready || !store.isNew) && this.changed.push(path),
    };
    void this.watcher.started.then(() => this.report('', 0));
  }

  /** Has a path, or with `''` the whole vault, looked at soon. */
  report(path: string, delay = GATHER_MS): void {
    if (!this.reported.has(path)) this.reported.set(path, performance.now() + delay);
    this.schedule();
  }

  update(paths: readonly string[]): void {
    const { store, root, confirmVault } = this.options;
    const refreshAll = (): void => {
      for (const path of paths.filter(isVisible)) {
        const stamp = store.stamps.get(path);
        if (stamp) stamp.settled = false;
        refresh(store, root, path);
        this.survey.formerLinks.forget(path);
      }
      confirmVault();
    };
    store.writing(() => store.db.transaction(refreshAll));
    this.schedule();
  }

  /** Starts the sweep over, as one under way may have passed a file that was saved since. */
  async catchUp(): Promise<void> {
    await this.watcher.started;
    if (this.closed) throw new Error('The index was closed.');
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      this.startWholeSweep();
      this.schedule();
    });
  }

  /** Erases what is left to erase, without a pause. */
  finish(): void {
    Array.from(this.erasing ?? []);
    Array.from(erase(this.store.db));
    this.store.checkpoint();
  }

  close(cause: unknown): Promise<void> {
    this.closed = true;
    this.pacer.cancel();
    for (const { reject } of this.waiting.splice(0)) reject(cause);
    this.store.close();
    return this.watcher.close();
  }

  private startWholeSweep(): void {
    this.reported.clear();
    this.progress = { done: 0, total: 0 };
    this.wholeSweep = sweep(this.survey, '', this.progress);
  }

  private schedule(): void {
    if (this.closed) return;
    const now = performance.now();
    if (this.store.hasRemains) this.eraseAt = Math.min(this.eraseAt, now + ERASE_DELAY_MS);
    const isBusy = this.wholeSweep ?? this.partSweep ?? this.erasing;
    const [firstDue = Infinity] = this.reported.values();
    if (this.waiting.length > 0) this.pacer.runNow();
    else this.pacer.runAt(isBusy ? now : Math.min(firstDue, this.eraseAt));
  }

  private slice(milliseconds: number): void {
    try {
      this.store.writing(() => {
        // A move that waits for a short sweep need not wait for erasing too.
        if (!(this.ready && this.waiting.length > 0)) this.eraseSome();
        // What the watcher reports during a long move is mostly that move, which indexes its own.
        const mustWait = this.options.isInCommand() && this.waiting.length === 0;
        const hasWork = this.wholeSweep ?? this.partSweep ?? this.reported.size > 0;
        if (hasWork && !mustWait) this.sweepSome(milliseconds);
      });
    } catch (error) {
      return this.options.onFault(error);
    }
    for (const path of this.changed.splice(0)) this.options.onChange(path);
    if (this.ready && !this.wholeSweep) for (const { resolve } of this.waiting.splice(0)) resolve();
    this.schedule();
  }

  private sweepSome(milliseconds: number): void {
    const { store, confirmVault } = this.options;
    const end = performance.now() + milliseconds;
    confirmVault();
    store.db.transaction(() => {
      while (this.sweepStep() && performance.now() < end);
      confirmVault();
    });
  }

  /** What the watcher reported goes first. Answers false when there is nothing to do yet. */
  private sweepStep(): boolean {
    if (!this.partSweep && this.reported.size > 0) {
      const [[path, due] = ['', Infinity]] = this.reported;
      if (due <= performance.now()) {
        this.reported.delete(path);
        if (path === '') this.startWholeSweep();
        else this.partSweep = sweep(this.survey, path);
      }
    }
    if (this.partSweep) {
      if (this.partSweep.next().done) this.partSweep = undefined;
      return true;
    }
    if (!this.wholeSweep?.next().done) return this.wholeSweep !== undefined;
    this.wholeSweep = undefined;
    if (!this.ready) this.becomeReady();
    return false;
  }

  private becomeReady(): void {
    this.store.db.exec(FINISHING_TOUCHES);
    this.store.setReady(true);
    this.ready = true;
    if (!this.store.isNew) return;
    // One segment is the quickest to search and to erase from.
    oweMerge(this.store.db);
    this.store.hasRemains = true;
  }

  private eraseSome(): void {
    const now = performance.now();
    if (!this.erasing && this.eraseAt <= now) {
      this.eraseAt = Infinity;
      this.store.hasRemains = false;
      this.erasing = erase(this.store.db);
    }
    while (this.erasing && performance.now() < now + SHORT_SLICE_MS) {
      if (!this.erasing.next().done) continue;
      this.erasing = undefined;
      if (!this.store.checkpoint()) this.store.hasRemains = true;
    }
  }
}
