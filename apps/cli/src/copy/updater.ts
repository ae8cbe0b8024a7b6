import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { asBytes, type CopyFile, type CopyListing, LIMITS, textOrFingerprint } from '#proposals';
import { attempt } from '../attempt';
import { errorCode, orIfDenied } from './copy-folder';
import { Placer, type Placing } from './placer';
import type { Progress } from './progress';
import { NO_STAMP, stampOf, UNKNOWN_PROPOSALS } from './records';
import { deleteRepositories, findRepositories } from './repositories';
import type { CopyServer } from './server';
import { isLeftAlone, type StoredCopy } from './stored-copy';

const FILES_PER_READ = 1000;
const CLONES_PER_BATCH = 200;
/** Time for a request to leave, before writing files holds up the event loop. */
const SEND_MS = 3;
/** For more paths than this, it is cheaper to list everything. */
const MAX_NAMED = 5000;

/** Brings the person's saves and decisions from the server to the copy. */
export class Updater {
  readonly placer = new Placer(this.copy);
  /** The paths with pending content. They change when the proposals do, with no save being announced. */
  private changed = new Set<string>();
  /** The paths that were left as they are, since the command had changed them. */
  private left: string[] = [];

  constructor(
    private readonly copy: StoredCopy,
    private readonly server: CopyServer,
    private readonly vault: string,
    /** Folders that the next update keeps even if they are empty, since the command may be in them. */
    private readonly spared = new Set<string>(),
  ) {}

  get hasLeftFiles(): boolean {
    return this.left.length > 0;
  }

  /** Without `paths` it compares the whole copy, as it must after it has failed. */
  async update(paths?: Iterable<string>, progress?: Progress): Promise<CopyListing> {
    const { records } = this.copy;
    const { listing, isPartial } = await this.list(paths && [...new Set([...paths, ...this.left])]);
    const wanted = new Map(listing.entries.filter(([path]) => !isLeftAlone(path)));
    const held = isPartial
      ? [...wanted.keys()].flatMap((path) => this.entriesFor(path, wanted.get(path)))
      : records.at('');
    const versions = new Map(held.map(({ path, version }) => [path, version]));
    const leaving = [...versions.keys()].filter((path) => !wanted.get(path));
    const coming = [...wanted].filter(
      ([path, version]) => version && version !== versions.get(path),
    );
    const leavingFiles = leaving.filter((path) => !isFolder(path));
    const comingFiles = coming.map(([path]) => path).filter((path) => !isFolder(path));

    const resolved = resolvedPaths(records.proposals(), listing.pending);
    const atRisk = [...leavingFiles, ...comingFiles.filter((path) => resolved.has(path))];
    await this.deleteRepositoriesIfTextGoes(atRisk, comingFiles);
    records.setProposals(listing.pending);

    if (idsIn(listing) !== records.fact('pending')) records.setFact('pending', UNKNOWN_PROPOSALS);
    for (const path of listing.changed) this.changed.add(path);
    const left = this.placer.place(leavingFiles.map((path) => ({ path })));
    this.updateFolders(
      leaving.filter(isFolder),
      coming.filter(([path]) => isFolder(path)),
    );
    this.left = [...left, ...(await this.fetch(comingFiles, progress))];
    records.setFact('pending', idsIn(listing));
    return listing;
  }

  /**
   * A text goes unless one of the coming files has it, as after an accept or a rename. A note that
   * was moved into a hidden folder cannot be told from one that was deleted.
   */
  private async deleteRepositoriesIfTextGoes(atRisk: string[], coming: string[]): Promise<void> {
    const { folder, records } = this.copy;
    if (atRisk.length === 0 || findRepositories(folder).length === 0) return;
    const going = new Set(atRisk.flatMap((path) => records.get(path)?.seen || []));
    for (let done = 0; done < coming.length && going.size > 0;) {
      const { files } = await this.server.read(coming.slice(done, done + FILES_PER_READ));
      for (const file of files) {
        if (file && !going.delete(file.seen)) going.delete(this.fingerprintAsProposed(file));
      }
      done += files.length;
    }
    if (going.size > 0) deleteRepositories(folder);
  }

