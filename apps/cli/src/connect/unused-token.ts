// `run` needs no token for a key that it makes. It leaves the token in the state folder, so that
// `connect` can later give a client that same key.
import fs from 'node:fs';
import path from 'node:path';
import type { IssuedKey } from '#proposals';
import { userStateFolder } from '#vault/settings';
import { attempt } from '../attempt';
import type { Server } from '../rest/admin';
import { isWorkingToken } from './entries';

export function saveUnusedToken(server: Server, { label, token }: IssuedKey): void {
  const file = tokenFile(server, label);
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(file, token, { mode: 0o600 });
}

/** Undefined if there is none, or if the key has been rotated or revoked since. */
export async function findUnusedToken(server: Server, label: string): Promise<string | undefined> {
  const token = attempt(() => fs.readFileSync(tokenFile(server, label), 'utf8'));
  return token && (await isWorkingToken(token, server)) ? token : undefined;
}

export function forgetUnusedToken(server: Server, label: string): void {
  fs.rmSync(tokenFile(server, label));
}

function tokenFile({ id }: Server, label: string): string {
  return path.resolve(userStateFolder(), 'unused-tokens', `${id}-${label.toLowerCase()}`);
}
