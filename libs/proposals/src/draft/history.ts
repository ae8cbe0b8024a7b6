import {
  type AnchorChange,
  type ChangedAnchors,
  type HeadingRename,
  isMarkdown,
  linksIn,
  nameKey,
  type Outline,
  parseAnchors,
  relinkedOutline,
  type Relocation,
  remembering,
  resolveLink,
  rewriteLinks,
} from '#markdown';
import type { VaultFacts } from '../facts';
import { LIMITS } from '../limits';
import type { FileStats } from '../note-state';
import type { RepeatableArgs } from '../proposal';
import { isRefused } from '../refusal';
import { AnchorHistory } from './anchor-history';

/** One file of a draft. It stays the same object wherever the steps move it. */
export interface DraftFile {
  /** As it is on disk. A file that a step created has none. */
  origin?: { path: string; text: string | null; version?: string; file: FileStats };
  /** For an attachment that a step has written: its bytes now, and those on disk if it has any. */
  bytes?: { before?: Buffer; after: Buffer };
  /** Where it has been, oldest first. The path is null once it is deleted. */
  places: { time: number; path: string | null }[];
  /** Null for an attachment. Its links are right for the vault at `textTime`. */
  text: string | null;
  /** What `text` would be had no step edited it. */
  unedited: string | null;
  textTime: number;
  /** How many steps have edited the text, and the last one's arguments if it can be made again. */
  edits: number;
  args?: RepeatableArgs;
  /** Its folded tags. Left out until they are asked for. */
  tags?: string[];
  /** The file that takes its links, if it is deleted. */
  redirect?: DraftFile;
  /** A step gave the version of its whole text on disk, so the caller has read that. */
  isRead?: boolean;
  /** The first step in which `write_note` replaced its text on disk. */
  replacedAtStep?: number;
  /** Its links could not be rewritten. */
  isSkipped?: boolean;
}

export function newFile(origin?: DraftFile['origin']): DraftFile {
  const [text, places] = [origin?.text ?? null, origin ? [{ time: 0, path: origin.path }] : []];
  return { origin, places, text, unedited: text, textTime: 0, edits: 0 };
}

export function pathOf(file: DraftFile): string | null {
  return file.places.at(-1)?.path ?? null;
}

/** A view is the vault at one time. Rewriting a text takes three, and each step may add two. */
const MAX_VIEWS = 6;

/**
 * Which file was at which path at each time, and so what a link meant when it was written. Time
 * starts at 0, the disk, and each step that can affect a link adds 1. A text's links are rewritten
 * only when it is next needed, and so once for any number of moves.
 */
export class History {
  now = 0;
  /** The `nameKey`s of all that has moved, appeared or had a heading renamed. */
  private readonly keys = new Set<string>();
  /** The `nameKey`s of the files that a step created. */
  private readonly createdKeys = new Set<string>();
  private readonly byKey = new Map<string, Set<DraftFile>>();
  private readonly byPath = new Map<string, Set<DraftFile>>();
  /** The answers of `filesNamed`, by key and then by view, until a file with that key moves. */
  private readonly named = new Map<string, Map<string, string[]>>();
  private readonly onDisk: (key: string) => readonly string[];
  private readonly anchors = new AnchorHistory<DraftFile>();
  /** The headings of a note on disk, if any of them holds a link. */
  private readonly linkingOutline: (path: string) => Outline | undefined;
  /** What has been worked out about headings at the present time. */
  private known = { now: 0, changed: new Map<string, ChangedAnchors | undefined>() };
  private readonly outlines = new Map<DraftFile, { text: string; now: number; outline: Outline }>();

  constructor(vault: VaultFacts) {
    this.linkingOutline = remembering((path) => {
      const note = vault.files.note(path, { exact: true });
      return linkingOutlineOf(note.kind === 'present' ? note.text : null);
    });
    this.onDisk = remembering((key) => vault.index.filesNamed(key));
  }

