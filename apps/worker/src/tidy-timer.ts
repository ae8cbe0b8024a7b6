import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from './engine';

/** With the second that a displaced file waits, this keeps erasure within two seconds. */
const PERIOD_MS = 300;
const STOP_WITHIN_MS = 3000;

/** Calls `tidy` for as long as there is something to tidy, and sleeps otherwise. */
export class TidyTimer {
  private timer?: NodeJS.Timeout;
  private due = Infinity;
  private stopped = false;

  constructor(private readonly engine: Engine) {}

  /** A command is about to run. */
  soon(): void {
    this.at(0);
  }

  /** Sees the displaced files through their second look, so that a clean stop leaves none. */
  async finish(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    for (const end = Date.now() + STOP_WITHIN_MS; Date.now() < end; await sleep(50)) {
      await this.engine.tidy();
      await this.engine.idle();
      if (!this.engine.hasEntries()) return;
    }
  }

  private at(time: number): void {
    const due = Math.max(time, Date.now() + PERIOD_MS);
    if (due >= this.due || this.stopped) return;
    clearTimeout(this.timer);
    this.due = due;
    this.timer = setTimeout(() => void this.run(), due - Date.now());
  }

  private async run(): Promise<void> {
    this.due = Infinity;
    await this.engine.tidy();
    this.at(this.engine.nextTidy() ?? Infinity);
  }
}
