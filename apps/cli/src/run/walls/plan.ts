import fs from 'node:fs';

/** A settings file that holds a secret, and the file that the command gets in its place. */
export interface StandIn {
  file: string;
  standIn: string;
}

/** A folder that holds such a file, and the folder that the command gets in its place. */
export interface Snapshot {
  folder: string;
  snapshot: string;
  /** What the real folder held at the start. */
  names: string[];
}

/** What the walls are to do. Every path is real, and exists. */
export interface Plan {
  /** Open to the command, though it lies in a hidden folder. */
  copy: string;
  /** Folders and sockets, none inside another. */
  hidden: string[];
  /** Folders of which the command gets empty ones of its own. */
  unshared: string[];
  standIns: StandIn[];
  /** The outermost first. */
  snapshots: Snapshot[];
}

/** One system's way to build the walls. */
export type Sandbox = (plan: Plan, argv: string[]) => Confinement;

export interface Confinement {
  /** The program and arguments that run what follows them inside the walls. */
  wrapper: string[];
  /** The command. It has further arguments if its own sandbox is to be the walls. */
  argv: string[];
  /** The paths that must be closed inside the wrapper. */
  closed: string[];
}

/** What `run` sends to the first process inside the walls. */
export type Order =
  { argv: string[]; closed: { path: string; identity: string }[] } | { signal: NodeJS.Signals };

/** What that process sends back, once. */
export type Report = { started: true } | { open: string } | { cannotStart: string };

/** The same for every path that leads to the file. */
export function identityOf(file: string): string {
  const { dev, ino } = fs.statSync(file, { bigint: true });
  return `${dev}:${ino}`;
}
