import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { STARTUP_FAULT_EXIT_CODE } from '#vault/settings';
import { entryPoint } from '../installation';
import { Child } from './child';
import type { PrivateRedis } from './private-redis';
import { launchWatchdog } from './watchdog';

/** How long the worker keeps taking commands that the closing gateway still waits for. */
const DRAIN_MS = 3000;
/** How long the command in hand may take. Past that, the next start recovers it from the log. */
const GRACE_MS = 30_000;
/** A Redis that misses this many pings in a row is started anew. */
const MAX_MISSED_PINGS = 3;
const PING_EVERY_MS = 1000;
/** Node's default of 16 MB costs each process some 20 MB more, and gains it no speed. */
const SMALL_NURSERY = '--max-semi-space-size=4';
/** Otherwise glibc gives each thread a pool of its own, and keeps large blocks that were freed. */
const THRIFTY_MALLOC = { MALLOC_ARENA_MAX: '2', MALLOC_MMAP_THRESHOLD_: '131072' };

/** Keeps the processes running until a signal or a start-up fault, and then ends this one too. */
export class Supervisor {
  stopping = false;
  /** From then on a start-up fault may pass, as when the vault's disk is away for a moment. */
  hasServed = false;
  private readonly gateway: Child;
  private readonly worker: Child;
  private readonly redis?: Child;
  private readonly watchdog: Child;

  constructor(
    env: NodeJS.ProcessEnv,
    private readonly privateRedis: PrivateRedis | undefined,
    /** Removed at the end, however it comes. */
    private readonly scratchFolders: string[],
  ) {
    const child = (name: string, launch: () => ChildProcess): Child =>
      new Child(name, launch, (ending) => this.afterChange(ending));
    const launchService = (name: 'gateway' | 'worker'): ChildProcess =>
      spawn(process.execPath, [SMALL_NURSERY, entryPoint('cli'), name], {
        env: { ...THRIFTY_MALLOC, ...env, ...(privateRedis && { REDIS_URL: privateRedis.url }) },
        stdio: ['ignore', 'inherit', 'inherit'],
      });
    this.watchdog = child('the watchdog', () => launchWatchdog(scratchFolders));
    this.redis = privateRedis && child('Redis', privateRedis.launch);
    this.worker = child('the worker', () => launchService('worker'));
    this.gateway = child('the gateway', () => launchService('gateway'));
  }

  private afterChange(ending?: number | string): void {
    const pid = (child?: Child): number | '' => child?.process?.pid ?? '';
    const first = `${pid(this.gateway)} ${pid(this.worker)}`;
    this.watchdog.process?.stdin?.write(`${first}:${pid(this.redis)}\n`);
    if (ending === STARTUP_FAULT_EXIT_CODE && !this.hasServed) void this.stop(ending);
  }

  start(): void {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void this.stop(0));
    for (const child of [this.watchdog, this.redis, this.gateway, this.worker]) child?.start();
    void this.keepRedisReachable();
  }

  /** A Redis whose socket was deleted runs on, though nothing can connect to it any more. */
  private async keepRedisReachable(): Promise<void> {
    for (let missed = 0; this.privateRedis && !this.stopping; await sleep(PING_EVERY_MS)) {
      missed = !this.hasServed || (await this.privateRedis.isReachable()) ? 0 : missed + 1;
      if (missed < MAX_MISSED_PINGS || this.stopping) continue;
      console.error('lettuce serve: Redis does not answer on its socket, and is being stopped.');
      this.redis?.process?.kill('SIGKILL');
      missed = 0;
    }
  }

  async stop(exitCode: number): Promise<void> {
    if (this.stopping) return;
    this.stopping = true;
    const services = [this.gateway, this.worker];
    const signalServices = (signal: NodeJS.Signals): Promise<unknown> =>
      Promise.all(services.map((service) => service.stop(signal)));

    this.worker.disableRestart();
    await Promise.race([this.gateway.stop('SIGTERM'), sleep(DRAIN_MS)]);
    await Promise.race([signalServices('SIGTERM'), sleep(GRACE_MS)]);
    await signalServices('SIGKILL');
    // It holds nothing to save.
    await this.redis?.stop('SIGKILL');
    for (const folder of this.scratchFolders) fs.rmSync(folder, { recursive: true, force: true });
    await this.watchdog.stop('SIGKILL');
    process.exit(exitCode);
  }
}
