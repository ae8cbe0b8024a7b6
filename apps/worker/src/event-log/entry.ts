import type { Move } from '#markdown';
import type { Refusal, StateEvent } from '#proposals';

/** One change to one file of the vault, as recovery needs to know it. It holds no text. */
export type Step = {
  /** The name, in the staging folder, of the new text or of the file that is taken away. */
  staged: string;
  path: string;
  /** The inode of the file that the step puts in place. */
  inode: string;
} & (
  | { kind: 'create'; after: string }
  /** `before` and `after` are digests. With `relinking`, this rewrites links after that move. */
  | { kind: 'replace'; before: string; after: string; relinking?: Move }
  /** `to` is the new path, or for a delete the place in `.trash`. */
  | { kind: 'move' | 'delete'; before: string; to: string }
);

export type WriteEvent =
  | { type: 'writeStarted'; step: Step; onCommit: StateEvent[] }
  | { type: 'writeCommitted'; staged: string }
  | { type: 'writeAbandoned'; staged: string; refusal: Refusal }
  /** The files whose links a move may have to rewrite. */
  | { type: 'relinkingPlanned'; move: Move; paths: string[] }
  | { type: 'relinkingSkipped'; paths: string[] };

export type LoggedEvent = StateEvent | WriteEvent;

/** What one command did, from its first event until that is erased. */
export interface Entry {
  command: string;
  deadline: number;
  /** What to answer if the command's write, should it have one, is committed. */
  answer: object;
  events: LoggedEvent[];
  /** Set once all the events are in the files: `done`, or the code of a refusal. */
  outcome?: string;
}

export type CommandId = Pick<Entry, 'command' | 'deadline'>;
export type Started = Extract<WriteEvent, { type: 'writeStarted' }>;
export type Verdict = Extract<WriteEvent, { type: 'writeCommitted' | 'writeAbandoned' }>;

/** The entry's writes in order, each with its verdict if it has one yet. */
export function writesOf(entry: Entry): (Started & { verdict?: Verdict })[] {
  const writes = new Map<string, Started & { verdict?: Verdict }>();
  for (const event of entry.events) {
    if (event.type === 'writeStarted') writes.set(event.step.staged, { ...event });
    if (event.type !== 'writeCommitted' && event.type !== 'writeAbandoned') continue;
    const write = writes.get(event.staged);
    if (write) write.verdict = event;
  }
  return [...writes.values()];
}

export function isRelinking(step: Step): boolean {
  return step.kind === 'replace' && step.relinking !== undefined;
}

export function plansRelinking(entry: Entry): boolean {
  return entry.events.some(({ type }) => type === 'relinkingPlanned');
}
