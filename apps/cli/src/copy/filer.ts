import { setTimeout as sleep } from 'node:timers/promises';
import { ancestorsOf } from '#markdown';
import { type CopyFiled, LIMITS } from '#proposals';
import { Failure } from '../exit-codes';
import { orIfDenied } from './copy-folder';
import { MAX_BATCH_BYTES, type Prepared, prepareEdit } from './edit';
import { type FileChange, findChanges } from './moves';
import { type Entry, type FileRecord, UNKNOWN_PROPOSALS } from './records';
import { type Differences, scan } from './scan';
import type { CopyServer } from './server';
import type { StoredCopy } from './stored-copy';
import type { Watcher } from './watcher';

const MAX_LISTED = 1000;
/** Time for the watcher to report what happened during a scan. */
const EVENT_DELAY_MS = 20;
/** Why a change to a `write` folder can fail: a save came first, or the vault's disk refused it. */
const NOT_APPLIED = new Set<string>([
  'contentDrifted',
  'sourceMissing',
  'targetAlreadyExists',
  'destinationOccupied',
  'invalidPath',
  'storageFailed',
]);

/** Sends the command's work from the copy to the server. */
export class Filer {
  /** The paths in this run's proposals, and those that it has changed at once. */
  readonly proposed = new Set<string>();
  readonly applied = new Set<string>();
  /** The paths whose records have changed. The server knows what they should hold now. */
  readonly filed = new Set<string>();
  /** The folders, with closing slashes, that the command has just taken a file out of. */
  readonly leftFolders = new Set<string>();
  /** When stale proposals are to be reconciled. */
  reconcileAt = Infinity;
  /**
   * Something other than the command may have changed the copy, or put an old one in its place.
   * So the next filing only proposes, even in `write` folders, and proposes no deletions.
   */
  isCopySuspect = false;
  /** The copy, or a part of it, has been found deleted or replaced. */
  wasReplaced = false;
  /** The changes that the server has refused, by `changeId`. A file that changes again gets a new id. */
  private refused = new Map<string, { change: FileChange; why: string }>();
  private obstacles = new Map<string, string>();
  private readonly setAside = new Map<string, string>();
  /** Paths that differ from their records. Each scan looks at them again. */
  private unfiled = new Set<string>();
  /** The latest paths in this run's proposal, by which the server finds it. */
  private runPaths: string[] = [];

  constructor(
    private readonly copy: StoredCopy,
    private readonly server: CopyServer,
    private readonly watcher: Watcher,
    private readonly reason?: string,
  ) {}

  /** False if the copy turns out to be emptied, and then nothing is filed. */
  async file({ isLast = false } = {}): Promise<boolean> {
    const { copy, watcher } = this;
    const { paths, renames } = watcher.take();
    this.unfiled = new Set([...this.unfiled, ...paths]);
    const differences = scan(copy, this.unfiled, (folder) => watcher.watch(folder));
    if (this.isCopySuspect) differences.gone = this.forgetMissing(differences);
    let changes = this.changesIn(differences, renames);
    const { goneFolders } = differences;
    this.obstacles = differences.obstacles;
    this.unfiled = new Set([...changes.flatMap(pathsOf), ...goneFolders, ...this.obstacles.keys()]);

    const arrivals = new Set(changes.map(({ to }) => to?.path));
    const isDelete = ({ from, to }: FileChange): boolean => !to && !arrivals.has(from?.path);
    if (changes.some(isDelete)) {
      await sleep(EVENT_DELAY_MS);
      if (!copy.isIntact() || this.isEmptied(changes.filter(isDelete), changes)) return false;
      // A file that moved during the scan may have been missed at both of its paths.
      const mayHaveMoved = watcher.hasChanges && !isLast;
      changes = changes.filter(
        (change) => !isDelete(change) || !(mayHaveMoved || this.isBlocked(change)),
      );
    }

    const ids = new Set(changes.map(changeId));
    this.refused = new Map([...this.refused].filter(([id]) => ids.has(id)));
    await this.sendAll(
      changes.filter((change) => !this.refused.has(changeId(change))),
      goneFolders,
    );
    copy.records.transaction(() =>
      goneFolders.forEach((folder) => copy.records.remove(`${folder}/`)),
    );
    this.isCopySuspect = false;
    return true;
  }

  get isReconcileDue(): boolean {
    return performance.now() >= this.reconcileAt;
  }

  /** Has the key's stale proposals carried over to the person's saves. */
  reconcile(): Promise<void> {
    return this.send([], []);
  }

  /** Call it when the key's rules have changed. */
  forgetRefusals(): void {
    for (const { change } of this.refused.values())
      pathsOf(change).forEach((path) => this.watcher.add(path));
    this.refused.clear();
  }

  /** A delete that cannot be proposed holds no work, so the file may come back. */
  undoRefusedDeletes(): void {
    for (const { change } of this.refused.values()) {
      if (!change.from || change.to) continue;
      this.copy.records.remove(change.from.path);
      this.filed.add(change.from.path);
    }
  }

  notProposed(): { path: string; why: string }[] {
    const refused = [...this.refused.values()].map(
      ({ change, why }) => [pathsOf(change).at(-1) ?? '', why] as const,
    );
    return [...new Map([...refused, ...this.obstacles, ...this.setAside])]
      .map(([path, why]) => ({ path, why }))
      .sort((a, b) => a.path.localeCompare(b.path));
  }

