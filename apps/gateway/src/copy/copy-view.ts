import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { ancestorsOf, isWithin } from '#markdown';
import {
  type CopyFile,
  type CopyFiles,
  type CopyListing,
  type CopyQuery,
  Overlay,
  type OverlayFile,
  sizeOf,
  textOrFingerprint,
  type Work,
} from '#proposals';
import { digestOf, plainStatsOf, stampOf, type VaultView } from '#vault';

const FOLDER = 'folder';
const MAX_ANSWER_BYTES = 8 * 1024 * 1024;
const NO_LINKS = { filesNamed: () => [], filesLinkingTo: () => [] };

type Entries = Map<string, string | null>;

/** What a working copy is to hold: the vault as the key sees it, with its pending proposals applied. */
export class CopyView {
  private readonly isIncomplete = !this.view.index.isReady();
  private readonly overlay: Overlay;

  constructor(
    private readonly view: VaultView,
    private readonly root: string,
    private readonly query: CopyQuery,
  ) {
    const asked = query.paths && !query.withPending ? new Set(query.paths) : undefined;
    this.overlay = new Overlay(view, this.isIncomplete ? NO_LINKS : view.index, asked);
  }

  /** A full listing checks only paths against the key's rules. `read` checks each file's bytes too. */
  *list(): Work<CopyListing> {
    const { overlay, query, isIncomplete } = this;
    const entries: Entries = query.paths ? new Map<string, null>() : yield* this.everything();
    const paths = [...new Set([...(query.paths ?? []), ...overlay.paths()])];
    const changed: string[] = [];
    for (const path of paths) {
      const pending = overlay.at(path);
      if (pending !== undefined) changed.push(path);
      entries.set(path, this.file(path, pending)?.version ?? null);
      yield;
    }
    // A folder is added only for a file in it, since its name alone may be hidden.
    for (const folder of new Set(paths.flatMap(ancestorsOf))) {
      if (!this.hasFolder(folder)) entries.set(`${folder}/`, null);
    }
    for (const path of paths) {
      if (entries.get(path)) for (const each of ancestorsOf(path)) entries.set(`${each}/`, FOLDER);
    }
    const { pending, isStale } = overlay;
    return { entries: [...entries], changed, pending, isStale, isIncomplete };
  }

  *read(): Work<CopyFiles> {
    const files: CopyFiles['files'] = [];
    let bytes = 0;
    for (const path of this.query.paths ?? []) {
      const file = this.file(path, this.overlay.at(path));
      files.push(file);
      bytes += (file?.seen.length ?? 0) + (file?.origin?.length ?? 0) + (file?.base64?.length ?? 0);
      if (bytes > MAX_ANSWER_BYTES) break;
      yield;
    }
    return { files };
  }

  private *everything(): Work<Entries> {
    const entries: Entries = new Map();
    const folders = yield* this.view.files.foldersBelow('');
    for (const folder of ['', ...folders.map(({ path }) => path)]) {
      const prefix = folder && `${folder}/`;
      if (folder && !this.isGone(folder)) entries.set(prefix, FOLDER);
      for (const name of this.namesIn(folder)) {
        const stats = this.view.access.canSee(prefix + name) && this.statsOf(prefix + name);
        if (stats && stats.isFile()) entries.set(prefix + name, versionOf(stats));
        yield;
      }
    }
    return entries;
  }

  private hasFolder(folder: string): boolean {
    return !this.isGone(folder) && this.view.files.existingFolder(folder) === folder;
  }

  private isGone(folder: string): boolean {
    return this.overlay.goneFolders.some((gone) => isWithin(folder, gone));
  }

  private file(path: string, pending: OverlayFile | null | undefined): CopyFile | null {
    if (pending === undefined) return this.inVault(path);
    return pending && this.pendingFile(path, pending);
  }

  private pendingFile(path: string, { content, origin }: OverlayFile): CopyFile | null {
    if (content.kind === 'unread') {
      const moved = origin && this.inVault(origin.path);
      return moved ? { ...moved, path } : null;
    }
    const seen = textOrFingerprint(content);
    const before = origin && textOrFingerprint(origin.content);
    return {
      path,
      version: [seen, origin?.path, before].map((each) => digestOf(each ?? '')).join(''),
      isNote: content.kind === 'text',
      seen,
      originPath: origin?.path,
      origin: before === seen ? undefined : before,
      size: sizeOf(content),
      base64: content.kind === 'bytes' ? content.bytes.toString('base64') : undefined,
    };
  }

  private inVault(path: string): CopyFile | null {
    // Taken before the file is read, so that a save in between makes the version old, never current.
    const stats = this.view.access.canSee(path) && this.statsOf(path);
    if (!stats) return null;
    const found = this.view.files.note(path, { exact: true });
    if (found.kind !== 'present' && found.kind !== 'unreadable') return null;
    if (!found.file || found.path !== path) return null;
    const isNote = found.kind === 'present';
    const seen = isNote ? found.text : textOrFingerprint({ kind: 'unread', ...found.file });
    return { path, version: versionOf(stats), isNote, seen, originPath: path, ...found.file };
  }

  /** A folder that cannot be read is empty in the copy. */
  private namesIn(folder: string): string[] {
    try {
      return fs.readdirSync(`${this.root}/${folder}`).filter((name) => !name.startsWith('.'));
    } catch {
      return [];
    }
  }

  private statsOf(path: string): fs.Stats | undefined {
    try {
      return plainStatsOf(`${this.root}/${path}`);
    } catch {
      return undefined;
    }
  }
}

/** A file that was saved just now could change again and keep its stamp, so it gets a random version. */
function versionOf(stats: fs.Stats): string {
  const { size, modified, changed, inode, settled } = stampOf(stats);
  return settled ? `${size} ${modified} ${changed} ${inode}` : randomUUID();
}
