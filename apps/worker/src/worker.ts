import { setTimeout as sleep } from 'node:timers/promises';
import { NestFactory } from '@nestjs/core';
import type { Announcement } from '#proposals';
import { addressOf, ANNOUNCEMENTS, RedisLink, VaultClient, VaultServer } from '#queue';
import type { Vault } from '#vault';
import { realDisk } from './disk/real-disk';
import type { VaultLock } from './disk/vault-lock';
import { Engine } from './engine';
import { Indexer } from './indexing';
import { Consumer } from './queue/consumer';
import { TidyTimer } from './tidy-timer';
import { WorkerModule } from './worker.module';

/** How long a stop waits for Redis to take the last answer. */
const REDIS_PATIENCE_MS = 1000;

/** Recovers, then takes commands. Resolves to the function that stops it. */
export async function work(
  vault: Vault,
  lock: VaultLock,
  { redisUrl, vaultId }: { redisUrl: string; vaultId: string },
): Promise<() => Promise<void>> {
  const address = addressOf(redisUrl);
  const gateways = new VaultClient(address, vaultId);
  const announce = (announcements: Announcement[]): void => {
    gateways.tell(ANNOUNCEMENTS, announcements);
  };
  const indexer = new Indexer({
    root: vault.layout.root,
    stateDir: vault.layout.stateDir,
    vaultIsPresent: () => vault.isPresent(),
    onOutsideChange: (path) => announce([{ type: 'noteChanged', path }]),
  });
  const holdLock = (): boolean => lock.hold();
  const engine = new Engine({ vault, disk: realDisk, indexer, holdLock, announce, now: Date.now });
  indexer.start();
  await engine.recover();
  vault.proposals.pending();

  const tidyTimer = new TidyTimer(engine);
  tidyTimer.soon();
  const consumer = new Consumer(vault, vaultId, (envelope, earlierStarts) => {
    tidyTimer.soon();
    return indexer
      .givingWayTo(engine.handle(envelope, earlierStarts))
      .finally(() => tidyTimer.soon());
  });
  const link = new RedisLink(address, vaultId);
  void link.run((session) => consumer.start(session));

  const app = await NestFactory.createMicroservice(
    WorkerModule.with(vault, engine, indexer, consumer),
    {
      strategy: new VaultServer(address, vaultId),
      logger: ['error'],
    },
  );
  await app.listen();

  return async () => {
    await Promise.race([consumer.stop(), engine.idle().then(() => sleep(REDIS_PATIENCE_MS))]);
    link.close();
    // Only now, as a gateway soon stops waiting for a worker that no longer listens.
    await app.close();
    await engine.idle();
    await tidyTimer.finish();
    await indexer.close();
    await gateways.close();
  };
}
