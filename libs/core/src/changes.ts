/** Tells any number of readers which keys have changed. A slow reader gets each key once, however often it did. */
export class Changes<T> {
  readonly #readers = new Set<(key: string, value: T) => void>();

  publish(key: string, value: T): void {
    for (const reader of this.#readers) reader(key, value);
  }

  /** Yields `snapshot()`, and then batches of what has changed since, until `signal` aborts. */
  async *follow(snapshot: () => T[], signal: AbortSignal): AsyncGenerator<T[]> {
    const pending = new Map<string, T>();
    let wake: (() => void) | undefined;
    const reader = (key: string, value: T) => {
      pending.set(key, value);
      wake?.();
    };
    const onAbort = () => wake?.();
    this.#readers.add(reader);
    signal.addEventListener('abort', onAbort);
    try {
      yield snapshot();
      while (!signal.aborted) {
        const batch = [...pending.values()];
        pending.clear();
        if (batch.length > 0) yield batch;
        else await new Promise<void>((resolve) => (wake = resolve));
      }
    } finally {
      this.#readers.delete(reader);
      signal.removeEventListener('abort', onAbort);
    }
  }
}
