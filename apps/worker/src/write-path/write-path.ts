import { type Refusal, refuse, staleRefusal, type StateEvent } from '#proposals';
import { storageFault } from '../disk/durable';
import type { Entry, Started, Step, Verdict } from '../event-log/entry';
import type { EventLog } from '../event-log/event-log';
import type { Projections } from '../projections/projections';
import type { SecondLook } from './second-look';
import type { Steps } from './steps';

const INTERRUPTED = refuse(
  'unavailable',
  'The worker was interrupted before it made this change, so nothing was changed.',
  'Try again.',
).error;

/** The one way in which a note changes: for accepts, live writes and link rewrites alike. */
export class WritePath {
  constructor(
    private readonly log: EventLog,
    private readonly steps: Steps,
    private readonly secondLook: SecondLook,
    private readonly projections: Projections,
    private readonly now: () => number,
  ) {}

  /** Makes writes whose `writeStarted` events have just been logged. */
  perform(entry: Entry, writes: readonly Started[]): Verdict[] {
    return this.record(entry, writes, (step) => this.attempt(step));
  }

  /** Decides writes that a crash or a fault left without a verdict. */
  resume(entry: Entry, writes: readonly Started[]): void {
    this.record(entry, writes, (step) => (this.steps.wasCommitted(step) ? undefined : INTERRUPTED));
  }

  private attempt(step: Step): Refusal | undefined {
    try {
      this.steps.begin(step);
      const conclusion = this.steps.conclude(step);
      if (conclusion === 'committed') return undefined;
      const newPath = 'to' in step ? step.to : undefined;
      return staleRefusal(conclusion, { path: step.path, newPath }).error;
    } catch (fault) {
      // If the change was made all the same, it may not be durable: no success rests on that.
      if (this.steps.wasCommitted(step)) throw fault;
      const cause = storageFault(fault) ?? (fault as Error).message;
      return refuse('storageFailed', `${step.path} was not changed: ${cause}.`).error;
    }
  }

  private record(
    entry: Entry,
    writes: readonly Started[],
    refusalOf: (step: Step) => Refusal | undefined,
  ): Verdict[] {
    if (writes.length === 0) return [];
    const verdicts = writes.map(({ step }): Verdict => {
      const refusal = refusalOf(step);
      const { staged } = step;
      return refusal
        ? { type: 'writeAbandoned', staged, refusal }
        : { type: 'writeCommitted', staged };
    });
    const isCommitted = (index: number): boolean => verdicts[index]?.type === 'writeCommitted';
    const committed = writes.filter((_, index) => isCommitted(index));
    const events: StateEvent[] = committed.flatMap(({ onCommit }) => onCommit);

    this.steps.sync(writes.flatMap(({ step }) => pathsOf(step)));
    this.log.extend(entry, [...verdicts, ...events]);
    writes.forEach(({ step }, index) =>
      this.secondLook.watch(step, isCommitted(index), this.now()),
    );
    this.projections.apply(events);
    this.projections.notesChanged(committed.flatMap(({ step }) => pathsOf(step)));
    return verdicts;
  }
}

/** The paths that a step changes. */
export function pathsOf(step: Step): string[] {
  return 'to' in step ? [step.path, step.to] : [step.path];
}
