import { monitorEventLoopDelay } from 'node:perf_hooks';

/** Sampling more often would keep an idle process busy. */
const SAMPLE_EVERY_MS = 250;

/** Starts measuring. The function gives the longest delay since its last call, in seconds. */
export function watchEventLoop(): () => number {
  const histogram = monitorEventLoopDelay({ resolution: SAMPLE_EVERY_MS });
  histogram.enable();
  return () => {
    const delayMs = Math.max(0, histogram.max / 1e6 - SAMPLE_EVERY_MS);
    histogram.reset();
    return delayMs / 1000;
  };
}