  /** Call it for each file of the draft, and again whenever it gets another place. */
  track(file: DraftFile): void {
    for (const { path } of file.places) {
      if (path === null) continue;
      const key = nameKey(path);
      this.byKey.set(key, (this.byKey.get(key) ?? new Set()).add(file));
      this.byPath.set(path, (this.byPath.get(path) ?? new Set()).add(file));
      this.named.delete(key);
      if (!file.origin) this.createdKeys.add(key);
      if (file.places.length > 1 || !file.origin) this.keys.add(key);
    }
  }

  filesOnceAt(path: string): DraftFile[] {
    return [...(this.byPath.get(path) ?? [])];
  }

  /** The file that a link in the note now at `path` leads to. */
  resolve(target: string, path: string): string | null {
    return target === ''
      ? path
      : resolveLink(target, path, (key) => this.filesNamed(key, 'now', pathOf));
  }

  /** Records what has just become of the headings and blocks of `text`, which the file had until now. */
  changeAnchors(
    file: DraftFile,
    text: string,
    changes: (AnchorChange & { to?: DraftFile })[],
    to = file,
  ): void {
    this.anchors.record(
      file,
      this.now,
      parseAnchors(text),
      changes.map((change) => ({ to, ...change })),
    );
    for (const { path } of file.places) if (path !== null) this.keys.add(nameKey(path));
    this.known.changed.clear();
  }

  /**
   * One of the file's texts, with its links as they have to be now, in the note at `path`.
   * Undefined if they cannot be.
   */
  relinked(file: DraftFile, text: string, path = pathOf(file)): string | undefined {
    if (file.textTime === this.now || path === null) return text;
    const result = rewriteLinks({ path, text }, this.relocationSince(file, path));
    return isRefused(result) || Buffer.byteLength(result) > LIMITS.noteBytes ? undefined : result;
  }

  /** The net changes to the file's headings and blocks since then, but for those that are gone. */
  headingsSince(time: number, file: DraftFile): HeadingRename[] {
    const path = pathOf(file) ?? file.origin?.path ?? '';
    return (this.anchors.since(time, file)?.moves ?? []).flatMap(({ to, ...change }) => {
      if (to === file) return pathOf(redirectTargetOf(file)) === null ? [] : { path, ...change };
      const newPath = pathOf(redirectTargetOf(to));
      return newPath === null ? [] : { path, ...change, newPath };
    });
  }

  /** For the note that was at `from` at that time. `file` is that note, if it is one of the draft's. */
  private changedAnchors(time: number, from: string, file?: DraftFile): ChangedAnchors | undefined {
    if (!isMarkdown(from)) return undefined;
    if (this.known.now !== this.now) this.known = { now: this.now, changed: new Map() };
    const key = `${time} ${from}`;
    if (!this.known.changed.has(key)) {
      const since = file && this.anchors.since(time, file);
      const text = file && (file.textTime > time ? file.origin?.text : file.text);
      // Links on disk were written for the headings on disk, whatever a step has done to those.
      const onDisk =
        since && time === 0 && file.origin?.text
          ? parseAnchors(file.origin.text).headings
          : undefined;
      const before =
        onDisk ??
        since?.before ??
        (file ? linkingOutlineOf(text ?? null) : this.linkingOutline(from));
      const path = file ? pathOf(redirectTargetOf(file)) : from;
      const changes = file ? this.headingsSince(time, file) : [];
      this.known.changed.set(key, before && { path, before, changes });
    }
    return this.known.changed.get(key);
  }

  private outlineOf(file: DraftFile, path: string): Outline | undefined {
    const { text } = file;
    const known = this.outlines.get(file);
    if (text === null) return undefined;
    if (known?.text === text && known.now === this.now) return known.outline;
    const { headings } = parseAnchors(text);
    const outline =
      file.textTime === this.now
        ? headings
        : relinkedOutline(headings, path, this.relocationSince(file, path));
    this.outlines.set(file, { text, now: this.now, outline });
    return outline;
  }

