import { setTimeout as sleep } from 'node:timers/promises';
import type { Files } from '../../system/files';
import { clientOf, startLettuce } from '../../system/lettuce';
import { eventually, freePort, type Running } from '../../system/processes';
import { startRedisProcess } from '../../system/redis';
import { type Answer } from '../../system/requests';
import type { Call } from './history';
import type { Random } from './random';

const PATIENCE_MS = 60_000;

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
type Client = ReturnType<typeof clientOf>;

export interface Gateway {
  port: string;
  client: Client;
  process: Running;
  up: boolean;
  /** When the latest command that it served was sent. */
  servedFrom: number;
}

/** Redis, a worker with a standby, and two gateways. */
export async function startCluster(files: Files) {
  const redis = await startRedisProcess();
  const env = { REDIS_URL: redis.url, LETTUCE_COMMAND_TIMEOUT_MS: '5000' };
  const lettuce = await startLettuce({ files, env });
  const port = String(await freePort());
  const gateways: Gateway[] = [
    { port: lettuce.env.LETTUCE_PORT, process: lettuce.gateway },
    { port, process: lettuce.start('gateway', { LETTUCE_PORT: port }) },
  ].map((gateway) => {
    const client = clientOf(`http://127.0.0.1:${gateway.port}`);
    return { ...gateway, client, up: true, servedFrom: 0 };
  });

  const cluster = {
    lettuce,
    redis,
    gateways,
    worker: lettuce.worker,
    standby: lettuce.start('worker'),
    /** Whatever must not happen, in words. */
    violations: [] as string[],
    answers: {} as Record<string, number>,

    /** Sends a command through either gateway, and records what its caller can know. */
    async call(random: Random, send: (client: Client) => Promise<Answer>): Promise<Call> {
      const gateway = random.pick(gateways.filter(({ up }) => up));
      const start = performance.now();
      const { status, body } = await send(gateway.client).catch(() => NO_ANSWER);
      const end = performance.now();
      const code: string = body.error?.code ?? 'done';
      cluster.answers[code] = (cluster.answers[code] ?? 0) + 1;
      if (status === 500) cluster.violations.push(`500: ${body.error.message}`);
      if (status === 200) gateway.servedFrom = Math.max(gateway.servedFrom, start);
      if (status >= 500) await sleep(30);
      const outcome = status === 200 ? 'done' : status === 504 ? 'unknown' : 'refused';
      return { start, end, outcome, code, body };
    },

    /** Resolves once a command that is sent from now on has been served. */
    async serves(through = gateways) {
      const now = performance.now();
      await until('a served command', () => through.some(({ servedFrom }) => servedFrom > now));
    },

    standbyIsReady: () =>
      until('a standby worker', () => cluster.standby.output().includes('Standing by')),

    async kill(running: Running) {
      const { exitCode, signalCode } = running.child;
      if (exitCode !== null || signalCode !== null) {
        cluster.violations.push(`A process ended by itself: ${running.output()}`);
      }
      await running.end();
    },

    async stop() {
      await lettuce.stop();
      await redis.stop();
    },
  };
  await gateways[1]!.client.ready();
  return cluster;
}

const NO_ANSWER: Answer = { status: 504, body: { error: { code: 'connectionLost' } } };

export async function until(what: string, holds: () => boolean | Promise<boolean>) {
  await eventually(async () => {
    if (!(await holds())) throw new Error(`Waited in vain for ${what}.`);
  }, PATIENCE_MS);
}
