import type { Announcement } from '#proposals';
import type { Vault } from '#vault';
import type { Disk } from './disk/disk';
import type { Indexer } from './indexing/indexer';

/** All that the worker's parts use of the world outside, so that tests can make any of it fail. */
export interface Environment {
  vault: Vault;
  disk: Disk;
  clock: { now(): number; sleep(milliseconds: number): Promise<void> };
  indexer: Indexer;
  acquireLock: () => boolean;
  announce: (announcements: Announcement[]) => void;
}
