import fs from 'node:fs';
import path from 'node:path';
import { unlessMissing } from '#vault';
import type { Environment } from '../environment';

/** Removes the attribution of notes that another program has deleted or moved. */
export class AttributionUpkeep {
  /** True at first, for the notes that went while no worker ran. */
  private mayHaveOrphans = true;

  constructor(private readonly parts: Environment) {}

  onOutsideChange(paths: readonly string[]): void {
    const { layout } = this.parts.vault;
    this.mayHaveOrphans ||= paths.some(
      (note) => fs.existsSync(layout.attribution(note)) && !fs.existsSync(layout.note(note)),
    );
  }

  /** True once for each time that there may be something to remove. */
  takeDue(): boolean {
    const isDue = this.mayHaveOrphans && this.parts.indexer.status().state === 'ready';
    if (isDue) this.mayHaveOrphans = false;
    return isDue;
  }

  /** A file is named by the digest of its note's path, so only the index can say whose it is. */
  async removeOrphans(): Promise<void> {
    const { vault, disk, indexer } = this.parts;
    const folder = vault.layout.attributions;
    const names = unlessMissing(() => fs.readdirSync(folder)) ?? [];
    if (names.length === 0) return;
    const orphans = await indexer.unknownDigests(names.map((name) => path.basename(name, '.json')));
    for (const digest of orphans) disk.remove(`${folder}/${digest}.json`);
  }
}
