// The key that a run works under.
import path from 'node:path';
import { clientOfCommand, shellWord, type Client } from '#clients';
import { sameLabel, type KeyAnswer } from '#proposals';
import { connectedLabel, readRecords } from '../connect/records';
import { SettingsFiles } from '../connect/settings/file';
import { saveUnusedToken } from '../connect/unused-token';
import { failure } from '../exit-codes';
import { changeKey, createKey, findKey } from '../keys/keys';
import { formatRule } from '../keys/rules';
import type { Admin, Server } from '../rest/admin';

export interface RunKeyFlags {
  label?: string;
  folder?: string[];
  takeOver?: boolean;
}

type RunKey = KeyAnswer & { isNew: boolean };

/** A key that exists keeps its token, so a client that is connected with it goes on working. */
export async function keyForRun(
  admin: Admin,
  server: Server,
  argv: string[],
  { label: given, folder, takeOver }: RunKeyFlags,
): Promise<RunKey> {
  const label = given ?? usualLabel(server, argv);
  const key = await findKey(admin, label);
  if (key) return { ...(folder ? await changeKey(admin, key, { folder }) : key), isNew: false };

  // A new key would not have the rules that the person gave the revoked one.
  const client = clientConnectedAs(server, label);
  if (client) {
    throw failure(
      'keyNotFound',
      `The key ${label}, with which ${client} was connected, has been revoked.`,
      `Make it again, with its folder rules: \`lettuce connect ${client} --label ${shellWord(label)} --write\`. ` +
        `Or forget it with \`lettuce disconnect ${client}\`, or choose another --label.`,
    );
  }
  const made = await createKey(admin, label, { folder, takeOver });
  saveUnusedToken(server, made);
  return { ...made, isNew: true };
}

export function describeKey({ label, rules, isNew }: RunKey, vault: string): string {
  const folders = rules.length > 0 ? rules.map(formatRule).join(', ') : 'no folder is hidden';
  return `Working in a copy of ${vault}, with the ${isNew ? 'new key' : 'key'} ${label} (${folders}).`;
}

function usualLabel(server: Server, argv: string[]): string {
  const client = clientOfCommand(argv);
  if (client) return connectedLabel(server.id, client);
  const name = path.basename(argv[0]!).replace(/[^\w .-]+/g, '-');
  return name.replace(/^[^a-z\d]+/i, '').slice(0, 64) || 'command';
}

function clientConnectedAs(server: Server, label: string): Client | undefined {
  return readRecords(new SettingsFiles()).find(
    (record) => record.vaultId === server.id && sameLabel(record.label, label),
  )?.client;
}
