import fs from 'node:fs';
import {
  CLIENT_FACTS,
  clientConfiguration,
  clientEntry,
  clientGuard,
  DEFAULT_NAME,
  isHosted,
  settingsByFile,
  entryTarget,
  type Client,
  type Connection,
  type Guard,
  type HostedClient,
} from '#clients';
import type { IssuedKey, ListedKey, ServerInfo } from '#proposals';
import { copiesFolder, lastingCommand } from '#vault/settings';
import { failure, type Failure, unlessFailure } from '../exit-codes';
import { entryPoint } from '../installation';
import { changeKey, createKey, findKey, keyRoute, type KeyFlags } from '../keys/keys';
import type { Admin } from '../rest/admin';
import { visibleLine, visibleText } from '../terminal/visible';
import { entryName, readEntries, workingToken } from './entries';
import { connectHosted } from './hosted';
import { entryFile, isInVault, localGuard, localVault } from './places';
import {
  findRecord,
  followVault,
  readRecords,
  recordsFile,
  replaceGuard,
  setRecord,
  type ConnectionId,
} from './records';
import { depthOf } from './settings/changes';
import { isSame, SettingsFiles } from './settings/file';
import { findUnusedToken, forgetUnusedToken } from './unused-token';

export interface ConnectFlags extends KeyFlags {
  label?: string;
  name?: string;
  rotate?: boolean;
  write?: boolean;
  /** False with --no-guard. */
  guard: boolean;
}

/** What is to be set up, all but the key. */
interface Plan {
  id: ConnectionId;
  server: ServerInfo;
  /** The file for the entry. */
  file: string;
  connection: Omit<Connection, 'token'> & { name: string };
  guard: Guard | undefined;
}

export async function connect(
  admin: Admin,
  client: Client | HostedClient,
  flags: ConnectFlags,
): Promise<void> {
  if (isHosted(client)) return connectHosted(admin, client, flags);
  if (flags.name !== undefined && !/^\w[\w-]{0,63}$/.test(flags.name)) {
    const message = `--name is "${flags.name}". It must be up to 64 letters, digits, "_" and "-".`;
    throw failure('wrongUsage', message);
  }
  const cli = lastingCommand(entryPoint('cli'));
  const server = await admin.describeServer();
  // Under WSL, Claude Desktop runs on Windows, and reads no file on the Linux side.
  const isOutOfReach = client === 'claude-desktop' && cli.wslDistro !== undefined;
  if (flags.write && isOutOfReach)
    console.error('Under WSL, --write cannot reach Claude Desktop. No file was changed.');
  const writes = flags.write && !isOutOfReach;

  const id = { vaultId: server.id, client, label: flags.label ?? client };
  const taken = await findKey(admin, id.label);
  const unused = taken && !flags.rotate ? await findUnusedToken(server, taken.label) : undefined;
  const isRotated = taken !== undefined && !unused;
  const file = entryFile(client, localVault(server));
  const files = new SettingsFiles();
  const entries = writes ? readEntries(files.open(file), client) : {};
  const recorded = writes ? findRecord(files, id)?.entry.name : undefined;
  // Connecting again keeps the key that the client has, and puts back what is missing.
  const kept = taken && recorded && (await workingToken(entries[recorded], server));
  const usualName = writes ? entryName(entries, { ...server, isRotated }) : DEFAULT_NAME;
  const name = flags.name ?? (kept ? recorded : usualName);

  const connection = { url: server.url, cli, vaultId: server.id, name, isRotated };
  const guard = flags.guard ? localGuard(client, server, name) : undefined;
  const plan = { id, server, file, connection, guard };
  if (flags.guard && !guard && clientGuard(client, server)) {
    const missing = `There is no guard, as the vault is not at ${server.vault} on this machine.`;
    console.error(visibleLine(`${missing} If it is here, set LETTUCE_VAULT to its folder.`));
  }
  const issueKey = async (): Promise<IssuedKey> => {
    if (!taken) return createKey(admin, id.label, flags);
    if (!unused) return rotateKey(admin, taken, flags);
    const key = await keepKey(admin, { ...taken, token: unused }, flags);
    forgetUnusedToken(server, taken.label);
    return key;
  };
  if (!writes) return printSettings(admin, plan, await issueKey());

  // Try the files before making the key: a key that is made and then lost must be rotated.
  changedFiles(plan, '').checkWritable();
  const key =
    kept && name === recorded && !flags.rotate
      ? await keepKey(admin, { ...taken, token: kept }, flags)
      : await issueKey();
  try {
    writeSettings(admin, plan, key);
  } catch (fault) {
    if (!taken) await admin.call('DELETE', keyRoute(key.label));
    // The token that the client has no longer works, so the new one must not be lost.
    else if (key.token !== kept) printSettings(admin, plan, key);
    throw fault;
  }
}

