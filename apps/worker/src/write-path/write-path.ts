import { type Refusal, refuse, staleRefusal, type StateEvent } from '#proposals';
import { storageFault } from '../disk/storage-fault';
import type { Entry, Started, Step, Verdict } from '../event-log/entry';
import type { EventLog } from '../event-log/event-log';
import type { Projections } from '../projections/projections';
import type { SecondLook } from './second-look';
import type { Steps } from './steps';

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
    const verdicts = writes.map(({ step }) => verdictOn(step, this.attempt(step)));
    this.record(entry, writes, verdicts);
    return verdicts;
  }

  /** Decides writes that a crash or a fault left without a verdict. */
  resume(entry: Entry, writes: readonly Started[]): void {
    const verdicts = writes.map(({ step }) =>
      verdictOn(step, this.steps.wasCommitted(step) ? undefined : interruption(step)),
    );
    this.record(entry, writes, verdicts);
  }

  /** Changes the note. Gives the reason if it did not. */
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

  /** Makes the steps durable, logs their verdicts, and projects what follows from them. */
  private record(entry: Entry, writes: readonly Started[], verdicts: Verdict[]): void {
    if (writes.length === 0) return;
    const isCommitted = (index: number): boolean => verdicts[index]?.type === 'writeCommitted';
    const committed = writes.filter((_, index) => isCommitted(index));
    const events: StateEvent[] = committed.flatMap(({ onCommit }) => onCommit);

    this.steps.sync(writes.flatMap(({ step }) => pathsOf(step)));
    this.log.extend(entry, [...verdicts, ...events]);
    writes.forEach(({ step }, index) =>
      this.secondLook.watch(step, isCommitted(index), this.now()),
    );
    this.projections.apply(events);
  }
}

function verdictOn({ staged }: Step, refusal: Refusal | undefined): Verdict {
  return refusal ? { type: 'writeAbandoned', staged, refusal } : { type: 'writeCommitted', staged };
}

function interruption({ kind }: Step): Refusal {
  const stopped = 'The worker was interrupted';
  if (kind === 'create' || kind === 'move') {
    // A note that had arrived, and was then replaced by an editor, looks like one that never did.
    const message = `${stopped}, and found no sign that it had made this change.`;
    return refuse('outcomeUnknown', message, 'Look at the note before trying again.').error;
  }
  return refuse('unavailable', `${stopped}, and did not make this change.`, 'Try again.').error;
}

/** The paths that a step changes. */
export function pathsOf(step: Step): string[] {
  return 'to' in step ? [step.path, step.to] : [step.path];
}
