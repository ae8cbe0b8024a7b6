import pino, { type DestinationStream } from 'pino';

/** How long the repeats of a fault are counted before they are logged as one line. */
const REPEAT_WINDOW_MS = 60_000;
/** Proposals and staged files are named by UUIDs, which turn up in the paths of system errors. */
const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

/** The process's log. Never give it a token, a note's text, or a proposal's id or reason. */
export const log = pino(
  {
    base: {},
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    hooks: { streamWrite: (line) => line.replace(UUID, '<id>') },
  },
  standardError(),
);

const repeats = new Map<string, number>();

/** Logs a fault at once, and its repeats as a count. `message` says what failed. */
export function logFault(message: string, fault?: unknown): void {
  const cause = fault === undefined ? undefined : causesOf(fault).join(': ');
  const kind = `${message} ${cause}`.replace(UUID, '');
  const count = repeats.get(kind);
  repeats.set(kind, count === undefined ? 0 : count + 1);
  if (count !== undefined) return;
  log.error({ cause, stack: stackOf(fault) }, message);
  const countRepeats = (): void => {
    const times = repeats.get(kind);
    if (!times) return void repeats.delete(kind);
    log.error({ cause, repeats: times }, message);
    repeats.set(kind, 0);
    setTimeout(countRepeats, REPEAT_WINDOW_MS).unref();
  };
  setTimeout(countRepeats, REPEAT_WINDOW_MS).unref();
}

/** Messages only: an error's other fields can hold a command's arguments. */
function causesOf(fault: unknown): string[] {
  const { message = String(fault), cause } = (fault ?? {}) as Partial<Error>;
  return cause === undefined ? [message] : [message, ...causesOf(cause)];
}

/** A stack helps with a defect in Lettuce, but not with a system call that failed. */
function stackOf(fault: unknown): string | undefined {
  const { stack, syscall, cause } = (fault ?? {}) as Partial<NodeJS.ErrnoException>;
  if (cause !== undefined) return stackOf(cause);
  return syscall ? undefined : stack;
}

function standardError(): DestinationStream {
  if (!process.stderr.isTTY) return process.stderr;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- only a terminal needs it
  const pretty = require('pino-pretty') as typeof import('pino-pretty');
  return pretty({ destination: 2, sync: true, singleLine: true, translateTime: 'SYS:HH:MM:ss' });
}

/** For Nest and its transports, of which only the errors are of interest. */
export const nestLogger = {
  log(): void {},
  warn(): void {},
  error: (fault: unknown): void => logFault('Nest reported a fault', fault),
};