/** The entry, the guard and the record of both, put into their files and not yet saved. */
function changedFiles({ id, server, file, connection, guard }: Plan, token: string): SettingsFiles {
  const files = new SettingsFiles();
  const entries = files.open(file);
  const vault = localVault(server);
  if (isInVault(file, vault))
    entries.refuse('it is inside the vault, where a key would be synced with the notes');

  const path = [CLIENT_FACTS[id.client].section, connection.name];
  const earlier = readRecords(files).filter(({ entry }) => entry.file === file);
  const depth = Math.min(depthOf(entries, path), ...earlier.map(({ entry }) => entry.depth));
  const entry = clientEntry(id.client, { ...connection, token });
  // What the person has added to an entry of this vault, such as a timeout, stays.
  const present = entries.get(path);
  const own = entryTarget(present).vaultId === server.id ? (present as object) : {};
  if (!isSame(present, { ...own, ...entry })) entries.set(path, { ...own, ...entry });
  entries.holdsKey = true;

  followVault(files, id.vaultId, vault);
  const changes = replaceGuard(files, id, guard?.settings ?? []);
  setRecord(files, id, {
    ...id,
    vault,
    entry: { file, name: connection.name, depth },
    guard: changes,
  });
  return files;
}

function writeSettings(admin: Admin, plan: Plan, key: IssuedKey): void {
  const { id, server, file, connection, guard } = plan;
  // A client's sandbox can close only a folder that is there.
  if (guard) fs.mkdirSync(copiesFolder(), { recursive: true, mode: 0o700 });
  const backup = changedFiles(plan, key.token).save();
  const configuration = clientConfiguration(id.client, { ...connection, token: key.token });
  const guardFiles = settingsByFile(guard?.settings ?? []);
  admin.printLines({ ...key, configuration, guard: guardFiles, file, backup }, [
    `Added Lettuce to ${file}. Restart ${id.client} to pick it up.`,
    `Its entry "${connection.name}" leads to ${server.vault}.`,
    backup && `The file as it was is in ${backup}.`,
    file.endsWith('/.vscode/mcp.json') && 'It now holds a key: keep it out of version control.',
    guard && "The guard, which keeps the client's own tools out of the vault, is in:",
    ...guardFiles.map((each) => `  ${each.file}`),
    guard?.limits,
  ]);
}

/** Only the entry goes to standard output, so that it can be piped to a shell or a file. */
function printSettings(admin: Admin, plan: Plan, key: IssuedKey): void {
  const { id, server, connection, guard } = plan;
  const configuration = clientConfiguration(id.client, { ...connection, token: key.token });
  const guardFiles = settingsByFile(guard?.settings ?? []);
  const other =
    connection.name === DEFAULT_NAME ? ' (for a second vault, choose another --name)' : '';
  const vault = `It connects ${id.client} to ${visibleLine(server.vault)}, as "${connection.name}"`;
  const advice = `${configuration.instruction} ${vault}${other}. The key is not shown again.\n`;
  if (!admin.json) console.error(advice);
  admin.print({ ...key, configuration, guard: guardFiles }, () => visibleText(configuration.text));
  if (guard && !admin.json) {
    const paragraphs = [
      "\nThen add the guard, or the client's own tools can read and change every note. " +
        'With --write, Lettuce does all of this for you.',
      ...guardFiles.map(({ file, text }) => `In ${visibleLine(file)}:\n${visibleText(text)}`),
      guard.limits,
    ];
    console.error(paragraphs.join('\n\n'));
  }
  recordPrinted(plan);
}

/** Saves the record alone, so that `status` and `disconnect` also know what the person pastes. */
function recordPrinted(plan: Plan): void {
  // Printing is the way to connect where the files cannot be used.
  unlessFailure(() => {
    const isGuarded = findRecord(new SettingsFiles(), plan.id)?.guard.length;
    if (!isGuarded) changedFiles(plan, '').open(recordsFile()).save();
  });
}

async function rotateKey(admin: Admin, taken: ListedKey, flags: ConnectFlags): Promise<IssuedKey> {
  if (!flags.rotate) {
    checkMode(taken, flags);
    const hint =
      '--rotate gives it a new token, and keeps its rules and proposals. --label makes another key.';
    const edit = flags.folder ? ' `lettuce keys edit` changes only its rules.' : '';
    throw labelTaken(taken, hint + edit);
  }
  // The rules go first: if they are refused, the old token still works.
  await keepKey(admin, taken, flags);
  return admin.call('POST', `${keyRoute(taken.label)}/rotate`, {});
}

/** Adds the rules of --folder to a key that exists. */
async function keepKey<Key extends ListedKey>(
  admin: Admin,
  key: Key,
  flags: ConnectFlags,
): Promise<Key> {
  checkMode(key, flags);
  return flags.folder ? { ...key, ...(await changeKey(admin, key, flags)) } : key;
}

function checkMode(key: ListedKey, { mode }: ConnectFlags): void {
  const hint = 'Change its mode with `lettuce keys edit`, or make another with --label.';
  if (mode && mode !== key.mode) throw labelTaken(key, hint);
}

function labelTaken({ mode, label }: ListedKey, hint: string): Failure {
  return failure('labelTaken', `There is already a ${mode} key labelled ${label}.`, hint);
}
