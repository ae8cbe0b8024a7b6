import os from 'node:os';
import path from 'node:path';
import { isInside, outermost, realPath } from './paths';
import { userStateFolder, type Settings } from './settings';

/** Where `serve` puts Redis's socket if the state folder's path is too long for one. */
export function spareSocketFolder(): string {
  return `/var/tmp/lettuce-${process.getuid?.()}`;
}

/** Where Lettuce keeps what it can get or make again, for all vaults. */
export function userCacheFolder(): string {
  return path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'lettuce');
}

/** Holds every working copy of this user. A guard closes it only to a client started in the vault. */
export function copiesFolder(): string {
  return realPath(path.join(userCacheFolder(), 'copies'));
}

/** What no agent may open: the places of the admin token and the index, and Redis's socket. */
export function privatePaths({ stateDir, redisUrl }: Settings): string[] {
  const paths = [path.resolve(userStateFolder()), stateDir];
  if (redisUrl?.startsWith('unix:')) {
    const socket = decodeURIComponent(new URL(redisUrl).pathname);
    // The socket itself has a new path at each start.
    paths.push(isInside(socket, spareSocketFolder()) ? spareSocketFolder() : socket);
  }
  return outermost(paths);
}
