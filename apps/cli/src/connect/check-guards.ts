import { shellWord, type Client } from '#clients';
import { sameLabel, type ServerInfo } from '#proposals';
import { unlessFailure } from '../exit-codes';
import type { Admin } from '../rest/admin';
import { localGuard } from './places';
import { readRecords } from './records';
import { isInPlace } from './settings/changes';
import { SettingsFiles } from './settings/file';

export interface GuardState {
  client: Client;
  label: string;
  /** The files that lack a part of the guard. */
  missingFrom: string[];
}

/** The guard of each client that was connected with one on this machine, and still has its key. */
export async function checkGuards(admin: Admin, server: ServerInfo): Promise<GuardState[]> {
  const files = new SettingsFiles();
  const { keys } = await admin.listKeys();
  return readRecords(files)
    .filter(({ vaultId, guard }) => vaultId === server.id && guard.length > 0)
    .filter(({ label }) => keys.some((key) => sameLabel(key.label, label)))
    .map(({ client, label, entry }) => {
      // The guard as it would be written now: the recorded one is no use if the vault has moved.
      const settings = localGuard(client, server, entry.name)?.settings ?? [];
      // A file that cannot be read guards nothing.
      const missing = settings.filter((each) => !unlessFailure(() => isInPlace(files, each)));
      return { client, label, missingFrom: [...new Set(missing.map(({ file }) => file))] };
    });
}

export function describeMissingGuard({ client, label, missingFrom }: GuardState): string {
  const flags = label === client ? '' : ` --label ${shellWord(label)}`;
  return (
    `The guard for ${client} has been removed, or is missing, from ${missingFrom.join(' and ')}, ` +
    `so its own tools may reach the vault. \`lettuce connect ${client}${flags} --write\` puts it back.`
  );
}
