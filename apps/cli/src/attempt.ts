/** What the action gives, or undefined if it throws. For a file or process that may be gone or closed. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
