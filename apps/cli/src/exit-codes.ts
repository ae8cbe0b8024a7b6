import { CommanderError } from 'commander';
import type { Refusal, RefusalCode } from '#proposals';
import { STARTUP_FAULT_EXIT_CODE, StartupFault } from '#vault/settings';
import { visibleLine, visibleText } from './terminal/visible';

const DONE = 0;
const REFUSED = 1;
const WRONG_USAGE = 2;
const NO_SERVER = 3;
const OUTCOME_UNKNOWN = 4;
/** As in a shell. */
const UNKNOWN_COMMAND = 127;
/** How many of a changeset's stale files a refusal names. */
const MAX_STALE = 10;

export const EXIT_CODES_IN_WORDS =
  `Exit codes: ${DONE} done, ${REFUSED} refused, ${WRONG_USAGE} wrong usage, ${NO_SERVER} no server ` +
  `answers,\n${OUTCOME_UNKNOWN} outcome unknown, ${STARTUP_FAULT_EXIT_CODE} a server cannot start as it is set up.`;

/** A refusal from the gateway, or one that the CLI makes itself. */
export type Problem = Omit<Refusal, 'code'> & {
  code: RefusalCode | 'wrongUsage' | 'noServer' | 'unusableFile' | 'unknownCommand' | 'noSandbox';
};

/** Any other code is a refusal. */
const EXIT_CODES: Partial<Record<Problem['code'], number>> = {
  wrongUsage: WRONG_USAGE,
  noServer: NO_SERVER,
  outcomeUnknown: OUTCOME_UNKNOWN,
  unknownCommand: UNKNOWN_COMMAND,
  noSandbox: STARTUP_FAULT_EXIT_CODE,
};

/** Ends the command with a problem. */
export class Failure extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function failure(code: Problem['code'], message: string, hint?: string): Failure {
  return new Failure({ code, message, hint });
}

/** What the action gives, or undefined if it ends in a `Failure`. */
export function unlessFailure<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (fault) {
    if (fault instanceof Failure) return undefined;
    throw fault;
  }
}

export function exitCodeOf(problem: Problem): number {
  return EXIT_CODES[problem.code] ?? REFUSED;
}

export function wasRefused(problem: Problem): boolean {
  return exitCodeOf(problem) === REFUSED;
}

export function describeProblem({ code, message, hint, stale = [] }: Problem): string {
  const text = [
    `${visibleLine(code)}: ${visibleText(message)}`,
    ...stale.slice(0, MAX_STALE).map((each) => visibleLine(`  ${each.path}: ${each.staleReason}`)),
    ...(stale.length > MAX_STALE ? [`  and ${stale.length - MAX_STALE} more stale files`] : []),
  ].join('\n');
  return hint ? `${text}\n${visibleText(hint)}` : text;
}

/** Prints what went wrong, and gives the exit code for it. An unexpected fault is thrown again. */
export function reportFault(fault: unknown): number {
  if (fault instanceof CommanderError) return fault.exitCode === DONE ? DONE : WRONG_USAGE;
  if (fault instanceof Failure) {
    console.error(describeProblem(fault.problem));
    return exitCodeOf(fault.problem);
  }
  if (!(fault instanceof StartupFault)) throw fault;
  console.error(`lettuce: ${visibleText(fault.message)}`);
  return STARTUP_FAULT_EXIT_CODE;
}
