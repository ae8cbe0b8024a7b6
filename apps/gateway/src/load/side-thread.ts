import { Piscina } from 'piscina';
import { errorCode } from '#vault';

const IDLE_MS = 10_000;
/** A key has one read at a time, so with several threads a slow one holds up no other key. */
const MAX_THREADS = 8;
const BOUNDS = { threads: 2, ms: 15_000, bytes: 300 * 1024 * 1024, checkMs: 25 };

type AnyTask = (input: never) => unknown;
type InputOf<Task extends AnyTask> = Parameters<Task>[0];
type OutputOf<Task extends AnyTask> = Awaited<ReturnType<Task>>;

type WithBytes = { bytes: Uint8Array };

/** A module in `tools` that is an entry of the bundle, and the function that it exports. */
interface TaskName {
  module: string;
  name: string;
}

export class TooMuchWork extends Error {
  constructor(readonly resource: 'time' | 'memory') {
    super(`The task takes too much ${resource}.`);
  }
}

/** Threads for reads that would hold up the event loop. Each runs only while there is work for it. */
export class SideThread {
  private readonly pool = poolOf(MAX_THREADS);
  /** Apart from the others, so that a steady flow of small tasks does not keep a large library loaded. */
  private readonly boundedPool = poolOf(BOUNDS.threads);

  /** `signal` ends the task's thread. */
  run<Task extends AnyTask>(
    task: TaskName,
    input: InputOf<Task>,
    signal?: AbortSignal,
  ): Promise<OutputOf<Task>> {
    return this.pool.run(input, { ...locate(task), signal }) as Promise<OutputOf<Task>>;
  }

  /**
   * For a file that may unpack to any size. The task is handed `bytes` for good. It throws
   * `TooMuchWork` once the task passes its bounds.
   */
  async runBounded<Task extends AnyTask>(
    task: TaskName,
    input: InputOf<Task> & WithBytes,
  ): Promise<OutputOf<Task>> {
    const stopper = new AbortController();
    // A thread's limit on its heap does not count buffers, so the whole process is watched.
    let least = process.memoryUsage.rss();
    const end = performance.now() + BOUNDS.ms;
    const watch = setInterval(() => {
      const used = process.memoryUsage.rss();
      least = Math.min(least, used);
      if (used - least > BOUNDS.bytes) stopper.abort(new TooMuchWork('memory'));
      if (performance.now() > end) stopper.abort(new TooMuchWork('time'));
    }, BOUNDS.checkMs);
    const { buffer, length } = (input as WithBytes).bytes;
    // A small buffer shares its memory with others, and is copied.
    const transferList = length === buffer.byteLength ? [buffer as ArrayBuffer] : [];
    try {
      const options = { ...locate(task), transferList, signal: stopper.signal };
      return (await this.boundedPool.run(input, options)) as OutputOf<Task>;
    } catch (error) {
      stopper.signal.throwIfAborted();
      throw errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? new TooMuchWork('memory') : error;
    } finally {
      clearInterval(watch);
    }
  }
}

function poolOf(maxThreads: number): Piscina {
  return new Piscina({ minThreads: 0, maxThreads, idleTimeout: IDLE_MS, recordTiming: false });
}

function locate({ module, name }: TaskName): { filename: string; name: string } {
  return { filename: require.resolve(`#built/apps/gateway/src/tools/${module}`), name };
}
