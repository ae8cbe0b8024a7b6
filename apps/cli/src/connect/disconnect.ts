import fs from 'node:fs';
import path from 'node:path';
import { CLIENT_FACTS, entryTarget, type Client } from '#clients';
import { failure } from '../exit-codes';
import { findKey, keyRoute } from '../keys/keys';
import type { Admin, Server } from '../rest/admin';
import { entryName, readEntries, workingToken } from './entries';
import { entryFile, isInVault, localVault } from './places';
import {
  connectedLabel,
  findRecord,
  followVault,
  recordsFile,
  replaceGuard,
  setRecord,
  type ConnectionId,
  type ConnectionRecord,
} from './records';
import { removeEmptyParents } from './settings/changes';
import { SettingsFiles } from './settings/file';
import { inferGuard } from './without-guards';

export async function disconnect(
  admin: Admin,
  client: Client,
  { label }: { label?: string },
): Promise<void> {
  const server = await admin.describeServer();
  const id = { vaultId: server.id, client, label: label ?? connectedLabel(server.id, client) };
  const key = await findKey(admin, id.label);
  const recorded = findRecord(new SettingsFiles(), id);
  if (!key && !recorded) {
    const hint = 'If it was connected with --label, give that. `lettuce keys list` shows them.';
    throw failure('keyNotFound', `No key is labelled "${id.label}".`, hint);
  }
  const vault = localVault(server);
  const record = recorded ?? inferRecord(server, id);
  const entry = (): unknown =>
    readEntries(new SettingsFiles().open(record.entry.file), client)[record.entry.name];

  // Try the files before revoking the key, so that a fault leaves everything as it was.
  withoutConnection(record, vault, entry() !== undefined).checkWritable();
  const worked = await workingToken(entry(), server);
  if (key) await admin.call('DELETE', keyRoute(key.label));
  // The name may have gone to another server since, or to another key of this vault.
  const isOurs = Boolean(worked) || entryTarget(entry()).vaultId === server.id;
  const files = withoutConnection(record, vault, isOurs && !(await workingToken(entry(), server)));
  files.save();

  const changed = files.changed.map((file) => file.path).filter((file) => file !== recordsFile());
  for (const file of changed) removeEmptyFolders(path.dirname(file), vault);
  admin.printLines({ label: id.label, revoked: key !== undefined, files: changed }, [
    key ? `Revoked the key for ${id.label}.` : `The key for ${id.label} was already revoked.`,
    changed.length > 0 ? 'Took Lettuce out of:' : `The settings of ${client} needed no change.`,
    ...changed.map((file) => `  ${file}`),
  ]);
}

/** For a client that was set up from the page's text, of which there is no record. */
function inferRecord(server: Server, id: ConnectionId): ConnectionRecord {
  const files = new SettingsFiles();
  const file = entryFile(id.client, localVault(server));
  const name = entryName(readEntries(files.open(file), id.client), { ...server, isRotated: true });
  const guard = inferGuard(files, server, id.client);
  return { ...id, entry: { file, name, depth: 1 }, guard };
}

/** The files without the guard and its record, and perhaps the entry. They are not yet saved. */
function withoutConnection(
  record: ConnectionRecord,
  vault: string | undefined,
  removesEntry: boolean,
): SettingsFiles {
  const files = new SettingsFiles();
  setRecord(files, record, record);
  followVault(files, record.vaultId, vault);
  replaceGuard(files, record, []);
  setRecord(files, record);
  if (removesEntry) {
    const file = files.open(record.entry.file);
    const entryPath = [CLIENT_FACTS[record.client].section, record.entry.name];
    file.set(entryPath, undefined);
    removeEmptyParents(file, entryPath, record.entry.depth);
  }
  return files;
}

function removeEmptyFolders(folder: string, vault: string | undefined): void {
  if (!isInVault(folder, vault)) return;
  const isFolder = fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder || fs.readdirSync(folder).length > 0) return;
  fs.rmdirSync(folder);
  removeEmptyFolders(path.dirname(folder), vault);
}
