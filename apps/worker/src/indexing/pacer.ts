export const SHORT_SLICE_MS = 10;
/** Each slice of a sweep ends with a commit, so longer ones get more done. */
const LONG_SLICE_MS = 150;

/** Runs slices of background work, taking a third of the time while commands are served. */
export class Pacer {
  private next?: { at: number; cancel: () => void };
  private restUntil = 0;

  constructor(
    private readonly slice: (milliseconds: number) => void,
    private readonly isBusy: () => boolean,
  ) {}

  /** An earlier request stands. */
  runAt(time: number): void {
    const at = Math.max(time, this.restUntil);
    if (at >= (this.next?.at ?? Infinity)) return;
    this.cancel();
    // Even the shortest timer leaves a command the turns of the event loop that it needs.
    const timer = setTimeout(() => this.run(this.isBusy()), Math.max(1, at - performance.now()));
    this.next = { at, cancel: () => clearTimeout(timer) };
  }

  /** For work that a command is waiting for. */
  runNow(): void {
    this.cancel();
    const immediate = setImmediate(() => this.run(false));
    this.next = { at: 0, cancel: () => clearImmediate(immediate) };
  }

  cancel(): void {
    this.next?.cancel();
    this.next = undefined;
  }

  private run(givesWay: boolean): void {
    this.next = undefined;
    this.restUntil = givesWay ? performance.now() + 3 * SHORT_SLICE_MS : 0;
    this.slice(givesWay ? SHORT_SLICE_MS : LONG_SLICE_MS);
  }
}
