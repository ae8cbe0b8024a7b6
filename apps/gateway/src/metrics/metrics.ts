import { Injectable } from '@nestjs/common';
import { Gauge, Histogram, Registry } from 'prom-client';
import { EVENT_LOOP_DELAY, VaultClient } from '#queue';
import { watchEventLoop } from '#service';
import { Vault } from '#vault';

const BUCKETS = [0.002, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5, 30];

/** This gateway's metrics. No label may name a note, a proposal or an agent. */
@Injectable()
export class Metrics {
  readonly registry = new Registry();
  readonly toolCalls = this.durations('tool_call', 'Tool calls', ['tool', 'outcome']);
  readonly requests = this.durations('request', 'HTTP requests', ['method', 'route', 'outcome']);
  readonly queueWait = this.durations('queue_wait', 'How long commands waited for the worker');

  constructor(vault: Vault, worker: VaultClient) {
    const longestDelay = watchEventLoop();
    const registers = [this.registry];
    new Gauge({
      name: 'lettuce_pending_proposals',
      help: 'Proposals that wait for the person',
      registers,
      collect(): void {
        this.set(vault.proposals.pending().length);
      },
    });
    new Gauge({
      name: 'lettuce_index_ready',
      help: '1 if the index is complete, 0 while it is being built',
      registers,
      collect(): void {
        this.set(Number(vault.index.isReady()));
      },
    });
    new Gauge({
      name: 'lettuce_event_loop_delay_seconds',
      help: 'The longest delay of the event loop that was sampled since the last scrape',
      labelNames: ['process'],
      registers,
      async collect(): Promise<void> {
        const ofWorker = await worker.ask<number>(EVENT_LOOP_DELAY, {});
        this.reset();
        this.set({ process: 'gateway' }, longestDelay());
        if (ofWorker !== undefined) this.set({ process: 'worker' }, ofWorker);
      },
    });
  }

  private durations(name: string, help: string, labelNames: string[] = []): Histogram {
    const registers = [this.registry];
    return new Histogram({
      name: `lettuce_${name}_seconds`,
      help,
      labelNames,
      buckets: BUCKETS,
      registers,
    });
  }
}
