import os from 'node:os';
import path from 'node:path';
import { clientConfiguration, type Client, type ClientConfiguration } from '#clients';
import type { IssuedKey, KeyMode } from '#proposals';
import { failure } from '../exit-codes';
import { entryPoint } from '../installation';
import { changeKey, createKey, findKey, keyRoute } from '../keys/keys';
import { describeSuspension } from '../keys/rules';
import type { Admin } from '../rest/admin';
import { visibleLine, visibleText } from '../terminal/visible';
import { openClientFile } from './client-file';

export interface ConnectFlags {
  label?: string;
  mode?: KeyMode;
  folder?: string[];
  rotate?: boolean;
  write?: boolean;
}

export async function connect(admin: Admin, client: Client, flags: ConnectFlags): Promise<void> {
  const cli = { node: process.execPath, script: entryPoint('cli') };
  const configurationWith = (token: string): ClientConfiguration =>
    clientConfiguration(client, { url: admin.server.url, token, cli });

  // Before the key: one that is made and then lost would have to be rotated.
  const file = flags.write ? openClientFile(fileOf(client), configurationWith('')) : undefined;
  const key = await issueKey(admin, flags.label ?? client, flags);
  const configuration = configurationWith(key.token);
  const printConfiguration = (): void => {
    if (!admin.json) console.error(`${configuration.instruction} The key is not shown again.\n`);
    admin.print({ ...key, configuration }, () => visibleText(configuration.text));
  };
  if (!file) return printConfiguration();

  try {
    const backup = file.write(configuration);
    admin.print({ ...key, configuration, file: file.path, backup }, () =>
      [
        `Added Lettuce to ${file.path}. Restart ${client} to pick it up.`,
        ...(backup ? [`The file as it was is in ${backup}.`] : []),
        ...(client === 'vscode' ? ['It now holds a key: keep it out of version control.'] : []),
      ]
        .map(visibleLine)
        .join('\n'),
    );
  } catch (fault) {
    printConfiguration();
    throw fault;
  }
}

async function issueKey(admin: Admin, label: string, flags: ConnectFlags): Promise<IssuedKey> {
  const taken = await findKey(admin, label);
  if (!taken) return createKey(admin, label, flags);
  const message = `There is already a ${taken.mode} key labelled ${taken.label}.`;
  if (flags.mode && flags.mode !== taken.mode) {
    const hint = 'Change its mode with `lettuce keys edit`, or make another with --label.';
    throw failure('labelTaken', message, hint);
  }
  if (!flags.rotate) {
    const hint = 'Replace it with --rotate, or make another with --label.';
    const edit = flags.folder ? ' `lettuce keys edit` changes only its rules.' : '';
    throw failure('labelTaken', message, hint + edit);
  }
  // The rules go first: if they are refused, the old token still works.
  if (flags.folder) await changeKey(admin, taken, flags);
  else if (taken.missingFolders.length > 0) console.error(describeSuspension(taken));
  return admin.call('POST', `${keyRoute(taken.label)}/rotate`, {});
}

function fileOf(client: Client): string {
  switch (client) {
    case 'cursor':
      return path.join(os.homedir(), '.cursor/mcp.json');
    case 'vscode':
      return path.resolve('.vscode/mcp.json');
    case 'claude-desktop': {
      const settings =
        process.platform === 'darwin'
          ? path.join(os.homedir(), 'Library/Application Support')
          : process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config');
      return path.join(settings, 'Claude/claude_desktop_config.json');
    }
    case 'claude-code':
    case 'codex':
    case 'gemini':
      throw failure(
        'wrongUsage',
        `${client} is not set up in a JSON file, so --write does not apply.`,
        'Leave it out to be shown what to do.',
      );
  }
}
