/** A list of callbacks for one kind of event. */
export class Listeners<Arguments extends unknown[] = []> {
  private readonly listeners = new Set<(...values: Arguments) => void>();

  /** Gives the function that stops listening. */
  add(listener: (...values: Arguments) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** An exception in one listener is reported, and the others are still called. */
  notify(...values: Arguments): void {
    for (const listener of [...this.listeners]) {
      try {
        listener(...values);
      } catch (error) {
        reportError(error);
      }
    }
  }
}