  /** A pending attachment is known by its bytes, and one in the vault by its size and time. */
  private fingerprintAsProposed({ isNote, size, originPath }: CopyFile): string {
    if (isNote || !originPath || size > LIMITS.attachmentBytes) return '';
    const bytes = attempt(() => fs.readFileSync(join(this.vault, originPath)));
    return (bytes && textOrFingerprint(asBytes(bytes))) ?? '';
  }

  /** While the same proposals are pending, only the named paths can have changed. */
  private async list(named?: string[]): Promise<{ listing: CopyListing; isPartial: boolean }> {
    const held = this.copy.records.fact('pending');
    if (named && named.length <= MAX_NAMED && held !== UNKNOWN_PROPOSALS) {
      const listing = await this.server.list({ paths: named });
      if (idsIn(listing) === held) return { listing, isPartial: true };
    }
    const paths = named && [...new Set([...named, ...this.changed])];
    const isPartial = paths !== undefined && paths.length <= MAX_NAMED;
    const listing = await this.server.list(isPartial ? { paths, withPending: true } : {});
    this.changed.clear();
    return { listing, isPartial };
  }

  /** A folder that goes takes the empty folders in it along. */
  private entriesFor(
    path: string,
    version: string | null = null,
  ): { path: string; version: string }[] {
    const { records } = this.copy;
    if (isFolder(path) && version === null)
      return records.at(path.slice(0, -1)).filter((entry) => isFolder(entry.path));
    const record = records.get(path);
    return record ? [record] : [];
  }

  private updateFolders(leaving: string[], coming: [string, string | null][]): void {
    const { folder, records } = this.copy;
    records.transaction(() => {
      for (const path of leaving) {
        const isSpared = this.spared.has(path);
        if (!isSpared) folder.removeIfEmpty(path.slice(0, -1));
        if (isSpared || !orIfDenied(() => folder.stat(path.slice(0, -1))?.isDirectory(), true))
          records.remove(path);
      }
      for (const [path, version] of coming) {
        const isThere = orIfDenied(() => folder.makeFolder(path.slice(0, -1)), false);
        if (isThere) records.put({ path, version: version ?? '', ...NO_STAMP });
      }
    });
    this.spared.clear();
  }

  /** Gives the paths that were left as they are. */
  private async fetch(paths: string[], progress?: Progress): Promise<string[]> {
    const left: string[] = [];
    const clones: CopyFile[] = [];
    const read = (from: number): Promise<(CopyFile | null)[]> => {
      const some = paths.slice(from, from + FILES_PER_READ);
      return some.length > 0
        ? this.server.read(some).then(({ files }) => files)
        : Promise.resolve([]);
    };
    for (let done = 0, files = await read(0); files.length > 0;) {
      const asked = paths.slice(done, done + files.length);
      done += files.length;
      // The server reads the next files while these are written.
      const batch = files;
      const [next] = await Promise.all([
        read(done),
        sleep(SEND_MS).then(() => left.push(...this.write(asked, batch, clones))),
      ]);
      asked.forEach((path, at) => {
        const file = batch[at];
        if (file && isProposed(file)) this.changed.add(path);
      });
      progress?.('notes', done, paths.length);
      files = next;
    }
    return [...left, ...(await this.cloneAll(clones, progress))];
  }

