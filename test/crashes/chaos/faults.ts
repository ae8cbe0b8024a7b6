import { setTimeout as sleep } from 'node:timers/promises';
import { type Envelope, jobOptionsFor } from '#queue';
import type { Running } from '../../system/processes';
import { inQueue } from '../rig';
import { type Cluster, until } from './cluster';
import type { Random } from './random';

type Fault = Exclude<keyof Faults, 'counts' | 'recoveries' | 'kills' | 'strike'>;

/** One round of faults. Redis comes up most often because it is the cheapest to start again. */
export const ROUND: Fault[] = [
  ...(['killRedis', 'killRedis', 'killRedis', 'killRedis', 'killRedis'] as const),
  ...(['killWorker', 'killWorker', 'killGateway', 'killWorkerAndRedis'] as const),
  ...(['pauseWorker', 'pauseRedis', 'wipeRedis', 'cutConnections', 'redeliverJob'] as const),
];

export class Faults {
  readonly counts: Record<string, number> = {};
  /** Milliseconds from each kill to the next served command. */
  readonly recoveries: Record<string, number[]> = {};
  kills = 0;
  private gatewayRestart = Promise.resolve();

  constructor(
    private readonly cluster: Cluster,
    private readonly random: Random,
  ) {}

  async strike(fault: Fault) {
    await sleep(this.random.below(150));
    await this[fault]();
    await this.cluster.serves();
    this.counts[fault] = (this.counts[fault] ?? 0) + 1;
  }

  async killRedis() {
    await this.kill(this.cluster.redis.process);
    await this.timed('Redis', () => this.cluster.redis.start());
  }

  async killWorker(withRedis = false) {
    const { cluster } = this;
    await cluster.standbyIsReady();
    await this.kill(cluster.worker);
    cluster.worker = cluster.standby;
    await (withRedis ? this.killRedis() : this.timed('worker, to its standby'));
    cluster.standby = cluster.lettuce.start('worker');
  }

  killWorkerAndRedis() {
    return this.killWorker(true);
  }

  async killWorkerWithoutStandby() {
    const { cluster } = this;
    await cluster.kill(cluster.standby);
    await this.kill(cluster.worker);
    cluster.worker = cluster.lettuce.start('worker');
    await this.timed('worker, started anew');
    cluster.standby = cluster.lettuce.start('worker');
  }

  /** The other gateway carries on, and so do the faults. */
  async killGateway(timedAs = 'gateway, amid further faults') {
    await this.gatewaysAreUp();
    const gateway = this.random.pick(this.cluster.gateways);
    gateway.up = false;
    await this.kill(gateway.process);
    gateway.process = this.cluster.lettuce.start('gateway', { LETTUCE_PORT: gateway.port });
    const listens = () => until('a gateway', () => gateway.client.http('GET', '/v1').then(Boolean));
    const restart = () => listens().then(() => void (gateway.up = true));
    this.gatewayRestart = this.timed(timedAs, restart, [gateway]);
    this.gatewayRestart.catch(() => {});
  }

  async killGatewayAndWait() {
    await this.killGateway('gateway');
    await this.gatewaysAreUp();
  }

  gatewaysAreUp() {
    return this.gatewayRestart;
  }

  pauseWorker() {
    return this.pause(this.cluster.worker);
  }

  pauseRedis() {
    return this.pause(this.cluster.redis.process);
  }

  wipeRedis() {
    return this.inRedis((_queue, redis) => redis.flushall());
  }

  /** Unlike a kill, this leaves the jobs in Redis. */
  cutConnections() {
    return this.inRedis(async (_queue, redis) => {
      const ids = ((await redis.client('LIST')) as string).match(/(?<=^id=)\d+/gm) ?? [];
      const chosen = ids.slice(0, -1).filter(() => this.random.below(2) === 0);
      for (const id of chosen) await redis.client('KILL', 'ID', id);
    });
  }

  /** Copies a job in hand, and adds it again: at once, or when its events have been erased. */
  redeliverJob() {
    return this.inRedis(async (queue) => {
      const copies: Envelope[] = [];
      await until('a job to copy', async () => {
        const jobs = await queue.getJobs(['active', 'waiting', 'prioritized']);
        return copies.push(...jobs.flatMap((job) => (job?.data.id ? [job.data] : []))) > 0;
      });
      await sleep(this.random.pick([50, 50, 500, 1500]));
      for (const copy of copies)
        await queue.add('copy', copy, { ...jobOptionsFor(copy.command.principal), jobId: copy.id });
    });
  }

  private async kill(running: Running) {
    await this.cluster.kill(running);
    this.kills++;
  }

  private async timed(what: string, restart = async () => {}, through = this.cluster.gateways) {
    const start = performance.now();
    await restart();
    await this.cluster.serves(through);
    (this.recoveries[what] ??= []).push(Math.round(performance.now() - start));
  }

  /** Now and then for longer than any of the timeouts. */
  private async pause({ child }: Running) {
    child.kill('SIGSTOP');
    await sleep(this.kills > 100 && this.random.below(20) === 0 ? 6000 : this.random.below(700));
    child.kill('SIGCONT');
  }

  private inRedis(act: Parameters<typeof inQueue>[2]) {
    return inQueue(this.cluster.lettuce, this.cluster.redis.socket, act);
  }
}