  /** Drops the records of the files that are gone, so they are fetched again. Gives those that only moved. */
  private forgetMissing({ changed, gone }: Differences): Entry[] {
    const { records } = this.copy;
    const moved = new Set(changed.map(({ identity }) => identity));
    const missing = gone.filter(({ identity }) => !moved.has(identity));
    records.transaction(() => missing.forEach(({ path }) => records.remove(path)));
    for (const { path } of missing) this.filed.add(path);
    this.wasReplaced ||= missing.length > 0;
    return gone.filter(({ identity }) => moved.has(identity));
  }

  private changesIn(differences: Differences, renames: Map<string, string>): FileChange[] {
    const { folder, records } = this.copy;
    return findChanges(differences, {
      textBefore: (path) => records.get(path)?.seen,
      textNow: (path) =>
        orIfDenied(() => folder.read(path, LIMITS.noteBytes)?.bytes.toString(), undefined),
      renames,
    });
  }

  /**
   * Whether every file is gone. A vault's only note or folder can still be deleted, and all its
   * notes merged into a new one.
   */
  private isEmptied(deletes: FileChange[], changes: FileChange[]): boolean {
    const growth = changes.reduce(
      (sum, { from, to }) => sum + (to?.size ?? 0) - (from?.size ?? 0),
      0,
    );
    if (growth >= 0 && changes.length > deletes.length) return false;
    const tops = new Set(deletes.map(({ from }) => from?.path.split('/', 1)[0]));
    return tops.size > 1 && this.copy.records.countFiles() === deletes.length;
  }

  /** Whether a symlink, or a folder that cannot be read, stands where the deleted file was. */
  private isBlocked({ from }: FileChange): boolean {
    const path = from?.path ?? '';
    return ['', ...ancestorsOf(path), path].some((each) => this.obstacles.has(each));
  }

  private async sendAll(changes: FileChange[], goneFolders: string[]): Promise<void> {
    let [batch, bytes]: [Prepared[], number] = [[], 0];
    for (const change of changes) {
      const prepared = prepareEdit(this.copy, change);
      if (typeof prepared === 'string') this.refuse(change, prepared);
      if (typeof prepared !== 'object') continue;
      const { size } = prepared;
      if (batch.length === LIMITS.changesetFiles || bytes + size > MAX_BATCH_BYTES) {
        await this.send(batch, []);
        [batch, bytes] = [[], 0];
      }
      batch.push(prepared);
      bytes += size;
    }
    if (batch.length > 0 || goneFolders.length > 0) await this.send(batch, goneFolders);
  }

  /** A batch that is too large for one proposal is halved, until only the file at fault stays behind. */
  private async send(
    batch: Prepared[],
    goneFolders: string[],
    onlyPropose = this.isCopySuspect,
  ): Promise<void> {
    const { runPaths, reason } = this;
    const edits = batch.map(({ edit }) => edit);
    const folders = goneFolders.toSorted((a, b) => a.length - b.length).slice(0, MAX_LISTED);
    try {
      this.record(
        batch,
        await this.server.file({ edits, goneFolders: folders, runPaths, reason, onlyPropose }),
      );
    } catch (fault) {
      if (!(fault instanceof Failure)) throw fault;
      const { code, message } = fault.problem;
      const [first, second] = batch;
      if (code === 'tooLarge' && first && !second) return this.refuse(first.change, message);
      if (code === 'tooLarge' && second) {
        await this.send(batch.slice(0, batch.length >> 1), []);
        return this.send(batch.slice(batch.length >> 1), goneFolders);
      }
      // What could not be applied at once can still be proposed.
      if (onlyPropose || !NOT_APPLIED.has(code)) throw fault;
      await this.send(batch, goneFolders, true);
    }
  }

  private record(batch: Prepared[], { results, waitMs = Infinity }: CopyFiled): void {
    this.reconcileAt = performance.now() + waitMs;
    const { records } = this.copy;
    const taken: FileChange[] = [];
    const written: FileRecord[] = [];
    const proposed: string[] = [];
    for (const [at, result] of results.entries()) {
      const { change, record } = batch[at] as Prepared;
      const path = pathsOf(change).at(-1) ?? '';
      if (result.outcome === 'applied') {
        this.applied.add(path);
        if (record) written.push({ ...record, originPath: path, origin: undefined });
      } else if (result.outcome === 'proposed') {
        this.proposed.add(path);
        proposed.push(path);
        if (change.from && change.from.path !== change.to?.path)
          for (const folder of ancestorsOf(change.from.path)) this.leftFolders.add(`${folder}/`);
        if (result.isInRun) this.runPaths.push(path);
        if (record) written.push(record);
      } else if (!result.isHidden) {
        this.refuse(change, result.why);
        continue;
      } else if (change.to) {
        const why = `${result.why} The command's version is kept as ${this.copy.setAside(path)}.`;
        this.setAside.set(path, why);
      }
      taken.push(change);
    }
    this.runPaths = [...new Set(this.runPaths.reverse())].slice(0, MAX_LISTED).reverse();
    records.transaction(() => {
      for (const { from } of taken) if (from) records.remove(from.path);
      for (const record of written) records.put(record);
      if (taken.length > 0) records.setFact('pending', UNKNOWN_PROPOSALS);
      if (proposed.length > 0)
        records.setProposals([...records.proposals(), { id: UNKNOWN_PROPOSALS, paths: proposed }]);
    });
    for (const path of taken.flatMap(pathsOf)) this.filed.add(path);
  }

  private refuse(change: FileChange, why: string): void {
    this.refused.set(changeId(change), { change, why });
  }
}

function pathsOf({ from, to }: FileChange): string[] {
  return [from?.path, to?.path].filter((path) => path !== undefined);
}

function changeId({ from, to }: FileChange): string {
  return JSON.stringify([from?.path, to?.path, to?.identity, to?.size, to?.modified]);
}
