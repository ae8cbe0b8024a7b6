import v8 from 'node:v8';

/** The exit code of a process that starting again would not help (EX_CONFIG). */
export const STARTUP_FAULT_EXIT_CODE = 78;

/** Something that the person must put right before Lettuce can start. The message says what. */
export class StartupFault extends Error {}

/** Runs a server process: `start` resolves to the function that stops it on SIGINT or SIGTERM. */
export function runService(
  name: string,
  start: (stopping: AbortSignal) => Promise<() => Promise<void>>,
): void {
  // With memory to spare, V8 lets its heap grow fourfold before it collects.
  v8.setFlagsFromString('--heap-growing-percent=30');
  const fail = (fault: unknown): never => {
    const expected = fault instanceof StartupFault;
    console.error(`lettuce ${name}:`, expected ? fault.message : fault);
    process.exit(expected ? STARTUP_FAULT_EXIT_CODE : 1);
  };
  const stopping = new AbortController();
  // Before `start`, or a signal during its first steps would kill the process outright.
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      if (stopping.signal.aborted) return;
      stopping.abort();
      started.then((stop) => stop()).then(() => process.exit(0), fail);
    });
  }
  const started = start(stopping.signal).catch(fail);
}