  /** Attachments that have to come from the vault are added to `clones` instead. */
  private write(paths: string[], files: (CopyFile | null)[], clones: CopyFile[]): string[] {
    const { records } = this.copy;
    const placings: Placing[] = [];
    const proposed = new Set(records.proposals().flatMap((each) => each.paths));
    records.transaction(() => {
      for (const [at, path] of paths.entries()) {
        const [file, old] = [files[at], records.get(path)];
        // A reject can come between the listing and this reading.
        const isRejected = proposed.has(path) && !(file && isProposed(file));
        if (isRejected && old && old.seen !== file?.seen) deleteRepositories(this.copy.folder);
        if (!file) {
          if (old) placings.push({ path });
        } else if (old?.seen === file.seen && old.isNote === file.isNote) {
          // This holds even if the command has changed the file again, since it did so to this content.
          records.put({
            ...old,
            version: file.version,
            originPath: file.originPath,
            origin: file.origin,
          });
        } else if (file.isNote || file.base64 !== undefined) {
          const staged = this.placer.newFile();
          fs.writeFileSync(
            staged,
            file.isNote ? file.seen : Buffer.from(file.base64 ?? '', 'base64'),
          );
          placings.push(this.placing(file, staged, old?.modified));
        } else clones.push(file);
      }
    });
    return this.placer.place(placings);
  }

  private async cloneAll(files: CopyFile[], progress?: Progress): Promise<string[]> {
    const total = files.reduce((sum, { size }) => sum + size, 0);
    const left: string[] = [];
    let done = 0;
    for (let from = 0; from < files.length; from += CLONES_PER_BATCH) {
      const placings: Placing[] = [];
      for (const file of files.slice(from, from + CLONES_PER_BATCH)) {
        progress?.('attachments', done, total);
        const staged = await this.clone(file);
        if (staged) placings.push(this.placing(file, staged));
        else left.push(file.path);
        done += file.size;
      }
      left.push(...this.placer.place(placings));
    }
    return left;
  }

  /** Undefined if the vault's file cannot be read, or is no longer the one that the key may see. */
  private async clone({ originPath = '', seen }: CopyFile): Promise<string | undefined> {
    const [source, staged] = [join(this.vault, originPath), this.placer.newFile()];
    try {
      // The file system shares the bytes if it can, and otherwise they are copied.
      await fs.promises.copyFile(source, staged, fs.constants.COPYFILE_FICLONE);
      const { size, mtime } = fs.lstatSync(source, { bigint: true });
      const fingerprint = textOrFingerprint({
        kind: 'unread',
        size: Number(size),
        modified: mtime.toISOString(),
      });
      if (fingerprint === seen) return staged;
    } catch (fault) {
      if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(errorCode(fault))) throw fault;
    }
    fs.rmSync(staged, { force: true });
    return undefined;
  }

  /**
   * The file gets the vault's time, so that the command can tell which notes are recent. But its time
   * never goes back, since a client tells by it that a file has changed since it was read.
   */
  private placing(file: CopyFile, staged: string, oldTime = -Infinity): Placing {
    const inVault = Date.parse(file.modified ?? '');
    const time = new Date(inVault > oldTime ? inVault : Date.now());
    fs.utimesSync(staged, time, time);
    return {
      path: file.path,
      staged: { file: staged, record: { ...file, ...stampOf(fs.lstatSync(staged)) } },
    };
  }
}

/** Whether a proposal gives the file its content or its path. */
function isProposed({ path, originPath, modified }: CopyFile): boolean {
  return !modified || originPath !== path;
}

function isFolder(path: string): boolean {
  return path.endsWith('/');
}

/** The paths of the proposals that have gone, unless a new one has them, as after a reconcile. */
function resolvedPaths(earlier: CopyListing['pending'], now: CopyListing['pending']): Set<string> {
  const pathsOnlyIn = (these: typeof now, others: typeof now): string[] => {
    const ids = new Set(others.map(({ id }) => id));
    return these.filter(({ id }) => !ids.has(id)).flatMap(({ paths }) => paths);
  };
  const carriedOver = new Set(pathsOnlyIn(now, earlier));
  return new Set(pathsOnlyIn(earlier, now).filter((path) => !carriedOver.has(path)));
}

function idsIn({ pending }: CopyListing): string {
  return pending.map(({ id }) => id).join(' ');
}
