/** One lane for each key. A lane runs its tasks one at a time, in the order of their arrival. */
export class Lanes {
  private readonly lastTasks = new Map<string, Promise<unknown>>();

  run<Result>(label: string, task: () => Promise<Result> | Result): Promise<Result> {
    const result = this.idle(label).then(task);
    const forget = (): unknown =>
      this.lastTasks.get(label) === ended && this.lastTasks.delete(label);
    const ended = result.then(forget, forget);
    this.lastTasks.set(label, ended);
    return result;
  }

  /** Resolves once the tasks that are in the lane now have ended. */
  idle(label: string): Promise<unknown> {
    return this.lastTasks.get(label) ?? Promise.resolve();
  }
}
