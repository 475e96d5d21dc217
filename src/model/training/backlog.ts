/**
 * The steps of learning a chunk that are still to do, so that no one call holds the event loop for all of them. Whatever
 * reads the learner finishes them first, so results do not depend on when they run.
 */
export class Backlog {
  private readonly steps: (() => void)[] = [];
  /** A step that stops halfway, for want of memory, leaves a learner that is silently wrong. */
  private failure: unknown;

  get isEmpty(): boolean {
    return this.steps.length === 0;
  }

  add(step: () => void): void {
    this.steps.push(step);
  }

  step(): void {
    if (this.failure !== undefined) throw this.failure;
    try {
      this.steps.shift()?.();
    } catch (error) {
      this.failure = error;
      throw error;
    }
  }

  finish(): void {
    do this.step();
    while (!this.isEmpty);
  }
}
