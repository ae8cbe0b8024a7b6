import { isDeepStrictEqual } from 'node:util';
import { Access, isRefused, type Key, rulesOf, type StillHidden } from '#proposals';
import { type Database, keyId, statsOf, type Vault } from '#vault';
import { type Baseline, HiddenStore } from './hidden-store';
import { KeyCheck, type MarkedFile, SELECT_FILES, type WholeVault } from './key-check';

/** An editor that saves by renaming takes a note away for a moment. It must stay hidden through that. */
const GONE_FOR_MS = 1000;

/** A change that the person or one of Lettuce's own writes makes to what one key may see. */
export interface HidingChange {
  label: string;
  hide?: Omit<StillHidden, 'kept'>[];
  keep?: string[];
  show?: string[];
  /** Marks of files and texts that the key is about to get rightfully. */
  disclose?: string[];
  /** Paths whose files, as they are or were, the person has agreed to show. */
  disclosePaths?: string[];
}

/**
 * Keeps what was hidden from a key hidden, wherever another program puts it. It runs on the
 * indexer's thread, and checks each file before the index shows it.
 */
export class Hiding {
  private readonly store: HiddenStore;
  /** Each folder's creation time when it was last checked. */
  private readonly checkedFolders = new Map<string, bigint | undefined>();
  /** By key and path: since when a path that is still hidden has been gone. */
  private goneSince = new Map<string, number>();
  private mayHaveNewFolders = true;
  private mayHaveGonePaths = true;

  constructor(private readonly vault: Vault) {
    this.store = new HiddenStore(vault.layout);
  }

  /** Gives a test for the files that some key's rules hide. A sweep reads those first. */
  hiddenByRules(): (path: string) => boolean {
    const hiding = this.vault.state
      .keys()
      .map((key) => new Access(key))
      .filter(({ hidesAny }) => hidesAny);
    return (path) => hiding.some((access) => !access.canSee(path));
  }

  /** Checks the files that have changed and the folders that were listed. `isAllRead` says that no other change waits. */
  check(index: Database, paths: string[], folders: string[], isAllRead: boolean): void {
    const keys = this.followKeys(index);
    if (keys.length === 0) return;
    this.mayHaveGonePaths = true;
    const sql = `${SELECT_FILES} WHERE path IN (SELECT value FROM json_each(?))`;
    const files = index.all<MarkedFile>(sql, JSON.stringify(paths));
    const births = folders.map(
      (folder) => [folder, statsOf(this.vault.layout.note(folder))?.birthtimeNs] as const,
    );
    const fresh = births.filter(
      ([folder, birth]) => !birth || this.checkedFolders.get(folder) !== birth,
    );
    if (files.length + fresh.length === 0 && !this.mayHaveNewFolders) return;
    this.store.transaction(() => {
      for (const { key, baseline } of keys) {
        const check = this.checkFor(index, key, baseline);
        check.checkFolders(fresh.map(([folder]) => folder));
        check.checkFiles(files);
        this.mayHaveNewFolders ||= check.hasFound;
        if (isAllRead && this.mayHaveNewFolders) check.hideNewFolders();
      }
    });
    for (const [folder, birth] of fresh) this.checkedFolders.set(folder, birth);
    // With no file changed, a move that `change` has announced may have yet to reach the index.
    if (isAllRead && files.length > 0) this.mayHaveNewFolders = false;
  }

  /** `show` needs an index that is complete. */
  change(
    index: Database,
    { label, hide = [], keep = [], show = [], disclose = [], disclosePaths = [] }: HidingChange,
  ): void {
    const { store } = this;
    const key = this.vault.state.key(label);
    if (!key) return;
    this.mayHaveNewFolders = this.mayHaveGonePaths = true;
    store.transaction(() => {
      for (const mark of disclose) store.disclose(key, mark);
      store.disclosePaths(key, disclosePaths);
      for (const each of hide) store.addStillHidden(key, each);
      for (const path of keep) store.keepHidden(key, path);
      if (show.length === 0) return;
      const baseline = store.baselines().get(keyId(key)) ?? this.baselineFor(key);
      this.checkFor(index, key, baseline).show(show, this.wholeVault(index));
    });
  }

  /** Ends the hiding of paths that have stayed empty, so that a new note there is not withheld. */
  dropGonePaths(): void {
    if (!this.mayHaveGonePaths) return;
    const { layout, notes, state } = this.vault;
    const now = performance.now();
    const lookup = { listings: new Map<string, Map<string, string[]>>() };
    const goneSince = new Map<string, number>();
    for (const key of state.keys()) {
      const dropped = this.store.stillHidden(key).filter(({ path, kept }) => {
        if (kept || statsOf(layout.note(path))) return false;
        // The name may have changed only in its letter case.
        const spelled = notes.folder(path, lookup);
        if (isRefused(spelled) || statsOf(layout.note(spelled))) return false;
        const name = `${keyId(key)} ${path}`;
        const since = this.goneSince.get(name) ?? now;
        if (now - since >= GONE_FOR_MS) return true;
        goneSince.set(name, since);
        return false;
      });
      if (dropped.length === 0) continue;
      this.store.transaction(() =>
        dropped.forEach(({ path }) => this.store.removeStillHidden(key, path)),
      );
    }
    this.goneSince = goneSince;
    this.mayHaveGonePaths = goneSince.size > 0;
  }

  close(): void {
    this.store.close();
  }

  /** Catches up with changes to the keys, and gives those that have or once had rules. */
  private followKeys(index: Database): { key: Key; baseline: Baseline }[] {
    const { store } = this;
    const keys = this.vault.state.keys();
    const baselines = store.baselines();
    const ids = new Set(keys.map(keyId));
    for (const id of baselines.keys())
      if (!ids.has(id)) store.transaction(() => store.forgetKey(id));
    return keys.flatMap((key) => {
      const before = baselines.get(keyId(key));
      if (!before && !key.rules) return [];
      const isSame = before?.mode === key.mode && isDeepStrictEqual(before.rules, rulesOf(key));
      const baseline = isSame ? before : this.baselineFor(key);
      if (!isSame) {
        store.transaction(() => {
          store.setBaseline(key, baseline);
          this.checkFor(index, key, baseline).followRules(before, this.wholeVault(index));
        });
      }
      return { key, baseline };
    });
  }

  /** The time is the disk's own, since it is compared with those of files. */
  private baselineFor(key: Key): Baseline {
    const since = Number(statsOf(this.vault.layout.keys)?.ctimeMs);
    return { mode: key.mode, rules: rulesOf(key), since };
  }

  private checkFor(index: Database, key: Key, baseline: Baseline): KeyCheck {
    return new KeyCheck({ layout: this.vault.layout, store: this.store, index }, key, baseline);
  }

  private wholeVault(index: Database): WholeVault {
    const folders = this.vault.folders
      .all()
      .slice(1)
      .map(({ path }) => path);
    return { files: index.all<MarkedFile>(SELECT_FILES), folders };
  }
}
