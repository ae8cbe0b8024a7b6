/** The exit code of a process that starting again would not help (EX_CONFIG). */
export const STARTUP_FAULT_EXIT_CODE = 78;

/** Something that the person must put right before Lettuce can start. The message says what. */
export class StartupFault extends Error {}