  /** Since the time of the holder's text, which is to be in the note at `holderPath`. */
  private relocationSince(holder: DraftFile, holderPath: string): Relocation {
    const time = holder.textTime;
    const then = (file: DraftFile): string | null => pathAt(file, time);
    const thenOrLater = (file: DraftFile): string | null =>
      file.origin || then(file)
        ? then(file)
        : pathAt(file, Math.max(time, file.places[0]?.time ?? 0));
    const fileAt = (path: string, pathOfFile: typeof then): DraftFile | undefined =>
      this.filesOnceAt(path).find((file) => pathOfFile(file) === path);
    let targets: Set<string> | undefined;
    const oldTargets = (): Set<string> => (targets ??= uneditedTargetsOf(holder));
    const linkedFile = (
      target: string,
      oldPath: string,
    ): { from: string; file?: DraftFile } | null => {
      let from = resolveLink(target, oldPath, (key) => this.filesNamed(key, `at ${time}`, then));
      // A step may link to a note that a later step creates.
      const later = this.createdKeys.has(nameKey(target))
        ? resolveLink(target, oldPath, (key) => this.filesNamed(key, `from ${time}`, thenOrLater))
        : from;
      if (later !== from && (from === null || !oldTargets().has(target))) from = later;
      return from === null ? null : { from, file: fileAt(from, then) ?? fileAt(from, thenOrLater) };
    };
    return {
      keys: this.keys,
      oldPathOf: (path) => {
        const file = path === holderPath ? holder : fileAt(path, pathOf);
        return (file && then(file)) ?? path;
      },
      follow: (target, oldPath) => {
        const note = linkedFile(target, oldPath);
        const to = note?.file ? pathOf(redirectTargetOf(note.file)) : note?.from;
        return note && to ? { from: note.from, to } : null;
      },
      anchorsBehind: (target, oldPath) => {
        const note =
          target === ''
            ? { from: oldPath, file: fileAt(oldPath, then) }
            : linkedFile(target, oldPath);
        const own = note ? this.changedAnchors(time, note.from, note.file) : undefined;
        const redirect = note?.file?.redirect && redirectTargetOf(note.file);
        return own?.changes.length || !redirect
          ? own
          : this.changedAnchors(time, thenOrLater(redirect) ?? '', redirect);
      },
      outlineAt: (path) => {
        const file = fileAt(path, pathOf);
        return file && this.outlineOf(file, path);
      },
      filesNamed: (key) => this.filesNamed(key, 'now', pathOf),
    };
  }

  /** `view` is a name for `pathOfFile`. */
  private filesNamed(
    key: string,
    view: string,
    pathOfFile: (file: DraftFile) => string | null,
  ): readonly string[] {
    if (!this.byKey.has(key)) return this.onDisk(key);
    const views = this.named.get(key) ?? new Map<string, string[]>();
    const known = views.get(view);
    if (known) return known;
    const files = [...(this.byKey.get(key) ?? [])];
    const origins = new Set(files.map(({ origin }) => origin?.path));
    const inDraft = files.map(pathOfFile).filter((path) => path !== null && nameKey(path) === key);
    const paths = this.onDisk(key)
      .filter((path) => !origins.has(path))
      .concat(inDraft as string[]);
    if (views.size === MAX_VIEWS) views.clear();
    this.named.set(key, views.set(view, paths));
    return paths;
  }
}

/** The file that has this one's links now: itself, unless it was deleted with a redirect. */
export function redirectTargetOf(file: DraftFile): DraftFile {
  return file.redirect ? redirectTargetOf(file.redirect) : file;
}

/** A note's headings, if a link rewrite could change any of them. */
function linkingOutlineOf(text: string | null): Outline | undefined {
  const headings = text?.includes('[') ? parseAnchors(text).headings : [];
  return headings.some((heading) => heading.text.includes('[')) ? headings : undefined;
}

function pathAt(file: DraftFile, time: number): string | null {
  return file.places.findLast((place) => place.time <= time)?.path ?? null;
}

/** The targets of the file's links, but for those that a step added. */
function uneditedTargetsOf({ origin, unedited }: DraftFile): Set<string> {
  return new Set(linksIn(origin?.path ?? '', unedited ?? '').map(({ target }) => target));
}
