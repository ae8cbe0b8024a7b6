import { setImmediate as yieldToEvents } from 'node:timers/promises';
import type { Work } from '#proposals';

const SLICE_MS = 10;

/** Shares the event loop: a long request lets the others run after each short slice of its work. */
export class TimeSlicer {
  private endsAt = performance.now() + SLICE_MS;

  async yieldIfDue(): Promise<void> {
    if (performance.now() < this.endsAt) return;
    await yieldToEvents();
    this.endsAt = performance.now() + SLICE_MS;
  }

  async run<Result>(work: Work<Result>): Promise<Result> {
    for (let step = work.next(); ; step = work.next()) {
      if (step.done) return step.value;
      if (performance.now() >= this.endsAt) await this.yieldIfDue();
    }
  }
}
