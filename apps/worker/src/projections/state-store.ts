import { type Attribution, type Key, type Lock, sameLabel } from '#proposals';
import type { Vault } from '#vault';
import type { Disk } from '../disk/disk';
import { makeFolders, replaceDurably } from '../disk/durable';

/** Writes keys, soft-locks and attribution in the state folder, durably. */
export class StateStore {
  constructor(
    private readonly vault: Vault,
    private readonly disk: Disk,
    private readonly now: () => number,
  ) {}

  setKey(label: string, key: Key | null): void {
    const others = this.vault.state.keys().filter((other) => !sameLabel(other.label, label));
    const keys = key ? [...others, key] : others;
    keys.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
    this.store(this.vault.layout.keys, { keys });
  }

  setLock(path: string, lock: Lock | null): void {
    const others = this.vault.state.locks(this.now()).filter((other) => other.path !== path);
    this.store(this.vault.layout.softLocks, {
      locks: lock ? [...others, { path, ...lock }] : others,
    });
  }

  /** Written in place: a torn file reads as no attribution, until the log is replayed. */
  setAttribution(path: string, attribution: Attribution | null): void {
    const file = this.vault.layout.attribution(path);
    // Not synced: if it came back, it would fit only the very file that it describes.
    if (!attribution) return this.disk.remove(file);
    makeFolders(this.disk, this.vault.layout.attributions);
    this.disk.write(file, `${JSON.stringify(attribution)}\n`);
    this.disk.sync(file);
  }

  /** Once for all that have been set. */
  syncAttributions(): void {
    this.disk.sync(this.vault.layout.attributions);
  }

  private store(file: string, content: object): void {
    replaceDurably(this.disk, file, `${JSON.stringify(content, null, 2)}\n`);
  }
}
