import { setImmediate, setTimeout as sleep } from 'node:timers/promises';

const TURN_MS = 10;
const LONG_HOLD_MS = 250;

/** Starts a stopwatch of this thread's CPU time, in seconds. Time in which a busy node runs something else is not in it. */
export function cpuStopwatch(): () => number {
  const before = process.threadCpuUsage();
  return () => {
    const { user, system } = process.threadCpuUsage(before);
    return (user + system) / 1e6;
  };
}

/** There is one thread, so no run may fill another's rest. */
let rest: Promise<unknown> | undefined;

/** Makes a run of parses share the thread with timers and sockets, such as those that renew a Lease. */
export class Pace {
  readonly #signal?: AbortSignal;
  #turnStart = performance.now();
  #cpuSeconds = 0;

  /** No work begins after `signal` has aborted. */
  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  /** Of all the work that has held the thread so far. */
  get cpuSeconds(): number {
    return this.#cpuSeconds;
  }

  /** Rests after work that held the thread for long. Renewing a Lease takes round trips, so one turn will not do. */
  async hold<T>(work: () => T): Promise<T> {
    await this.giveWay();
    while (rest) await rest;
    this.#signal?.throwIfAborted();
    const [started, cpuSeconds] = [performance.now(), cpuStopwatch()];
    try {
      return work();
    } finally {
      this.#cpuSeconds += cpuSeconds();
      const heldMs = performance.now() - started;
      if (heldMs > LONG_HOLD_MS) await (rest = sleep(heldMs / 4).then(() => (rest = undefined)));
    }
  }

  /** To be awaited between steps. */
  async giveWay(): Promise<void> {
    if (performance.now() - this.#turnStart <= TURN_MS) return;
    await setImmediate();
    this.#turnStart = performance.now();
  }
}
