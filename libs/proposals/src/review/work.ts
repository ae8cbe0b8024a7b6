/** A long computation. It yields wherever it may be paused, so that its caller can do other things. */
export type Work<Result = void> = Generator<void, Result, void>;
