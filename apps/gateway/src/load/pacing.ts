import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Lanes } from './lanes';

/** A call that holds the event loop for longer than this is a costly one. */
const COSTLY_MS = 10;
/** After a costly call its key rests this many times as long, if another key is at work. */
const REST_FACTOR = 3;
const AT_WORK_MS = 5000;

/** Shares the gateway's event loop between keys, however many calls one of them sends. */
@Injectable()
export class Pacing {
  private readonly lanes = new Lanes();
  private readonly lastCalls = new Map<string, number>();

  /**
   * Starts `work` in the key's turn. Only the time until its first `await` counts against the key.
   * With `holdsTurn`, the key's next call starts only once this one has ended.
   */
  async run<Result>(
    label: string,
    work: () => Promise<Result>,
    { holdsTurn }: { holdsTurn: boolean },
  ): Promise<Result> {
    this.lastCalls.set(label, performance.now());
    let busyMs = 0;
    // Wrapped in an object, since the lane would otherwise wait for all of the work.
    const started = this.lanes.run(label, async () => {
      const start = performance.now();
      const result = work();
      busyMs = performance.now() - start;
      if (holdsTurn) await result;
      return { result };
    });
    void this.lanes.run(label, () =>
      busyMs > COSTLY_MS && this.isAnotherAtWork(label) ? sleep(busyMs * REST_FACTOR) : nextTurn(),
    );
    return (await started).result;
  }

  private isAnotherAtWork(label: string): boolean {
    const since = performance.now() - AT_WORK_MS;
    return [...this.lastCalls].some(([other, at]) => other !== label && at > since);
  }
}
