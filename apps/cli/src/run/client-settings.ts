// Brings the clients' project settings and skills into the copy, less the guard, which would close
// the client's own tools there. It runs while nothing else can write in the copy.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { CLIENT_SETTINGS } from '#clients';
import { ancestorsOf, isWithin } from '#markdown';
import { readJson, realPath } from '#vault/settings';
import { withoutGuards } from '../connect/without-guards';
import type { Server } from '../rest/admin';
import type { OtherTokens } from './other-tokens';

/** Clients keep whole checkouts of the vault here, hidden folders included. */
const CHECKOUTS = /^[^/]+\/worktrees$/;

interface Places {
  server: Server;
  vault: string;
  copy: string;
  /** Beside the copy, where the command cannot reach. */
  ownFolder: string;
  tokens: OtherTokens;
}

type Entry = { link: string } | { bytes: Buffer; mode: number };

/**
 * Only what has changed in the vault since the last run is replaced. So what a client has saved in
 * the copy, such as a permission that was granted, stays.
 */
export async function copyClientSettings(places: Places): Promise<void> {
  const { copy, ownFolder } = places;
  const record = path.join(ownFolder, 'copied.json');
  const earlier = new Map(Object.entries(readJson(record) ?? {}));
  const digests: Record<string, string> = {};
  for await (const [name, entry] of settingsInVault(places)) {
    digests[name] = hash('sha256', 'link' in entry ? `link ${entry.link}` : entry.bytes);
    if (earlier.get(name) !== digests[name] || !isIn(copy, name)) put(copy, name, entry);
  }
  for (const name of earlier.keys()) {
    const isLeftOver = !digests[name] && isIn(copy, name) && !isFolder(path.join(copy, name));
    if (isLeftOver) fs.rmSync(path.join(copy, name));
  }
  fs.mkdirSync(ownFolder, { recursive: true, mode: 0o700 });
  fs.writeFileSync(record, JSON.stringify(digests));
}

async function* settingsInVault(places: Places): AsyncGenerator<[string, Entry]> {
  const { server, vault, copy, tokens } = places;
  const unguarded = withoutGuards(server, vault);
  const names = [...CLIENT_SETTINGS];
  for (const name of names) {
    const file = path.join(vault, name);
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (!stats || CHECKOUTS.test(name)) continue;
    const real = realPath(file);
    // A link into the vault leads to the same place in the copy, which has only what the key sees.
    const leadsIntoVault = stats.isSymbolicLink() && isWithin(real, vault);
    const holdsGuard = [...unguarded.keys()].some((each) => isWithin(each, real));
    if (stats.isSymbolicLink() && (leadsIntoVault || !holdsGuard)) {
      yield [name, { link: leadsIntoVault ? copy + real.slice(vault.length) : real }];
      continue;
    }
    const target = fs.statSync(file);
    if (target.isDirectory()) names.push(...fs.readdirSync(file).map((each) => `${name}/${each}`));
    if (!target.isFile()) continue;
    const bytes = unguarded.has(real) ? unguarded.get(real) : fs.readFileSync(file);
    if (!bytes) continue;
    const masked = Buffer.from(await tokens.mask(bytes.toString('latin1')), 'latin1');
    yield [name, { bytes: masked, mode: target.mode & 0o777 }];
  }
}

/** An earlier command may have left a symlink for any part of the path. None is followed. */
function put(copy: string, name: string, entry: Entry): void {
  for (const folder of foldersOf(copy, name)) {
    if (isFolder(folder)) continue;
    fs.rmSync(folder, { force: true });
    fs.mkdirSync(folder);
  }
  const file = path.join(copy, name);
  fs.rmSync(file, { recursive: true, force: true });
  if ('link' in entry) fs.symlinkSync(entry.link, file);
  else fs.writeFileSync(file, entry.bytes, { mode: entry.mode, flag: 'wx' });
}

function isIn(copy: string, name: string): boolean {
  const exists = (): unknown => fs.lstatSync(path.join(copy, name), { throwIfNoEntry: false });
  return foldersOf(copy, name).every(isFolder) && Boolean(exists());
}

/** The folders that lead to `name`, the outermost first. */
function foldersOf(copy: string, name: string): string[] {
  return ancestorsOf(name).map((folder) => path.join(copy, folder));
}

function isFolder(file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false })?.isDirectory() ?? false;
}
