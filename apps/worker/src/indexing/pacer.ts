export const SHORT_SLICE_MS = 10;
/** Each slice of a sweep ends with a commit, so longer ones get more done. */
const LONG_SLICE_MS = 60;
/** The event loop doing this much between two slices means that commands are being served. */
const BUSY_MS = 0.4;

/** Runs slices of background work, taking about half of the time while commands are served. */
export class Pacer {
  private next?: { at: number; cancel: () => void };
  private activeAtLastEnd = 0;
  private restUntil = 0;

  constructor(private readonly slice: (milliseconds: number) => void) {}

  /** An earlier request stands. */
  runAt(time: number): void {
    const at = Math.max(time, this.restUntil);
    if (at >= (this.next?.at ?? Infinity)) return;
    this.cancel();
    // Even the shortest timer leaves a command the turns of the event loop that it needs.
    const timer = setTimeout(() => this.run(), Math.max(1, at - performance.now()));
    this.next = { at, cancel: () => clearTimeout(timer) };
  }

  /** For work that a command is waiting for. */
  runNow(): void {
    this.cancel();
    const immediate = setImmediate(() => this.run());
    this.next = { at: 0, cancel: () => clearImmediate(immediate) };
  }

  cancel(): void {
    this.next?.cancel();
    this.next = undefined;
  }

  private run(): void {
    this.next = undefined;
    const othersAreBusy = activeTime() - this.activeAtLastEnd > BUSY_MS;
    this.restUntil = othersAreBusy ? performance.now() + 2 * SHORT_SLICE_MS : 0;
    this.slice(othersAreBusy ? SHORT_SLICE_MS : LONG_SLICE_MS);
    this.activeAtLastEnd = activeTime();
  }
}

function activeTime(): number {
  return performance.eventLoopUtilization().active;
}
