import { LRUCache } from 'lru-cache';
import {
  anchorsOf,
  type FilesNamed,
  keysOf,
  type PathMap,
  type Relocation,
  relocationOf,
  remembering,
  resolveLink,
} from '#markdown';
import type { JobIndex } from '../draft/jobs';
import { LIMITS } from '../limits';
import { type Change, type Effect, headline, pathMapOf, textIn } from '../proposal';

/** A folder that has files, or a tag or a property that notes have. A tag is folded. */
export interface UsedName {
  kind: 'folder' | 'tag' | 'property';
  name: string;
}

/** What a report on links asks of the vault as it is now. */
export interface LinkIndex extends JobIndex {
  /** False while the index is being built, when every answer may lack files. */
  isReady: boolean;
  filesNamed: FilesNamed;
  /** Every link whose target has this `nameKey`, and the file that it is in. */
  linksNamed(key: string): { path: string; target: string }[];
  allNotes(): string[];
  /** Up to `max` of the files in the folder, or with the tag or the property. */
  filesUsing(name: UsedName, max: number): string[];
  /** The notes that the index could not read or parse. */
  unreadableNotes(): string[];
  /** Adds the outlines of the notes in which the map rewrites a link inside a heading. */
  withHeadingsToRelink(map: PathMap): PathMap;
  textOf(path: string): string | undefined;
}

export interface Link {
  target: string;
  fragment?: string;
}

export function spellingOf({ target, fragment }: Link): string {
  return fragment ? `${target}#${fragment}` : target;
}

/** Where a link leads. `file` is null if to no file; `works` also needs its heading or block. */
export interface Destination {
  file: string | null;
  works: boolean;
}

type Side = 'before' | 'after';

/** Follows links through the vault as it is before an effect, and as it would be after. */
export class LinkForecast {
  readonly relocation: Relocation;
  private readonly filesNamed: Record<Side, FilesNamed>;
  /** Each change by the path that its file has on that side. */
  private readonly changes = {
    before: new Map<string, Change>(),
    after: new Map<string, Change>(),
  };
  private readonly anchors = new LRUCache<string, (fragment: string) => boolean>({
    maxSize: 2 * LIMITS.noteBytes,
  });

  constructor(
    effect: Effect,
    private readonly index: LinkIndex,
    plain = pathMapOf(effect),
  ) {
    const map = keysOf(plain).size > 0 ? index.withHeadingsToRelink(plain) : plain;
    const lone = headline(effect);
    if (lone.operation === 'create') map.created = [lone.path];
    if (lone.operation === 'delete') map.deleted = [lone.path];
    const before = remembering(index.filesNamed);
    this.relocation = relocationOf(map, before);
    this.filesNamed = { before, after: this.relocation.filesNamed };
    for (const change of effect.changes) {
      const { operation, path, newPath = path } = change;
      if (operation !== 'create') this.changes.before.set(path, change);
      if (operation !== 'delete') this.changes.after.set(newPath, change);
    }
  }

  /** The change to the file that is at `path` now. */
  changeTo(path: string): Change | undefined {
    return this.changes.before.get(path);
  }

  fileOf(side: Side, target: string, holder: string): string | null {
    return target === '' ? holder : resolveLink(target, holder, this.filesNamed[side]);
  }

  destinationOf(side: Side, { target, fragment }: Link, holder: string): Destination {
    const file = this.fileOf(side, target, holder);
    // In any other file a fragment is a page, a view or a time, which cannot be checked.
    if (file === null || !fragment || !/\.md$/i.test(file)) return { file, works: file !== null };
    return { file, works: this.anchorsIn(side, file)(fragment) };
  }

  private anchorsIn(side: Side, file: string): (fragment: string) => boolean {
    const change = this.changes[side].get(file);
    const key = `${change ? side : 'untouched'} ${file}`;
    let anchors = this.anchors.get(key);
    if (!anchors) {
      const text = change ? textIn(change[side]) : this.index.textOf(file);
      anchors = typeof text === 'string' ? anchorsOf(text) : () => true;
      this.anchors.set(key, anchors, { size: text?.length || 1 });
    }
    return anchors;
  }
}
