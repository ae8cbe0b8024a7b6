import os from 'node:os';
import path from 'node:path';
import { clientConfiguration, type Client, DEFAULT_NAME, targetOf } from '#clients';
import type { IssuedKey, KeyMode, ListedKey, ServerInfo } from '#proposals';
import { lastingCommand } from '#vault/settings';
import { failure } from '../exit-codes';
import { entryPoint } from '../installation';
import { changeKey, createKey, findKey, keyRoute } from '../keys/keys';
import { describeSuspension } from '../keys/rules';
import type { Admin } from '../rest/admin';
import { visibleLine, visibleText } from '../terminal/visible';
import { openClientFile } from './client-file';

export interface ConnectFlags {
  label?: string;
  name?: string;
  mode?: KeyMode;
  folder?: string[];
  rotate?: boolean;
  write?: boolean;
}

export async function connect(admin: Admin, client: Client, flags: ConnectFlags): Promise<void> {
  if (flags.name !== undefined && !/^\w[\w-]{0,63}$/.test(flags.name)) {
    const message = `--name is "${flags.name}". It must be up to 64 letters, digits, "_" and "-".`;
    throw failure('wrongUsage', message);
  }
  const cli = lastingCommand(entryPoint('cli'));
  const { url } = admin.server;
  const server = await admin.call<ServerInfo>('GET', '/server');
  const connection = { url, token: '', cli, vaultId: server.id };
  // Under WSL, Claude Desktop runs on Windows, and reads no file on the Linux side.
  const isOutOfReach = client === 'claude-desktop' && cli.wslDistro !== undefined;
  if (flags.write && isOutOfReach)
    console.error('Under WSL, --write cannot reach Claude Desktop. No file was changed.');

  // Check the file before making the key: a key that is made and then lost must be rotated.
  const file =
    flags.write && !isOutOfReach
      ? openClientFile(fileOf(client), clientConfiguration(client, connection))
      : undefined;
  const label = flags.label ?? client;
  const taken = await findKey(admin, label);
  const isRotated = taken !== undefined;
  const name = flags.name ?? entryName(file?.entries ?? {}, { ...server, url, isRotated });
  const key = taken ? await rotateKey(admin, taken, flags) : await createKey(admin, label, flags);
  const configuration = clientConfiguration(client, {
    ...connection,
    token: key.token,
    name,
    isRotated,
  });
  const printConfiguration = (): void => {
    const vault = `It connects ${client} to ${visibleLine(server.vault)}, as "${name}"`;
    const other = flags.name ? '' : ' (for a second vault, choose another --name)';
    const advice = `${configuration.instruction} ${vault}${other}. The key is not shown again.\n`;
    if (!admin.json) console.error(advice);
    admin.print({ ...key, configuration }, () => visibleText(configuration.text));
  };
  if (!file) return printConfiguration();

  try {
    const backup = file.write(configuration);
    admin.print({ ...key, configuration, file: file.path, backup }, () =>
      [
        `Added Lettuce to ${file.path}. Restart ${client} to pick it up.`,
        `Its entry "${name}" leads to ${server.vault}.`,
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

/** The vault's own entry if the file has one, and else a name that no other server has. */
function entryName(
  entries: Record<string, unknown>,
  { vault, id, url, isRotated }: ServerInfo & { url: string; isRotated: boolean },
): string {
  const own = Object.keys(entries).filter((name) => {
    const target = targetOf(entries[name]);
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

async function rotateKey(admin: Admin, taken: ListedKey, flags: ConnectFlags): Promise<IssuedKey> {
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
