import { CLIENTS, DEFAULT_NAME, type Client } from '#clients';
import { realPath } from '#vault/settings';
import { unlessFailure } from '../exit-codes';
import type { Server } from '../rest/admin';
import { localGuard } from './places';
import { followVault, readRecords } from './records';
import { isInPlace, undoChange, type Change } from './settings/changes';
import { SettingsFiles } from './settings/file';

/** The guard of a client that was set up from the page's text, of which there is no record. */
export function inferGuard(files: SettingsFiles, server: Server, client: Client): Change[] {
  const settings = localGuard(client, server, DEFAULT_NAME, server.copies)?.settings ?? [];
  // A part of a guard may be the person's own setting, but the whole of it is not.
  if (!settings.every((setting) => isInPlace(files, setting))) return [];
  return settings.map((setting) => ({ setting, before: { wasInPlace: false, depth: -1 } }));
}

/**
 * The files that hold a guard of this vault, by their real paths, as they would be without it.
 * Undefined stands for a file that would be gone. Nothing is saved.
 */
export function withoutGuards(server: Server, vault: string): Map<string, Buffer | undefined> {
  const files = new SettingsFiles();
  followVault(files, server.id, vault);
  const records = readRecords(files).filter(({ vaultId }) => vaultId === server.id);
  for (const client of CLIENTS) {
    const recorded = records.filter((each) => each.client === client).flatMap(({ guard }) => guard);
    // A file that cannot be read here is one that its client cannot read either.
    const changes =
      recorded.length > 0 ? recorded : unlessFailure(() => inferGuard(files, server, client));
    for (const change of changes?.toReversed() ?? [])
      unlessFailure(() => undoChange(files, change));
  }
  return new Map(files.changed.map((file) => [realPath(file.path), file.bytes]));
}
