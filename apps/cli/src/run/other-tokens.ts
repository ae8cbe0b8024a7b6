// Keeps the admin token and the vault's other keys from the command. `connect` puts keys into the
// clients' settings, which the command must still be able to read, so it is shown stand-ins.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { type Client, CLIENTS, entryTarget } from '#clients';
import { sameLabel } from '#proposals';
import { realPath } from '#vault/settings';
import { attempt } from '../attempt';
import { isWorkingToken, readEntries } from '../connect/entries';
import { entryFile, settingsPath } from '../connect/places';
import { readRecords } from '../connect/records';
import { replaceFile, SettingsFiles } from '../connect/settings/file';
import { unlessFailure } from '../exit-codes';
import type { Server } from '../rest/admin';
import { visibleLine } from '../terminal/visible';
import type { StandIn } from './walls/plan';

const TOKEN = /lt[ka]_[\w-]{43}/g;
/** Lettuce's settings name the vault and the state folder, and several are secrets. */
const OWN_VARIABLE = /^(LETTUCE_|REDIS_URL$)/;
/** A chosen admin token that is shorter is also an ordinary word, which must not be replaced. */
const MIN_MASKED_LENGTH = 12;

interface Run {
  vault: string;
  label: string;
  adminToken: string;
}

export class OtherTokens {
  /** Each secret that was found, and what the command sees in its place. */
  private readonly masks = new Map<string, string>();
  /** Tokens that the command may see: its own key's, and those that do not open this vault. */
  private readonly harmless: Set<string>;
  /** The settings files that hold a secret, with their text. */
  private readonly files = new Map<string, string>();
  /** The folders that hold those files, or symlinks to them. */
  private readonly folders = new Set<string>();

  private constructor(
    private readonly server: Server,
    { label, adminToken }: Run,
  ) {
    this.harmless = new Set(ownTokens(server, label));
    if (adminToken.length >= MIN_MASKED_LENGTH) this.addMask(adminToken);
  }

  static async find(server: Server, run: Run): Promise<OtherTokens> {
    const tokens = new OtherTokens(server, run);
    await tokens.mask(Object.values(process.env).join('\n'));
    for (const file of filesWithEntries(server, run.vault)) {
      const text = readBytes(file);
      if (text === undefined || (await tokens.mask(text)) === text) continue;
      tokens.files.set(realPath(file), text);
      tokens.folders.add(realPath(path.dirname(file)));
      if (file === settingsPath('~/.claude.json')) tokens.folders.add(claudeBackups());
    }
    return tokens;
  }

  /** The text without the secrets in it. */
  async mask(text: string): Promise<string> {
    for (const [token] of text.matchAll(TOKEN)) {
      if (this.masks.has(token) || this.harmless.has(token)) continue;
      if (await isWorkingToken(token, this.server)) this.addMask(token);
      else this.harmless.add(token);
    }
    return this.maskKnown(text);
  }

  environment(): NodeJS.ProcessEnv {
    const kept = Object.entries(process.env).filter(
      ([name, value = '']) => !OWN_VARIABLE.test(name) && this.maskKnown(value) === value,
    );
    return Object.fromEntries(kept);
  }

  makeStandIns(ownFolder: string): StandIn[] {
    const folder = path.join(ownFolder, 'stand-ins');
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    return [...this.files].map(([file, text], number) => {
      const standIn = path.join(folder, `${number}`);
      fs.writeFileSync(standIn, this.maskKnown(text), { encoding: 'latin1', mode: 0o600 });
      return { file, standIn };
    });
  }

  /**
   * The outermost first. The running client's own folder stays the real one, since it has databases
   * there that its other sessions share, and files that it must be able to replace.
   */
  foldersToSnapshot(client: Client | undefined): string[] {
    const own = client && realPath(path.dirname(entryFile(client, undefined)));
    const isOwn = (folder: string): boolean => folder === own && folder !== realPath(os.homedir());
    const folders = [...this.folders].filter((folder) => folder !== '/' && !isOwn(folder)).sort();
    for (const folder of folders) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folders;
  }

  /** What a client has saved in a stand-in goes to the real file, unless that has changed too. */
  keepChanges(standIns: StandIn[]): void {
    for (const { file, standIn } of standIns) {
      const original = this.files.get(file);
      let saved = readBytes(standIn);
      for (const [secret, mask] of this.masks) saved = saved?.replaceAll(mask, () => secret);
      if (!saved || saved === original || readBytes(file) !== original) continue;
      try {
        replaceFile(file, Buffer.from(saved, 'latin1'), 0o600);
      } catch (fault) {
        // The run's work must still be filed.
        console.error(
          visibleLine(`The change to ${file} was not kept: ${(fault as Error).message}.`),
        );
      }
    }
  }

  private addMask(secret: string): void {
    this.masks.set(secret, `token-${this.masks.size + 1}-hidden-by-lettuce-run`);
  }

  private maskKnown(text: string): string {
    return [...this.masks].reduce(
      (masked, [secret, mask]) => masked.replaceAll(secret, mask),
      text,
    );
  }
}

function ownTokens(server: Server, label: string): string[] {
  const files = new SettingsFiles();
  return readRecords(files)
    .filter((record) => record.vaultId === server.id && sameLabel(record.label, label))
    .flatMap(({ client, entry }) => {
      const entries = unlessFailure(() => readEntries(files.open(entry.file), client));
      return entryTarget(entries?.[entry.name]).token ?? [];
    });
}

/** Each client's settings, with the backups that Lettuce and the client make of them. */
function filesWithEntries(server: Server, vault: string): string[] {
  const recorded = readRecords(new SettingsFiles()).filter(({ vaultId }) => vaultId === server.id);
  const files = [
    ...CLIENTS.map((client) => entryFile(client, vault)),
    ...recorded.map(({ entry }) => entry.file),
  ].flatMap((file) => [file, realPath(file)]);
  const found = [
    ...files.flatMap((file) => filesIn(path.dirname(file)).filter((each) => each.startsWith(file))),
    ...filesIn(claudeBackups()),
  ];
  return [...new Set(found)];
}

function claudeBackups(): string {
  return realPath(settingsPath('~/.claude/backups'));
}

function filesIn(folder: string): string[] {
  return (attempt(() => fs.readdirSync(folder)) ?? []).map((name) => path.join(folder, name));
}

/** One character for each byte, so that any file is written back as it was. */
function readBytes(file: string): string | undefined {
  return attempt(() => (fs.statSync(file).isFile() ? fs.readFileSync(file, 'latin1') : undefined));
}
