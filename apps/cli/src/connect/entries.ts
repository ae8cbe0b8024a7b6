// Tells which of the entries in a client's settings lead to this server.
import path from 'node:path';
import { CLIENT_FACTS, DEFAULT_NAME, entryTarget, type Client } from '#clients';
import type { Server } from '../rest/admin';
import { bearer, requestFailure, isWellFormedToken } from '../rest/call';
import { send } from '../rest/http';
import type { SettingsFile } from './settings/file';
import { isObject } from './settings/format';

export type Entries = Record<string, unknown>;

export function readEntries(file: SettingsFile, client: Client): Entries {
  const { section } = CLIENT_FACTS[client];
  const entries = file.get([section]) ?? {};
  return isObject(entries) ? entries : file.refuse(`"${section}" is not an object`);
}

/** The vault's own entry if the file has one, and else a name that no other server has. */
export function entryName(
  entries: Entries,
  { vault, id, url, isRotated }: Server & { isRotated: boolean },
): string {
  const own = Object.keys(entries).filter((name) => {
    const target = entryTarget(entries[name]);
    // An entry may name no vault. Its URL alone is not enough, as vaults can take turns on a port.
    return target.vaultId ? target.vaultId === id : isRotated && target.url === url;
  });
  const words = path.basename(vault).normalize('NFD').replace(/\p{M}/gu, '').match(/\w+/g) ?? [];
  const named = [DEFAULT_NAME, ...words].join('-').toLowerCase().slice(0, 32);
  const usual = [DEFAULT_NAME, named, `${named}-${id}`];
  // An entry with a chosen name may hold another key of this vault, which a new key must not oust.
  const chosen = isRotated && own.length === 1 ? own[0] : undefined;
  const free = usual.find((name) => !Object.hasOwn(entries, name));
  return usual.find((name) => own.includes(name)) ?? chosen ?? free ?? `${named}-${id}`;
}

/** The entry's token, if the entry leads to this server and the server accepts the token. */
export async function workingToken(entry: unknown, server: Server): Promise<string | undefined> {
  const { vaultId, url, token } = entryTarget(entry);
  const isOurs = vaultId ? vaultId === server.id : url === server.url;
  if (!isOurs || !token || !isWellFormedToken(token)) return undefined;
  return (await isWorkingToken(token, server)) ? token : undefined;
}

export async function isWorkingToken(token: string, server: Server): Promise<boolean> {
  const request = { method: 'POST', headers: bearer(token), body: '{}' };
  const outcome = await send(`${server.url}/v1/tools/list_my_proposals`, request);
  if (!outcome.answered) throw requestFailure(server.url, outcome, { changes: false });
  return outcome.status !== 401;
}
