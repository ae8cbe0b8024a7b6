import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Piscina } from 'piscina';

const IDLE_MS = 10_000;

/** A thread for reads that would hold up the event loop. It runs only while there is work for it. */
@Injectable()
export class SideThread implements OnApplicationShutdown {
  private readonly pool = new Piscina({ minThreads: 0, maxThreads: 1, idleTimeout: IDLE_MS });

  /** `filename` is that of the module which exports `task`. */
  run<Input, Output>(
    filename: string,
    task: (input: Input) => Output,
    input: Input,
  ): Promise<Output> {
    return this.pool.run(input, { filename, name: task.name }) as Promise<Output>;
  }

  async onApplicationShutdown(): Promise<void> {
    await this.pool.destroy();
  }
}
