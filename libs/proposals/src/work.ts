/** A long computation. It yields wherever it may be paused, so that its caller can do other things. */
export type Work<Result = void> = Generator<void, Result, void>;

/** Does the work without a pause. */
export function finish<Result>(work: Work<Result>): Result {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}
