import v8 from 'node:v8';
import {
  readSettings,
  type Settings,
  STARTUP_FAULT_EXIT_CODE,
  StartupFault,
} from '#vault/settings';
import { log, logFault } from './log';

type Stop = () => Promise<void>;

/** Runs a server process: `start` resolves to the function that stops it on SIGINT or SIGTERM. */
export function runService(
  name: string,
  start: (settings: Settings, stopping: AbortSignal) => Promise<Stop>,
): void {
  // With memory to spare, V8 lets its heap grow fourfold before it collects.
  v8.setFlagsFromString('--heap-growing-percent=30');
  log.setBindings({ name });
  const fail = (fault: unknown): never => {
    const isExpected = fault instanceof StartupFault;
    if (isExpected) console.error(`lettuce ${name}: ${fault.message}`);
    else logFault('The process failed', fault);
    process.exit(isExpected ? STARTUP_FAULT_EXIT_CODE : 1);
  };
  process.on('uncaughtException', fail);

  const stopping = new AbortController();
  const stop = async (): Promise<void> => {
    const stopService = await started;
    await stopService();
    log.info('Stopped');
    process.exit(0);
  };
  // Listen before `start`; otherwise a signal during its first steps would kill the process.
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => {
      if (stopping.signal.aborted) return;
      stopping.abort();
      stop().catch(fail);
    });
  }
  const begin = async (): Promise<Stop> => {
    const settings = readSettings();
    log.level = settings.logLevel;
    return start(settings, stopping.signal);
  };
  const started = begin().catch(fail);
}
